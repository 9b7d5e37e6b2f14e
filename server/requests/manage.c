/* qmgr's create, delete and set. All the changes of one request are made, or none. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/config/changes.h"
#include "server/nodes/describe.h"
#include "server/requests/call.h"

static bool apply_changes(const struct call *call, struct edit *edit, GError **error)
{
    const struct manage_args *arguments = call->arguments;

    edit->role = call->asker.role;
    edit->warnings = call->asker.warnings;
    for (u_int i = 0; i < arguments->changes.changes_len; i++)
        if (!edit_apply(edit, &arguments->changes.changes_val[i], error))
            return false;
    return true;
}

static bool manage_server(struct call *call, const struct manage_args *arguments, GError **error)
{
    struct config *config = &call->server->config;
    g_auto(Attrs) effective = {0};
    g_auto(Edit) edit = {&server_attributes, .values = attrs_copy(&config->settings),
                         .effective = &effective};

    if (arguments->verb != MANAGE_SET)
        return refuse(error, PBSE_IVALREQ, "The server cannot be created or deleted, only set");
    attrs_set_number(&effective, "next_job_number", (int64_t)config->next_job_number);
    if (!apply_changes(call, &edit, error))
        return false;

    bool health_rule_changes = !text_equal(attrs_get(&config->settings, "down_on_error"),
                                           attrs_get(&edit.values, "down_on_error"));

    if (!config_set_settings(config, &edit.values, call->asker.warnings, error))
        return false;
    if (health_rule_changes)
        nodes_reconsider_health(&call->server->nodes);
    return true;
}

static bool delete_queue(struct call *call, struct queue *queue, GError **error)
{
    int64_t count = tally_unfinished(census_tally(&call->server->jobs.census, queue->name));

    if (count)
        return refuse(
            error, PBSE_QUEBUSY,
            "Queue %s still has jobs that have not completed. Let them end, or delete them",
            queue->name);
    config_delete_queue(&call->server->config, queue, call->asker.warnings);
    return true;
}

static bool manage_queue(struct call *call, const struct manage_args *arguments, GError **error)
{
    struct config *config = &call->server->config;
    bool create = arguments->verb == MANAGE_CREATE;
    struct queue *queue = config_find_queue(config, arguments->name, create ? NULL : error);
    g_auto(Edit) edit = {&queue_attributes, .effective = &(struct attrs){0}};

    if (queue && create)
        return refuse(error, PBSE_QUEEXIST, "Change it with: set queue %s ATTRIBUTE = VALUE",
                      queue->name);
    if (!queue && !create)
        return false;
    if (arguments->verb == MANAGE_DELETE)
        return delete_queue(call, queue, error);
    if (queue)
        edit.values = attrs_copy(&queue->attributes);
    return apply_changes(call, &edit, error)
        && config_set_queue(config, arguments->name, &edit.values, call->asker.warnings, error);
}

static bool manage_node(struct call *call, const struct manage_args *arguments, GError **error)
{
    struct nodes *nodes = &call->server->nodes;
    g_auto(Attrs) effective = {0};
    g_auto(Edit) edit = {&node_attributes, .effective = &effective};

    if (arguments->verb == MANAGE_CREATE)
        return apply_changes(call, &edit, error)
            && nodes_create(nodes, arguments->name, &edit.values, error);

    struct node *node = nodes_find(nodes, arguments->name, error);

    if (!node)
        return false;
    if (arguments->verb == MANAGE_DELETE)
        return nodes_delete(nodes, node, error);
    node_describe(nodes, node, call->server->config.server_name, &effective);
    attrs_set(&effective, "state", NULL);
    edit.values = attrs_copy(&node->attributes);
    return apply_changes(call, &edit, error)
        && node_set_attributes(nodes, node, &edit.values, error);
}

static void log_request(const struct call *call, const struct manage_args *arguments,
                        const char *object)
{
    static const char *const verbs[] = {"create", "delete", "set"};
    static const char *const operators[] = {" = ", " unset", " += ", " -= "};
    g_autoptr(GString) changes = g_string_new(NULL);

    for (u_int i = 0; i < arguments->changes.changes_len; i++) {
        const struct change *change = &arguments->changes.changes_val[i];

        g_string_append_printf(changes, "%s %s%s%.200s", i ? "," : ":", change->name,
                               operators[change->kind], change->value);
    }
    batch_log(call->server->world.batch, "%s@%s: %s %s%s%s%s", call->asker.caller->user,
              call->asker.caller->host, verbs[arguments->verb], object, *arguments->name ? " " : "",
              arguments->name, changes->str);
}

bool request_manage(struct call *call, GError **error)
{
    static const struct {
        bool (*manage)(struct call *call, const struct manage_args *arguments, GError **error);
        const char *name;
    } objects[] = {
        [OBJECT_SERVER] = {manage_server, "server"},
        [OBJECT_QUEUE] = {manage_queue, "queue"},
        [OBJECT_NODE] = {manage_node, "node"},
    };
    const struct manage_args *arguments = call->arguments;

    if ((unsigned)arguments->kind >= G_N_ELEMENTS(objects) || !objects[arguments->kind].manage
        || (unsigned)arguments->verb > MANAGE_SET
        || (arguments->verb == MANAGE_DELETE && arguments->changes.changes_len))
        return refuse(
            error, PBSE_IVALREQ,
            "The server can be set, and queues and nodes can be created, set and deleted");
    if (arguments->verb != MANAGE_SET && call->asker.role < ROLE_MANAGER)
        return refuse(error, PBSE_PERM, "Only a manager may create or delete a %s",
                      objects[arguments->kind].name);
    if (!objects[arguments->kind].manage(call, arguments, error))
        return false;
    log_request(call, arguments, objects[arguments->kind].name);
    return true;
}
