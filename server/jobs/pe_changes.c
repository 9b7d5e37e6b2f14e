#include "server/jobs/pe_changes.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/pe.h"
#include "server/jobs/pe_use.h"
#include "server/jobs/states.h"

#define NOTHING_TO_RUN "NONE,none,/bin/true,/usr/bin/true"

static void warn_of_idle_keys(const struct attrs *before, const struct attrs *after,
                              GPtrArray *warnings)
{
    static const struct {
        const char *key;
        const char *harmless;
        const char *why;
    } idle[] = {
        {"start_proc_args", NOTHING_TO_RUN, "Capstan does not run it. Use a prologue"},
        {"stop_proc_args", NOTHING_TO_RUN, "Capstan does not run it. Use an epilogue"},
        {"urgency_slots", "min", "a range of slots counts as its minimum in a job's priority"},
        {"qsort_args", "NONE,none", "Capstan loads no library to sort nodes"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++) {
        const char *value = attrs_get(after, idle[i].key);

        if (value && !list_contains(idle[i].harmless, value)
            && !(before && text_equal(value, attrs_get(before, idle[i].key))))
            add_warning(warnings, "%s has no effect: %s", idle[i].key, idle[i].why);
    }
}

bool pe_check(const char *name, const struct attrs *before, const struct attrs *after,
              GPtrArray *warnings, GError **error)
{
    const char *rule = attribute_value(&pe_attributes, after, "allocation_rule");

    if (g_ascii_strcasecmp(name, "NONE") == 0)
        return refuse(error, PBSE_IVALREQ, "NONE stands for no parallel environment, in a pe_list");
    if (!pe_rule_is_valid(rule)) {
        refuse(error, PBSE_BADATVAL,
               "allocation_rule takes $pe_slots, $fill_up, $round_robin or a number from 1 up, "
               "not '%.100s'",
               rule);
        return elaborate(error, "allocation_rule");
    }
    warn_of_idle_keys(before, after, warnings);
    return true;
}

bool pe_is_unused(const struct jobs *jobs, const char *name, GError **error)
{
    g_autoptr(GList) users = pe_use_jobs(jobs, name);

    if (users)
        return refuse(error, PBSE_IVALREQ,
                      "Parallel environment %s is in use by job %" PRIu64
                      ". Let its jobs end, or delete them",
                      name, ((const struct job *)users->data)->key.number);
    for (GTreeNode *at = g_tree_node_first(jobs->config->queues); at; at = g_tree_node_next(at)) {
        const struct queue *queue = g_tree_node_value(at);

        if (list_contains(attrs_get(&queue->attributes, "pe_list"), name))
            return refuse(error, PBSE_IVALREQ,
                          "Parallel environment %s is in the pe_list of queue %s. First run: qconf "
                          "-dattr queue pe_list %s %s",
                          name, queue->name, name, queue->name);
    }
    return true;
}

/* A job keeps its rule if the rest of its request, such as gpus=, does not go with the new one. */
bool pe_renew(const struct config *config, struct attrs *job)
{
    const struct attrs *pe =
        catalogue_find(&config->catalogue, OBJECT_PE, resource_asked(job, "pe") ?: "", NULL);
    const char *rule = pe ? attribute_value(&pe_attributes, pe, "allocation_rule") : NULL;

    if (!rule || text_equal(rule, resource_asked(job, "pe_rule")))
        return false;

    g_auto(Attrs) renewed = attrs_copy(job);

    attrs_set(&renewed, "Resource_List.pe_rule", rule);

    g_autoptr(Request) request = request_at_site(config_metrics(config), &renewed, NULL);

    if (request)
        attrs_move(job, &renewed);
    return request != NULL;
}

void pe_renew_jobs(struct jobs *jobs, const char *name)
{
    g_autoptr(GList) users = pe_use_jobs(jobs, name);

    for (const GList *each = users; each; each = each->next) {
        struct job *job = each->data;

        if (!job_is_running(job) && pe_renew(jobs->config, &job->attributes))
            job_transition(jobs, job, EVENT_CHANGE);
    }
}
