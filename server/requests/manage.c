/* qmgr's create, delete and set. All the changes of one request are made, or none. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/value.h"
#include "server/config/changes.h"
#include "server/config/slots.h"
#include "server/jobs/pe_changes.h"
#include "server/jobs/review.h"
#include "server/nodes/describe.h"
#include "server/requests/call.h"
#include "server/requests/resources.h"

static bool apply_changes(const struct call *call, struct edit *edit, GError **error)
{
    const struct manage_args *arguments = call->arguments;
    struct attribute_table table =
        catalogue_table(&call->server->config.catalogue, arguments->kind);
    bool applied = true;

    edit->table = &table;
    edit->role = call->asker.role;
    edit->warnings = call->asker.warnings;
    for (u_int i = 0; applied && i < arguments->changes.changes_len; i++)
        applied = edit_apply(edit, &arguments->changes.changes_val[i], error);
    edit->table = NULL;
    return applied;
}

static bool manage_server(struct call *call, const struct manage_args *arguments, GError **error)
{
    struct config *config = &call->server->config;
    g_auto(Attrs) effective = {0};
    g_auto(Edit) edit = {.values = attrs_copy(&config->settings), .effective = &effective};

    if (arguments->verb != MANAGE_SET)
        return refuse(error, PBSE_IVALREQ, "The server cannot be created or deleted, only set");
    attrs_set_number(&effective, "next_job_number", (int64_t)config->next_job_number);
    if (!apply_changes(call, &edit, error))
        return false;

    bool health_rule_changes = !text_equal(attrs_get(&config->settings, "down_on_error"),
                                           attrs_get(&edit.values, "down_on_error"));

    if (!config_set_settings(config, &edit.values, call->asker.warnings, error))
        return false;
    if (call->asker.role == ROLE_MANAGER)
        access_review(config, call->asker.caller, call->asker.warnings);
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

static bool plans_differ(const struct attrs *before, const struct attrs *after)
{
    return !text_equal(attrs_get(before, "resource_plan"), attrs_get(after, "resource_plan"))
        || (attrs_get(after, "resource_plan")
            && !text_equal(attrs_get(before, "queue_type"), attrs_get(after, "queue_type")))
        || !text_equal(attrs_get(before, "resource_groups"), attrs_get(after, "resource_groups"));
}

static bool set_queue(struct call *call, const struct manage_args *arguments,
                      const struct attrs *before, GError **error)
{
    struct config *config = &call->server->config;
    g_auto(Edit) edit = {.values = attrs_copy(before), .effective = &(struct attrs){0}};

    if (!apply_changes(call, &edit, error))
        return false;

    g_autofree char *plan = g_strdup(attrs_get(&edit.values, "resource_plan"));
    bool registers = arguments->verb == MANAGE_REGISTER;
    bool lacks_plan =
        plan && !catalogue_find(&config->catalogue, OBJECT_PLAN, plan, registers ? NULL : error);
    bool affects_jobs = plans_differ(before, &edit.values);

    if ((lacks_plan && !(registers && catalogue_check_name(OBJECT_PLAN, plan, error)))
        || !config_set_queue(config, arguments->name, &edit.values, call->asker.warnings, error))
        return false;
    if (lacks_plan)
        catalogue_set(&config->catalogue, config->world->batch, OBJECT_PLAN, plan,
                      &(struct attrs){0}, NULL);
    if (affects_jobs)
        jobs_review_plans(&call->server->jobs);
    return true;
}

static bool manage_queue(struct call *call, const struct manage_args *arguments, GError **error)
{
    bool may_be_new = arguments->verb == MANAGE_CREATE || arguments->verb == MANAGE_REGISTER;
    struct queue *queue =
        config_find_queue(&call->server->config, arguments->name, may_be_new ? NULL : error);

    if (queue && arguments->verb == MANAGE_CREATE)
        return refuse(error, PBSE_QUEEXIST, "Change it with: set queue %s ATTRIBUTE = VALUE",
                      queue->name);
    if (!queue && !may_be_new)
        return false;
    return arguments->verb == MANAGE_DELETE
             ? delete_queue(call, queue, error)
             : set_queue(call, arguments, queue ? &queue->attributes : &(struct attrs){0}, error);
}

/* A dump of nodes has the state that each was in. */
static bool apply_node_changes(const struct call *call, struct edit *edit, GError **error)
{
    static const char observed[] = "down,busy,job-busy,job-exclusive,job-sharing,state-unknown,"
                                   "unknown,stale,reserve,resv-exclusive";

    if (!apply_changes(call, edit, error))
        return false;

    const char *state = attrs_get(&edit->values, "state");
    g_autofree char *rest =
        value_combine(attribute_find(&node_attributes, "state"), state, observed, false);

    if (state && !text_equal(state, rest)) {
        add_warning(edit->warnings,
                    "of the state %s only offline can be set: the rest follows from the node's mom "
                    "and its jobs",
                    state);
        attrs_set(&edit->values, "state", *rest ? rest : NULL);
    }
    return true;
}

