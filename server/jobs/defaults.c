/* What a job gets from its queue and the server: demands_add_defaults(). */
#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/model/select.h"
#include "server/config/slots.h"
#include "server/jobs/demands.h"

static bool has_gpus(const struct attrs *job)
{
    return resource_asked(job, "gpus") || resource_asked(job, "ngpus")
        || strstr(resource_asked(job, "nodes") ?: resource_asked(job, "select") ?: "", "gpus=");
}

/* A default for one way of giving the size must not be added to a job that has another. */
static bool has_said(const struct attrs *job, const char *resource)
{
    return resource_is_size(resource)            ? job_sizes_given(job) > 0
         : list_contains("gpus,ngpus", resource) ? has_gpus(job)
                                                 : resource_asked(job, resource) != NULL;
}

static void add_defaults_of(const struct attrs *source, struct attrs *job)
{
    if (!job_sizes_given(job))
        attrs_set(job, "Resource_List.nodes", attrs_get(source, "resources_default.nodes"));
    ATTRS_FOREACH (each, source) {
        const char *resource = attrs_member_of(each.name, "resources_default");

        if (resource && !has_said(job, resource))
            attrs_set_member(job, "Resource_List", resource, each.value);
    }
}

static void join(GString *list, char separator, const char *item)
{
    if (list->len && *item)
        g_string_append_c(list, separator);
    g_string_append(list, item);
}

/* What the user has asked for the whole job is not to be replaced by a total of defaults. */
static void add_chunk_defaults_of(const struct config *config, const struct attrs *source,
                                  const struct attrs *overridden_by, const struct attrs *job,
                                  GString *chunk)
{
    ATTRS_FOREACH (each, source) {
        const char *resource = attrs_member_of(each.name, "default_chunk");

        if (resource
            && (select_takes(resource)
                || site_metric_named(config_metrics(config), resource) != NO_METRIC)
            && !resource_asked(job, resource) && !attrs_get(overridden_by, each.name))
            g_string_append_printf(chunk, "%s%s=%s", chunk->len ? ":" : "", resource, each.value);
    }
}

/* Adds a label that any one of the hosts meets. A node may be known by its short name. */
static void tie_to_any(GString *tie, const char *list)
{
    g_auto(GStrv) entries = g_strsplit_set(list ?: "", ",+", -1);
    g_autoptr(GString) choice = g_string_new(NULL);

    for (char **entry = entries; *entry; entry++) {
        g_autofree char *short_name = hostname_short(*entry);

        if (**entry == '-')
            continue;
        join(choice, '|', *entry);
        if (!text_equal(short_name, *entry) && !strchr(*entry, '*'))
            join(choice, '|', short_name);
    }
    join(tie, ':', choice->str);
}

static void tie_to_groups(GString *tie, const char *list)
{
    g_autofree char *choice = g_strdelimit(g_strdup(list ?: ""), ",", '|');

    join(tie, ':', choice);
}

/* The names in a nodes= that starts each chunk with one, as n1:ppn=2+n2 does; else NULL. */
static char *hosts_named_in(const char *nodes)
{
    g_auto(GStrv) chunks = g_strsplit(nodes ?: "", "+", -1);

    for (char **chunk = chunks; *chunk; chunk++) {
        const char *first = g_strdelimit(*chunk, ":#", '\0');

        if (!first[strspn(first, "0123456789")] || strchr(first, '='))
            return NULL;
    }
    return g_strjoinv(",", chunks);
}

/* `plan` may be NULL. */
static char *nodes_of_queue(const struct attrs *queue, const struct attrs *plan)
{
    g_autofree char *named = hosts_named_in(attrs_get(queue, "resources_default.nodes"));
    GString *tie = g_string_new(attrs_get(queue, "features_required"));

    tie_to_any(tie, named);
    tie_to_groups(tie, plan ? attrs_get(plan, "resource_groups") : NULL);
    tie_to_groups(tie, attrs_get(queue, "resource_groups"));
    tie_to_any(tie, attrs_get(queue, "hostlist"));
    if (!attrs_is_true(queue, "acl_host_enable"))
        tie_to_any(tie, attrs_get(queue, "acl_hosts"));
    return g_string_free(tie, !tie->len);
}

void demands_tie_to_nodes(const struct config *config, const struct queue *queue, struct attrs *job)
{
    const struct attrs *plan =
        queue->resource_plan
            ? catalogue_find(&config->catalogue, OBJECT_PLAN, queue->resource_plan, NULL)
            : NULL;

    attrs_take(job, "Resource_List.queue_nodes", nodes_of_queue(&queue->attributes, plan));
}

static void withdraw_default(const struct attrs *own, const char *resource, struct attrs *job)
{
    if (!resource_asked(own, resource))
        attrs_set_member(job, "Resource_List", resource, NULL);
}

/* A default for the whole job gives way to what its slot or its own chunks name. */
static void withdraw_defaults(const struct config *config, const struct queue *queue,
                              const struct attrs *own, struct attrs *job)
{
    const char *pieces =
        slots_definition_for(&queue->attributes, job) ?: resource_asked(own, "select");
    g_auto(GStrv) words = g_strsplit_set(pieces ?: "", ":+=", -1);

    if (!resource_asked(job, "slots") && !queue->is_routing)
        withdraw_default(own, "session_type", job);
    for (char **word = words; *word; word++) {
        enum metric metric = site_metric_named(config_metrics(config), *word);

        if (metric != NO_METRIC) {
            withdraw_default(own, metric_name(config_metrics(config), metric), job);
        } else if (text_equal(*word, "maxmem")) {
            withdraw_default(own, "mem", job);
            withdraw_default(own, "pmem", job);
        } else if (text_equal(*word, "ngpus")) {
            withdraw_default(own, "gpus", job);
            withdraw_default(own, "ngpus", job);
        }
    }
}

void demands_add_defaults(const struct config *config, const struct queue *queue, struct attrs *job)
{
    g_autoptr(GString) chunk = g_string_new(NULL);

    /* Those of a routing queue would pass for the user's own. */
    select_remove_totals(job);
    attrs_set(job, "Resource_List.default_chunk", NULL);
    attrs_set(job, "Resource_List.slot", NULL);

    g_auto(Attrs) own = attrs_copy(job);

    add_chunk_defaults_of(config, &queue->attributes, &(struct attrs){0}, job, chunk);
    add_chunk_defaults_of(config, &config->settings, &queue->attributes, job, chunk);
    add_defaults_of(&queue->attributes, job);
    if (!job_sizes_given(job) && !queue->is_routing
        && (slots_default(&queue->attributes) || resource_asked(job, "session_type")))
        attrs_set(job, "Resource_List.slots", "1");
    add_defaults_of(&config->settings, job);
    if (chunk->len && !job_sizes_given(job))
        attrs_set(job, "Resource_List.select", "1");
    if (chunk->len && resource_asked(job, "select"))
        attrs_set(job, "Resource_List.default_chunk", chunk->str);
    withdraw_defaults(config, queue, &own, job);
    demands_tie_to_nodes(config, queue, job);
    select_add_totals(job);
}
