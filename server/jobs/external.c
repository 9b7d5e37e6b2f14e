#include "server/jobs/external.h"

#include <inttypes.h>

#include "lib/base/text.h"

static void note(struct external *external, enum summons_cause cause)
{
    external->news = external->news ?: cause;
}

void external_note_event(struct jobs *jobs, const struct job *job, enum job_state before,
                         enum job_event event)
{
    bool is_newly_queued = job->state == JOB_QUEUED && event != EVENT_SPLIT_OFF
                        && (before != JOB_QUEUED || event == EVENT_MOVE);

    if (event == EVENT_END || event == EVENT_REQUEUE || event == EVENT_CANCEL)
        note(&jobs->external, SUMMONS_JOB_ENDED);
    else if (is_newly_queued || event == EVENT_OPEN_ARRAY)
        note(&jobs->external, SUMMONS_NEW_JOB);
}

static void on_timer(void *external, struct alarm *alarm)
{
    note(external, SUMMONS_TIMER);
}

static void summon(struct jobs *jobs, enum summons_cause cause)
{
    const struct config *config = jobs->config;
    struct summons *summons = &jobs->world->batch->summons;
    struct alarm *timer = &jobs->external.timer;
    int64_t iteration_s = MIN(config_number(config, "scheduler_iteration", 0), G_MAXINT32);

    g_free(summons->host);
    *summons = (struct summons){
        summons->cause ?: cause,
        g_strdup(attribute_value(&server_attributes, &config->settings, "scheduler_host")),
        (int)config_number(config, "scheduler_port", 0)};
    timer->ring = on_timer;
    timer->context = &jobs->external;
    if (iteration_s)
        alarm_set_after(jobs->world, timer, iteration_s * 1000);
    else
        alarm_cancel(timer);
}

void external_settle(struct jobs *jobs)
{
    struct external *external = &jobs->external;
    const struct config *config = jobs->config;
    bool is_on = config->policy.is_external && attrs_is_true(&config->settings, "scheduling")
              && !jobs->closing && !jobs->rehearsed;

    if (external->seen_config_epoch != config->epoch
        || external->seen_node_roster != jobs->nodes->roster)
        note(external, SUMMONS_COMMAND);
    if (!is_on)
        alarm_cancel(&external->timer);
    else if (!external->is_on || external->news)
        summon(jobs, external->is_on ? external->news : SUMMONS_FIRST);
    external->news = SUMMONS_NONE;
    external->is_on = is_on;
    external->seen_config_epoch = config->epoch;
    external->seen_node_roster = jobs->nodes->roster;
}

static const char *node_named(const struct nodes *nodes, const struct chunk *chunk)
{
    for (char **label = chunk->labels; *label; label++)
        if (g_tree_lookup(nodes->by_name, *label))
            return *label;
    return NULL;
}

/* Neither a choice of labels nor a part of a CPU can be said in nodes=. */
static void append_chunk(GString *text, const struct nodes *nodes, const struct chunk *chunk)
{
    const char *node = node_named(nodes, chunk);
    int64_t each = chunk->each.of[METRIC_CPUS];
    int64_t cpus = MAX(amount_rounded_up(each), 1);
    int64_t on_one_cpu = MAX(each ? AMOUNT_ONE / each : 1, 1);
    int64_t count = (chunk->count + on_one_cpu - 1) / on_one_cpu;

    g_string_append(text, text->len ? "+" : "");
    if (node) {
        g_string_append_printf(text, "%s:ppn=%" PRId64, node, count * cpus);
        return;
    }
    g_string_append_printf(text, "%" PRId64, count);
    if (cpus > 1)
        g_string_append_printf(text, ":ppn=%" PRId64, cpus);
    for (char **label = chunk->labels; *label; label++)
        if (!label_is_choice(*label))
            g_string_append_printf(text, ":%s", *label);
}

static bool take_other_forms(struct attrs *job)
{
    static const char *const forms[] = {"select",   "slots",     "procs",       "place",    "host",
                                        "feature",  "neednodes", "queue_nodes", "hostlist", "pe",
                                        "pe_slots", "pe_rule",   "pe_granted"};
    bool had_any = false;

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        had_any |= resource_asked(job, forms[i]) != NULL;
        attrs_set_member(job, "Resource_List", forms[i], NULL);
    }
    return had_any;
}

void external_restate(const struct jobs *jobs, struct attrs *attributes)
{
    g_autoptr(Request) request = jobs_request(jobs, attributes, NULL);
    const char *extensions = attrs_get(attributes, "x") ?: "";
    g_autofree char *capitals = g_ascii_strup(extensions, -1);

    if (!request)
        return;
    if (request->exclusive && !strstr(capitals, "NACCESSPOLICY"))
        attrs_setf(attributes, "x", "%s%sNACCESSPOLICY:SINGLEJOB", extensions,
                   *extensions ? ";" : "");
    /* It would take gpus= and #excl for properties. */
    if (!take_other_forms(attributes) && !request->total.of[METRIC_GPUS] && !request->exclusive)
        return;

    GString *nodes = g_string_new(NULL);

    for (guint i = 0; i < request->chunks->len; i++)
        append_chunk(nodes, jobs->nodes, request_chunk(request, i));
    attrs_take(attributes, "Resource_List.nodes", g_string_free(nodes, FALSE));
    attrs_set(attributes, "Resource_List.ncpus", NULL);
    attrs_set(attributes, "Resource_List.nodect", NULL);
}
