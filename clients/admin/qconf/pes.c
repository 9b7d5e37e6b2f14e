/* Parallel environments. */
#include <stdio.h>

#include "clients/admin/qconf/actions.h"
#include "clients/admin/qconf/pe_file.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/model/pe.h"

#define LIST "parallel environment"

/* Leaves `pe` empty if there is none of that name. */
static bool look_up(struct client *client, const char *name, struct attrs *pe, GError **error)
{
    g_autoptr(GPtrArray) names = list_names(client, (struct status_args){OBJECT_PE}, error);

    if (!names || !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        return names != NULL;
    attrs_set(pe, "pe_name", name);
    return fetch_object(client, OBJECT_PE, name, pe, error);
}

static bool fetch(struct client *client, const char *name, struct attrs *pe, GError **error)
{
    return look_up(client, name, pe, error)
        && (pe->size || fail(error, PBSE_IVALREQ, "%s is not a " LIST, name));
}

static bool is_new(struct client *client, const char *name, GError **error)
{
    g_auto(Attrs) pe = {0};

    return look_up(client, name, &pe, error)
        && (!pe.size || fail(error, PBSE_IVALREQ, LIST " \"%s\" already exists", name));
}

/* A key that is left out goes back to its default. */
static bool store(struct client *client, enum manage_verb verb, const struct attrs *pe,
                  GError **error)
{
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    char *name = (char *)attrs_get(pe, "pe_name");

    for (size_t i = 0; i < pe_attributes.count; i++) {
        const struct attribute *row = &pe_attributes.rows[i];
        const char *value = attribute_value(&pe_attributes, pe, row->name);
        bool is_default = g_ascii_strcasecmp(value, row->fallback) == 0;
        struct change change = {(char *)row->name, is_default ? CHANGE_UNSET : CHANGE_SET,
                                is_default ? "" : (char *)value};

        g_array_append_val(changes, change);
    }

    struct manage_args request = {verb, OBJECT_PE, name, {changes->len, (void *)changes->data}};

    if (!call_server(client, MSG_MANAGE, &request, NULL, error))
        return false;
    if (!attrs_get_number(pe, "slots", 0))
        say_warning("%s has 0 slots, so no job will start in it", name);
    announce(verb == MANAGE_CREATE ? "added" : "modified", name,
             verb == MANAGE_CREATE ? "to" : "in", LIST);
    return true;
}

static bool add(struct client *client, const struct attrs *pe, GError **error)
{
    return is_new(client, attrs_get(pe, "pe_name"), error)
        && store(client, MANAGE_CREATE, pe, error);
}

bool pe_add(const struct task *task, GError **error)
{
    g_auto(Attrs) pe = {0};

    attrs_set(&pe, "pe_name", task->operands[0]);
    return is_new(task->client, task->operands[0], error) && pe_file_edit(&pe, error)
        && add(task->client, &pe, error);
}

bool pe_add_from_file(const struct task *task, GError **error)
{
    g_auto(Attrs) pe = {0};

    return pe_file_read(task->operands[0], &pe, error) && add(task->client, &pe, error);
}

bool pe_modify(const struct task *task, GError **error)
{
    g_auto(Attrs) pe = {0};

    return fetch(task->client, task->operands[0], &pe, error) && pe_file_edit(&pe, error)
        && (text_equal(attrs_get(&pe, "pe_name"), task->operands[0])
            || fail(error, PBSE_IVALREQ, "pe_name cannot be changed; add another with -ap"))
        && store(task->client, MANAGE_SET, &pe, error);
}

bool pe_modify_from_file(const struct task *task, GError **error)
{
    g_auto(Attrs) pe = {0};
    g_auto(Attrs) before = {0};

    return pe_file_read(task->operands[0], &pe, error)
        && fetch(task->client, attrs_get(&pe, "pe_name"), &before, error)
        && store(task->client, MANAGE_SET, &pe, error);
}

bool pe_delete(const struct task *task, GError **error)
{
    char *name = task->operands[0];
    g_auto(Attrs) pe = {0};

    if (!fetch(task->client, name, &pe, error)
        || !call_server(task->client, MSG_MANAGE,
                        &(struct manage_args){MANAGE_DELETE, OBJECT_PE, name}, NULL, error))
        return false;
    announce("removed", name, "from", LIST);
    return true;
}

bool pe_show(const struct task *task, GError **error)
{
    g_auto(Attrs) pe = {0};

    if (!fetch(task->client, task->operands[0], &pe, error))
        return false;

    g_autofree char *text = pe_file_format(&pe);

    fputs(text, stdout);
    return true;
}

bool pe_list(const struct task *task, GError **error)
{
    return print_names(task->client, OBJECT_PE, LIST, error);
}
