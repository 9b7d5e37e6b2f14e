#include "server/jobs/demands.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/select.h"
#include "lib/model/value.h"
#include "server/config/slots.h"
#include "server/jobs/supply.h"
#include "server/sched/shortage.h"

static bool totals_agree(const struct attrs *given, const char *select, const char *defaults,
                         GError **error)
{
    g_auto(Attrs) totals = {0};
    g_autoptr(Request) request = request_from_select(NULL, select, defaults, &totals, NULL);

    ATTRS_FOREACH (each, &totals) {
        const char *asked = resource_asked(given, each.name);

        if (asked
            && value_compare(attribute_find(&resource_attributes, each.name), asked, each.value)) {
            refuse(error, PBSE_BADATVAL,
                   "%s=%s is for the whole job, whose select=%s adds up to %s=%s. Give it in each "
                   "chunk, after a colon",
                   each.name, asked, select, each.name, each.value);
            return elaborate(error, "Resource_List.%s", each.name);
        }
    }
    return true;
}

static void remove_resources(struct attrs *job, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);

    for (char **name = names; *name; name++)
        attrs_set_member(job, "Resource_List", *name, NULL);
}

bool demands_make_way(const struct attrs *given, struct attrs *job, GError **error)
{
    const char *select = resource_asked(given, "select");
    const char *slots = resource_asked(given, "slots");
    const char *pe = resource_asked(given, "pe");
    bool resized = job_sizes_given(given) > 0;

    if (job_sizes_given(given) > (pe != NULL) && resource_asked(job, "pe"))
        remove_resources(job, "pe,pe_slots,pe_rule");
    if (pe)
        remove_resources(job, "nodes,ncpus,procs");
    if (resized && !slots) {
        attrs_set(job, "Resource_List.slots", NULL);
        attrs_set(job, "Resource_List.session_type", NULL);
    }
    if (resized || resource_asked(given, "session_type"))
        attrs_set(job, "Resource_List.slot", NULL);
    if (resized && resource_asked(job, "select")) {
        select_remove_totals(job);
        attrs_set(job, "Resource_List.select", NULL);
        attrs_set(job, "Resource_List.default_chunk",
                  select ? resource_asked(job, "default_chunk") : NULL);
    }
    if (select || slots || resource_asked(given, "ncpus"))
        attrs_set(job, "Resource_List.nodes", NULL);
    if (select || slots || resource_asked(given, "nodes"))
        attrs_set(job, "Resource_List.ncpus", NULL);
    if (select || slots)
        attrs_set(job, "Resource_List.procs", NULL);
    select = select ?: resource_asked(job, "select");
    return !select || totals_agree(given, select, resource_asked(job, "default_chunk"), error);
}

static bool refuse_uncounted(const struct config *config, const char *name, const char *resource,
                             GError **error)
{
    const struct attrs *definition =
        catalogue_find(&config->catalogue, OBJECT_RESOURCE, name, NULL);

    if (definition && resource_is_consumable(definition))
        refuse(error, PBSE_BADATVAL,
               "Neither the server nor any node has any %s. An administrator can set their "
               "resources_available.%s",
               name, name);
    else
        refuse(error, PBSE_BADATVAL,
               "'%.100s' cannot be in a chunk: it is none of the site's own metrics, which qmgr -c "
               "'list resource' shows",
               name);
    return elaborate(error, "Resource_List.%s", resource);
}

/* One with a type comes from PBS Pro, where a resource of which no amount is set has no limit. */
static bool check_site_resources(const struct config *config, const struct attrs *job,
                                 const struct request *request, GError **error)
{
    const struct attribute_table *resources = &config->catalogue.resources;

    if (request->unknown)
        return refuse_uncounted(config, request->unknown, request->in_slots ? "slots" : "select",
                                error);
    for (size_t i = 0; i < resources->count; i++) {
        const struct attribute *row = &resources->rows[i];

        if (row->flags & ATTRIBUTE_UNCOUNTED && row->type == TYPE_AMOUNT
            && resource_asked(job, row->name) && !attribute_find(&resource_attributes, row->name))
            return refuse_uncounted(config, row->name, row->name, error);
    }
    return true;
}

struct request *demands_parse(const struct jobs *jobs, const struct queue *queue, struct attrs *job,
                              GError **error)
{
    bool runs_there = queue && !queue->is_routing;

    if (runs_there && !resource_asked(job, "slot")
        && !slots_choose(queue->name, &queue->attributes, job, error))
        return NULL;
    select_add_totals(job);

    g_autoptr(Request) request = jobs_request(jobs, job, error);

    if (request && !check_site_resources(jobs->config, job, request, error))
        return NULL;
    attrs_set(job, "Resource_List.procct", NULL);
    attrs_set(job, "Resource_List.nodect", NULL);
    if (request && (resource_asked(job, "nodes") || resource_asked(job, "select")))
        attrs_set_number(job, "Resource_List.nodect", request->node_count);
    return g_steal_pointer(&request);
}

/* The job's figure for a limit, or NULL if it has none. Counts and memory come from the parsed
 * request, so that a limit holds however the job spells its size. */