static bool manage_node(struct call *call, const struct manage_args *arguments, GError **error)
{
    struct nodes *nodes = &call->server->nodes;
    g_auto(Attrs) effective = {0};
    g_auto(Edit) edit = {.effective = &effective};

    if (arguments->verb == MANAGE_CREATE)
        return apply_node_changes(call, &edit, error)
            && nodes_create(nodes, arguments->name, &edit.values, error);

    struct node *node = nodes_find(nodes, arguments->name, error);

    if (!node)
        return false;
    if (arguments->verb == MANAGE_DELETE)
        return nodes_delete(nodes, node, error);
    node_describe(nodes, node, call->server->config.server_name, &effective);
    attrs_set(&effective, "state", NULL);
    edit.values = attrs_copy(&node->attributes);
    return apply_node_changes(call, &edit, error)
        && node_set_attributes(nodes, node, &edit.values, error);
}

static bool manage_catalogue(struct call *call, const struct manage_args *arguments, GError **error)
{
    struct catalogue *catalogue = &call->server->config.catalogue;
    struct batch *batch = call->server->world.batch;
    enum object_kind kind = arguments->kind;
    const char *name = arguments->name;
    bool create = arguments->verb == MANAGE_CREATE;
    /* People exist without being created, and so in PBS Pro does this scheduler. */
    bool implied = arguments->verb != MANAGE_DELETE
                && (catalogue_is_of_people(kind)
                    || (kind == OBJECT_SCHEDULER && text_equal(name, "default")));
    const struct attrs *old =
        catalogue_find(catalogue, kind, name, create || implied ? NULL : error);
    g_auto(Edit) edit = {.values = attrs_copy(old ?: &(struct attrs){0}),
                         .effective = &(struct attrs){0}};

    if (!implied && old && create)
        return refuse(error, PBSE_IVALREQ, "It exists. Change it with: set %s %s ATTRIBUTE = VALUE",
                      attributes_of(kind)->object, name);
    if ((!implied && !old && !create) || !apply_changes(call, &edit, error))
        return false;
    if (kind == OBJECT_RESOURCE && old
        && !resource_may_change(call->server, name, old,
                                arguments->verb == MANAGE_DELETE ? NULL : &edit.values, error))
        return false;
    if (kind == OBJECT_PLAN && !slots_check_vectors(catalogue, &edit.values, "limit", error))
        return false;
    if (kind == OBJECT_RESERVATION && arguments->verb != MANAGE_DELETE
        && !reservation_check(&call->server->jobs.reservations, old ?: &(struct attrs){0},
                              &edit.values, call->asker.warnings, error))
        return false;
    if (kind == OBJECT_PE
        && !(arguments->verb == MANAGE_DELETE
                 ? pe_is_unused(&call->server->jobs, name, error)
                 : pe_check(name, old, &edit.values, call->asker.warnings, error)))
        return false;
    call->server->config.epoch++;
    if (arguments->verb == MANAGE_DELETE) {
        catalogue_delete(catalogue, batch, kind, name);
        return true;
    }
    if (create && kind == OBJECT_HOOK)
        add_warning(call->asker.warnings,
                    "hook %s is kept, but never runs: whatever it forbade is allowed", name);
    return catalogue_set(catalogue, batch, kind, name, &edit.values, error);
}

