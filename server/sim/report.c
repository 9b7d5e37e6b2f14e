#include "server/sim/report.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

#include "lib/base/say.h"
#include "lib/base/text.h"
#include "server/sim/figures.h"

void report_table(const GPtrArray *replays, const struct trace *trace)
{
    printf("%-12s %8s %12s %12s %12s %16s %11s\n", "Policy", "Jobs", "Mean wait/s", "Mean flow/s",
           "Max flow/s", "Bounded slowdown", "Utilization");
    for (guint i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];
        struct figures figures = figures_of(replay);

        printf("%-12s %8u %12.1f %12.1f %12.0f %16.2f %10.1f%%\n", replay->policy,
               replay->passages->len, figures.mean_wait, figures.mean_flow, figures.max_flow,
               figures.mean_bounded_slowdown, 100 * figures.utilization);
    }
    if (trace->dropped)
        printf("Dropped from the trace: %u job%s with no run time or no size.\n", trace->dropped,
               plural(trace->dropped));
}

static json_t *json_of_replay(const struct replay *replay, const struct trace *trace)
{
    struct figures figures = figures_of(replay);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"policy", json_string(replay->policy)},
        {"cpus", json_integer(replay->cpus)},
        {"jobs", json_integer(replay->passages->len)},
        {"dropped", json_integer(trace->dropped)},
        {"refused", json_integer(replay->refused.count)},
        {"never_ran", json_integer(replay->stranded.count)},
        {"mean_wait", json_real(figures.mean_wait)},
        {"max_wait", json_real(figures.max_wait)},
        {"mean_flow", json_real(figures.mean_flow)},
        {"max_flow", json_real(figures.max_flow)},
        {"mean_bounded_slowdown", json_real(figures.mean_bounded_slowdown)},
        {"max_bounded_slowdown", json_real(figures.max_bounded_slowdown)},
        {"makespan", json_real(figures.makespan)},
        {"utilization", json_real(figures.utilization)},
    };
    json_t *object = json_object();

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(object, members[i].key, members[i].value);
    return object;
}

void report_json(const GPtrArray *replays, const struct trace *trace)
{
    json_auto_t *all = json_array();

    for (guint i = 0; i < replays->len; i++)
        json_array_append_new(all, json_of_replay(replays->pdata[i], trace));
    json_dumpf(replays->len == 1 ? json_array_get(all, 0) : all, stdout,
               JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
}

static void report_loss(const char *policy, const struct loss *loss, const char *fate)
{
    if (loss->count)
        say_warning("%s: the figures leave out %u job%s that %s, such as %s", policy, loss->count,
                    plural(loss->count), fate, loss->example);
}

void report_losses(const GPtrArray *replays)
{
    for (guint i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];

        report_loss(replay->policy, &replay->refused, "the server refused");
        report_loss(replay->policy, &replay->stranded, "could never run");
    }
}

char *report_jobs(const GPtrArray *replays)
{
    GString *text = g_string_new("policy\tjob\tuser\tcpus\trun\tsubmit\tstart\tend\n");

    for (guint i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];

        for (guint j = 0; j < replay->passages->len; j++) {
            const struct passage *passage = replay_passage(replay, j);
            const struct trace_job *job = passage->job;

            g_string_append_printf(
                text, "%s\t%s\t%s\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%.14g\t%.14g\n",
                replay->policy, job->id, job->user, passage->cpus, job->run_s, job->submit_s,
                passage->start_s, passage->end_s);
        }
    }
    return g_string_free(text, FALSE);
}
