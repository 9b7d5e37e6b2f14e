#include "server/jobs/pe_entry.h"

#include <fnmatch.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/pe.h"
#include "server/jobs/demands.h"
#include "server/jobs/pe_use.h"

/* The environments that have the pattern's name, of those that the queue takes; or with NULL of
 * all. */
static GPtrArray *matches(const struct config *config, const struct queue *queue,
                          const char *pattern)
{
    const char *list = queue ? attrs_get(&queue->attributes, "pe_list") : NULL;
    GPtrArray *names = g_ptr_array_new();

    for (GTreeNode *at = g_tree_node_first(catalogue_objects(&config->catalogue, OBJECT_PE)); at;
         at = g_tree_node_next(at))
        if (fnmatch(pattern, g_tree_node_key(at), 0) == 0
            && (!list || list_contains(list, g_tree_node_key(at))))
            g_ptr_array_add(names, g_tree_node_key(at));
    return names;
}

static bool takes(const struct config *config, const struct queue *queue, const char *pattern)
{
    g_autoptr(GPtrArray) names = matches(config, queue, pattern);

    return names->len > 0;
}

const struct queue *pe_choose_queue(const struct config *config, const struct queue *usual,
                                    const struct attrs *job)
{
    const char *pattern = resource_asked(job, "pe");

    if (!pattern || takes(config, usual, pattern))
        return usual;
    for (GTreeNode *at = g_tree_node_first(config->queues); at; at = g_tree_node_next(at)) {
        const struct queue *queue = g_tree_node_value(at);

        if (!queue->is_routing && attrs_is_true(&queue->attributes, "enabled")
            && !attrs_is_true(&queue->attributes, "from_route_only")
            && takes(config, queue, pattern))
            return queue;
    }
    return usual;
}

static bool refuse_pattern(const struct config *config, const struct queue *queue,
                           const char *pattern, GError **error)
{
    if (takes(config, NULL, pattern))
        return refuse(error, PBSE_QACESS,
                      "Queue %s does not take parallel environment %.100s: its pe_list is %s",
                      queue->name, pattern, attrs_get(&queue->attributes, "pe_list"));
    fail(error, PBSE_BADATVAL,
         "job rejected: the requested parallel environment \"%.100s\" does not exist", pattern);
    return explain(error, "qconf -spl lists those that there are");
}

static void enrol(const struct config *config, struct attrs *job, const char *name)
{
    const struct attrs *pe = catalogue_find(&config->catalogue, OBJECT_PE, name, NULL);

    attrs_set(job, "Resource_List.pe", name);
    attrs_set(job, "Resource_List.pe_rule", attribute_value(&pe_attributes, pe, "allocation_rule"));
}

static bool could_run(const struct jobs *jobs, const struct attrs *job)
{
    g_autofree char *obstacle = pe_lasting_obstacle(jobs, job);
    g_autoptr(Request) request = jobs_request(jobs, job, NULL);

    return !obstacle && request && demands_feasible(jobs, request, NULL);
}

bool pe_bind(const struct jobs *jobs, const struct queue *queue, struct attrs *job, GError **error)
{
    const char *pattern = resource_asked(job, "pe");

    if (!pattern)
        return true;

    g_autoptr(GPtrArray) names = matches(jobs->config, queue, pattern);

    if (!names->len)
        return refuse_pattern(jobs->config, queue, pattern, error);
    for (guint i = 0; names->len > 1 && i < names->len; i++) {
        enrol(jobs->config, job, names->pdata[i]);
        if (could_run(jobs, job))
            return true;
    }
    enrol(jobs->config, job, names->pdata[0]);
    return true;
}

bool pe_feasible(const struct jobs *jobs, const struct attrs *job, const struct request *request,
                 GPtrArray *warnings, GError **error)
{
    if (!resource_asked(job, "pe"))
        return demands_feasible(jobs, request, error);

    g_autofree char *obstacle = pe_lasting_obstacle(jobs, job);
    g_autoptr(GError) cause = NULL;

    if (obstacle)
        error_refuse(&cause, PBSE_EXCQRESC, "The job could never run: %s", obstacle);
    else if (demands_feasible(jobs, request, &cause))
        return true;
    if (!job_is_sge(job) || attrs_is_true(job, "verify")) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    add_warning(warnings, "the job is accepted to wait, in case the cluster is changed. %s",
                error_hint(cause));
    return true;
}

void pe_review_hold(const struct config *config, struct attrs *job, struct attrs *notes)
{
    bool is_due = attrs_is_true(&config->settings, "require_pe") && !resource_asked(job, "pe");
    const char *holds = attrs_get(job, "Hold_Types") ?: "";
    int others = (int)strspn(holds, "su");

    if (is_due && !strchr(holds, 'o')) {
        attrs_setf(job, "Hold_Types", "%.*so", others, holds);
        attrs_set(notes, NOTE_HELD_FOR_PE, "True");
    } else if (!is_due && attrs_get(notes, NOTE_HELD_FOR_PE)) {
        attrs_take(job, "Hold_Types", others ? g_strndup(holds, (gsize)others) : NULL);
        attrs_set(notes, NOTE_HELD_FOR_PE, NULL);
    }
}
