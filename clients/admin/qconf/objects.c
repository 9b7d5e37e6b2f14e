/* What is the same for all kinds of object. */
#include <stdio.h>

#include "clients/admin/qconf/actions.h"
#include "lib/base/error.h"
#include "lib/base/text.h"

bool print_names(struct client *client, enum object_kind kind, const char *noun, GError **error)
{
    g_autoptr(GPtrArray) names = list_names(client, (struct status_args){kind}, error);

    for (guint i = 0; names && i < names->len; i++)
        puts(names->pdata[i]);
    return names && (names->len || fail(error, PBSE_IVALREQ, "no %s defined", noun));
}

static void keep_attributes(const struct object_status *object, void *attributes)
{
    attrs_merge(attributes, &object->attributes);
}

bool fetch_object(struct client *client, enum object_kind kind, const char *name,
                  struct attrs *attributes, GError **error)
{
    return client_list(client, (struct status_args){kind, (char *)name}, keep_attributes,
                       attributes, error);
}

void announce(const char *verb, const char *name, const char *preposition, const char *list)
{
    printf("%s@%s %s \"%s\" %s %s list\n", g_get_user_name(), g_get_host_name(), verb, name,
           preposition, list);
}

bool queue_list(const struct task *task, GError **error)
{
    return print_names(task->client, OBJECT_QUEUE, "cqueue", error);
}

bool node_list(const struct task *task, GError **error)
{
    return print_names(task->client, OBJECT_NODE, "execution host", error);
}

bool attribute_change(const struct task *task, GError **error)
{
    bool of_queue = text_equal(task->operands[0], "queue");
    struct change change = {task->operands[1], task->change, task->operands[2]};
    g_auto(GStrv) names = g_strsplit(task->operands[3], ",", -1);

    if (!of_queue && !text_equal(task->operands[0], "pe")) {
        fail(error, PBSE_IVALREQ, "unknown object name \"%s\"", task->operands[0]);
        return explain(error, "qconf changes a queue or a pe. For the rest, see: man qmgr");
    }
    if (!*names)
        return fail(error, PBSE_IVALREQ, "no %s is named", task->operands[0]);
    /* Grid Engine parts a list's items with blanks too. */
    if (text_equal(change.name, "pe_list"))
        g_strdelimit(change.value, " ", ',');
    for (char **name = names; *name; name++) {
        struct manage_args request = {
            MANAGE_SET, of_queue ? OBJECT_QUEUE : OBJECT_PE, *name, {1, &change}};

        if (!call_server(task->client, MSG_MANAGE, &request, NULL, error))
            return false;
        announce("modified", *name, "in", of_queue ? "cluster queue" : "parallel environment");
    }
    return true;
}