static bool manage_reservation(struct call *call, const struct manage_args *arguments,
                               GError **error)
{
    struct jobs *jobs = &call->server->jobs;

    if (!manage_catalogue(call, arguments, error))
        return false;
    if (arguments->verb != MANAGE_DELETE)
        reservation_warn_of_jobs(reservations_find(&jobs->reservations, arguments->name),
                                 world_seconds(jobs->world), call->asker.warnings);
    return true;
}

static bool manage_pe(struct call *call, const struct manage_args *arguments, GError **error)
{
    if (!manage_catalogue(call, arguments, error))
        return false;
    pe_renew_jobs(&call->server->jobs, arguments->name);
    return true;
}

static bool plan_is_unused(const struct config *config, const char *name, GError **error)
{
    for (GTreeNode *at = g_tree_node_first(config->queues); at; at = g_tree_node_next(at))
        if (text_equal(
                attrs_get(&((struct queue *)g_tree_node_value(at))->attributes, "resource_plan"),
                name))
            return refuse(error, PBSE_IVALREQ,
                          "The plan is in use. First run: unset queue %s resource_plan",
                          (const char *)g_tree_node_key(at));
    return true;
}

static const char *groups_of_plan(const struct config *config, const char *name)
{
    const struct attrs *plan = catalogue_find(&config->catalogue, OBJECT_PLAN, name, NULL);

    return plan ? attrs_get(plan, "resource_groups") : NULL;
}

static bool manage_plan(struct call *call, const struct manage_args *arguments, GError **error)
{
    const struct config *config = &call->server->config;
    g_autofree char *groups = g_strdup(groups_of_plan(config, arguments->name));

    if ((arguments->verb == MANAGE_DELETE && !plan_is_unused(config, arguments->name, error))
        || !manage_catalogue(call, arguments, error))
        return false;
    if (!text_equal(groups, groups_of_plan(config, arguments->name)))
        jobs_review_plans(&call->server->jobs);
    return true;
}

static void log_request(const struct call *call, const struct manage_args *arguments,
                        const char *object)
{
    static const char *const verbs[] = {"create", "delete", "set", "register"};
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
        [OBJECT_RESOURCE] = {manage_catalogue, "resource"},
        [OBJECT_SCHEDULER] = {manage_catalogue, "sched"},
        [OBJECT_HOOK] = {manage_catalogue, "hook"},
        [OBJECT_USER] = {manage_catalogue, "user"},
        [OBJECT_GROUP] = {manage_catalogue, "group"},
        [OBJECT_ACCOUNT] = {manage_catalogue, "account"},
        [OBJECT_QOS] = {manage_catalogue, "qos"},
        [OBJECT_RESERVATION] = {manage_reservation, "reservation"},
        [OBJECT_PE] = {manage_pe, "pe"},
        [OBJECT_PLAN] = {manage_plan, "plan"},
    };
    const struct manage_args *arguments = call->arguments;

    if ((unsigned)arguments->kind >= G_N_ELEMENTS(objects) || !objects[arguments->kind].manage
        || (unsigned)arguments->verb
               > (arguments->kind == OBJECT_QUEUE ? MANAGE_REGISTER : MANAGE_SET)
        || (arguments->verb == MANAGE_DELETE && arguments->changes.changes_len))
        return refuse(
            error, PBSE_IVALREQ,
            "The server can be set, and other objects but jobs can be created, set and deleted");
    if (arguments->verb != MANAGE_SET && arguments->kind != OBJECT_RESERVATION
        && call->asker.role < ROLE_MANAGER)
        return refuse(error, PBSE_PERM, "Only a manager may create or delete a %s",
                      objects[arguments->kind].name);
    if (!resources_allow(call->server, arguments, error)
        || !objects[arguments->kind].manage(call, arguments, error))
        return false;
    resources_follow(call->server, arguments, call->asker.warnings);
    log_request(call, arguments, objects[arguments->kind].name);
    return true;
}
