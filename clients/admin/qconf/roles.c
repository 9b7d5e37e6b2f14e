/* Managers and operators. Grid Engine's are users on any host, which the server spells USER@*. */
#include <stdio.h>
#include <string.h>

#include "clients/admin/qconf/actions.h"
#include "lib/base/error.h"
#include "lib/base/text.h"

static char *attribute_for(const struct task *task)
{
    return g_strconcat(task->subject, "s", NULL);
}

static GStrv fetch_entries(const struct task *task, GError **error)
{
    g_autofree char *attribute = attribute_for(task);
    g_auto(Attrs) server = {0};

    return fetch_object(task->client, OBJECT_SERVER, "", &server, error)
             ? g_strsplit(attrs_get(&server, attribute) ?: "", ",", -1)
             : NULL;
}

static bool change_entries(const struct task *task, char *entries, GError **error)
{
    g_autofree char *attribute = attribute_for(task);
    struct change change = {attribute, task->change, entries};

    return call_server(task->client, MSG_MANAGE,
                       &(struct manage_args){MANAGE_SET, OBJECT_SERVER, "", {1, &change}}, NULL,
                       error);
}

static bool add_user(const struct task *task, GStrv entries, const char *user, GError **error)
{
    g_autofree char *entry = g_strconcat(user, strchr(user, '@') ? NULL : "@*", NULL);

    if (g_strv_contains((const char *const *)entries, entry))
        return fail(error, PBSE_IVALREQ, "%s \"%s\" already exists", task->subject, user);
    if (!change_entries(task, entry, error))
        return false;
    announce("added", user, "to", task->subject);
    return true;
}

static bool delete_user(const struct task *task, GStrv entries, const char *user, GError **error)
{
    g_autofree char *on_a_host = g_strconcat(user, "@", NULL);
    g_autoptr(GString) own = g_string_new(NULL);

    for (char **entry = entries; *entry; entry++)
        if (text_equal(*entry, user) || g_str_has_prefix(*entry, on_a_host))
            g_string_append_printf(own, "%s%s", own->len ? "," : "", *entry);
    if (!own->len)
        return fail(error, PBSE_IVALREQ, "denied: %s \"%s\" does not exist", task->subject, user);
    if (!change_entries(task, own->str, error))
        return false;
    announce("removed", user, "from", task->subject);
    return true;
}

static bool for_each_user(const struct task *task, typeof(add_user) *act, GError **error)
{
    g_auto(GStrv) users = g_strsplit(task->operands[0], ",", -1);
    g_auto(GStrv) entries = fetch_entries(task, error);

    if (!entries)
        return false;
    if (!*users || g_strv_contains((const char *const *)users, ""))
        return fail(error, PBSE_IVALREQ, "a user's name is empty");
    for (char **user = users; *user; user++)
        if (!act(task, entries, *user, error))
            return false;
    return true;
}

bool role_add(const struct task *task, GError **error)
{
    return for_each_user(task, add_user, error);
}

bool role_delete(const struct task *task, GError **error)
{
    return for_each_user(task, delete_user, error);
}

bool role_list(const struct task *task, GError **error)
{
    g_auto(GStrv) entries = fetch_entries(task, error);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);

    if (!entries)
        return false;
    for (char **entry = entries; *entry; entry++) {
        *(strrchr(*entry, '@') ?: strchr(*entry, '\0')) = '\0';
        if (g_hash_table_add(shown, *entry))
            puts(*entry);
    }
    return *entries || fail(error, PBSE_IVALREQ, "no %s defined", task->subject);
}