static char *figure_for(const char *resource, const struct attrs *job,
                        const struct request *request)
{
    int64_t memory = amount_magnitude(METRIC_MEMORY, request->total.of[METRIC_MEMORY]);
    enum metric own = site_metric_named(request->metrics, resource);

    if (own != NO_METRIC && request_all(request).of[own])
        return amount_format(request->metrics, own, request_all(request).of[own]);
    if (list_contains("nodes,nodect", resource))
        return request->node_count ? g_strdup_printf("%" PRId64, request->node_count) : NULL;
    if (list_contains("ncpus,procct", resource))
        return g_strdup_printf("%" PRId64, request_cpus(request));
    if (list_contains("gpus,ngpus", resource))
        return g_strdup_printf("%" PRId64, request->total.of[METRIC_GPUS] / AMOUNT_ONE);
    if (text_equal(resource, "mem") && memory && (resource_asked(job, "pmem") || request->in_slots))
        return format_size(memory);
    return g_strdup(resource_asked(job, resource));
}

struct bound {
    const char *whose; /* "queue" or "server" */
    const char *side;  /* "max" or "min" */
    const struct attrs *limits;
    const struct attrs *overridden_by;
};

static bool breaks(const struct bound *bound, const struct attribute *row, const char *figure,
                   const char *limit)
{
    bool is_max = text_equal(bound->side, "max");
    int64_t wanted;
    int64_t allowed;

    if (!row || !figure || !value_magnitude(row, figure, &wanted)
        || !value_magnitude(row, limit, &allowed))
        return false;
    /* A time limit of 0 is none at all. */
    if (row->type == TYPE_DURATION) {
        wanted = wanted ?: INT64_MAX;
        allowed = allowed || !is_max ? allowed : INT64_MAX;
    }
    return is_max ? wanted > allowed : wanted < allowed;
}

/* The figure for a site's whole numbers may be a sum of fractions. */
static const struct attribute *row_for(const struct request *request, const char *resource)
{
    static const struct attribute number = {.type = TYPE_DECIMAL};
    const struct attribute *row = attribute_find(request->metrics->resources, resource);

    return attribute_find(&resource_attributes, resource)
             ?: !row || row->flags & ATTRIBUTE_INERT ? NULL
          : row->type == TYPE_SIZE                   ? row
                                                     : &number;
}

static bool within_bound(const struct bound *bound, const struct attrs *job,
                         const struct request *request, GError **error)
{
    g_autofree char *attribute = g_strconcat("resources_", bound->side, NULL);

    ATTRS_FOREACH (each, bound->limits) {
        const char *resource = attrs_member_of(each.name, attribute);

        if (!resource || (bound->overridden_by && attrs_get(bound->overridden_by, each.name)))
            continue;

        g_autofree char *figure = figure_for(resource, job, request);

        if (breaks(bound, row_for(request, resource), figure, each.value)) {
            refuse(
                error, PBSE_EXCQRESC,
                "The job's %s is %s%s, and the %s's %s is %s. Change the request, or use another "
                "queue (see qstat -q)",
                resource, figure, text_equal(figure, "00:00:00") ? ", which means no limit" : "",
                bound->whose, each.name, each.value);
            return elaborate(error, " MSG=cannot satisfy %s %s %s requirement", bound->whose,
                             bound->side, resource);
        }
    }
    return true;
}

bool demands_within_limits(const struct config *config, const struct queue *queue,
                           const struct attrs *job, const struct request *request, GError **error)
{
    return within_bound(&(struct bound){"queue", "max", &queue->attributes}, job, request, error)
        && within_bound(&(struct bound){"server", "max", &config->settings, &queue->attributes},
                        job, request, error)
        && within_bound(&(struct bound){"queue", "min", &queue->attributes}, job, request, error);
}

static bool refuse_node_count(const struct jobs *jobs, const struct request *request,
                              int64_t allowed, GError **error)
{
    int64_t cpus = pool_room(jobs->nodes->views[VIEW_ALL])->of[METRIC_CPUS] / AMOUNT_ONE;
    g_autofree char *bound =
        attrs_get(&jobs->config->settings, "resources_available.nodect")
            ? g_strdup_printf("the server's resources_available.nodect of %" PRId64, allowed)
            : g_strdup_printf("this cluster's %" PRId64 " node%s", allowed, plural(allowed));

    return refuse(error, PBSE_EXCQRESC,
                  "nodes=%" PRId64 " exceeds %s. Ask for procs=%" PRId64
                  ", or have an administrator run: "
                  "qmgr -c 'set server resources_available.nodect = %" PRId64 "'",
                  request->node_count, bound, request_cpus(request), cpus);
}

bool demands_feasible(const struct jobs *jobs, const struct request *request, GError **error)
{
    const struct pool *all = jobs->nodes->views[VIEW_ALL];
    enum match_policy policy = jobs->config->match_policy;
    int64_t allowed = attrs_get_number(&jobs->config->settings, "resources_available.nodect",
                                       g_tree_nnodes(jobs->nodes->by_name));
    g_autofree char *of_supply = supply_shortage(jobs, request, false);

    if (of_supply)
        return refuse(error, PBSE_EXCQRESC, "The job could never run: %s", of_supply);
    if (resolve(all, request, policy, NULL) != FITS) {
        g_autofree char *shortage = shortage_describe(all, request, policy, false);

        refuse(error, PBSE_EXCQRESC, "The job could never run: %s. %s", shortage,
               g_tree_nnodes(jobs->nodes->by_name)
                   ? "pbsnodes shows what the nodes have"
                   : "A host becomes one when pbs_mom is started on it");
    } else if (!request->in_chunks && request->node_count > allowed) {
        refuse_node_count(jobs, request, allowed, error);
    } else {
        return true;
    }
    return elaborate(error, " MSG=cannot locate feasible nodes");
}
