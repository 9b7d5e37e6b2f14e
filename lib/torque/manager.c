/* The calls that administer the server, its queues and its nodes. */
#include <string.h>

#include "lib/torque/connection.h"
#include "lib/torque/lists.h"
#include "lib/wire/details.h"

static void clear_change(void *change)
{
    codec_clear(CODEC(change), change);
}

static bool read_changes(const struct attropl *list, bool unset, GArray *changes, GError **error)
{
    static const enum change_kind kinds[] = {
        [SET] = CHANGE_SET, [UNSET] = CHANGE_UNSET, [INCR] = CHANGE_ADD, [DECR] = CHANGE_REMOVE};

    LIST_FOREACH (item, list) {
        if (!unset && (unsigned)item->op >= G_N_ELEMENTS(kinds))
            return refuse(error, PBSE_IVALREQ, "A change takes SET, UNSET, INCR or DECR");

        enum change_kind kind = unset ? CHANGE_UNSET : kinds[item->op];
        struct change change = {list_item_name(item), kind,
                                g_strdup(kind != CHANGE_UNSET && item->value ? item->value : "")};

        g_array_append_val(changes, change);
    }
    return true;
}

static void collect_name(const struct object_status *object, void *names)
{
    g_ptr_array_add(names, g_strdup(object->name));
}

/* No name stands for all nodes or queues, and :PROPERTY for the nodes that have it. */
static bool manage_each(int handle, struct manage_args request, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    if (request.verb != MANAGE_SET || request.kind == OBJECT_SERVER || !strchr(":", *request.name))
        return connection_call(handle, MSG_MANAGE, &request, NULL, error);

    bool done = connection_list(handle, (struct status_args){request.kind, request.name},
                                collect_name, names, error);

    for (guint i = 0; done && i < names->len; i++) {
        request.name = names->pdata[i];
        done = connection_call(handle, MSG_MANAGE, &request, NULL, error);
    }
    return done;
}

int pbs_manager(int handle, int command, int kind, char *name, struct attropl *changes,
                char *extend)
{
    static const enum manage_verb verbs[] = {[MGR_CMD_CREATE] = MANAGE_CREATE,
                                             [MGR_CMD_DELETE] = MANAGE_DELETE,
                                             [MGR_CMD_SET] = MANAGE_SET,
                                             [MGR_CMD_UNSET] = MANAGE_SET};
    static const enum object_kind kinds[] = {[MGR_OBJ_SERVER] = OBJECT_SERVER,
                                             [MGR_OBJ_QUEUE] = OBJECT_QUEUE,
                                             [MGR_OBJ_JOB] = OBJECT_JOB,
                                             [MGR_OBJ_NODE] = OBJECT_NODE};

    if (kind == MGR_OBJ_JOB && command == MGR_CMD_SET)
        return pbs_alterjob(handle, name, (struct attrl *)changes, extend);
    if (kind == MGR_OBJ_JOB && command == MGR_CMD_DELETE)
        return pbs_deljob(handle, name, extend);
    if ((unsigned)command >= G_N_ELEMENTS(verbs) || (unsigned)kind >= G_N_ELEMENTS(kinds))
        return connection_refuse(handle, PBSE_IVALREQ,
                                 "pbs_manager() creates, deletes, sets and unsets. pbs_statque() "
                                 "and its like list");

    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(struct change));
    g_autoptr(GError) error = NULL;
    g_autofree char *own_name = connection_local_name(handle, name, &error);

    g_array_set_clear_func(list, clear_change);
    connection_pass_over(handle, extend);
    if (own_name && read_changes(changes, command == MGR_CMD_UNSET, list, &error))
        manage_each(handle,
                    (struct manage_args){
                        verbs[command], kinds[kind], own_name, {list->len, (void *)list->data}},
                    &error);
    return connection_conclude(handle, error);
}

int pbs_terminate(int handle, int manner, char *extend)
{
    static const char *const manners[] = {
        [SHUT_IMMEDIATE] = "immediate", [SHUT_DELAY] = "delay", [SHUT_QUICK] = "quick"};
    g_autoptr(GError) error = NULL;
    g_auto(Attrs) options = {0};

    if ((unsigned)manner >= G_N_ELEMENTS(manners))
        return connection_refuse(handle, PBSE_IVALREQ,
                                 "The manner is SHUT_IMMEDIATE, SHUT_DELAY or SHUT_QUICK");
    attrs_set(&options, OPTION_MANNER, manners[manner]);
    connection_pass_over(handle, extend);
    connection_call(handle, MSG_SHUTDOWN, &options, NULL, &error);
    return connection_conclude(handle, error);
}

int pbs_gpumode(int handle, char *node, char *gpu, int mode)
{
    return connection_refuse(handle, PBSE_NOSUP,
                             "Capstan leaves GPUs in the mode that they are in");
}
