/* Traces in the Standard Workload Format and accounting logs, read and replayed as by pbs_sim. */
#include "server/sim/plot.h"
#include "server/sim/report.h"
#include "tests/fuzz/target.h"

#define MOST_REPLAYED 8

static void replay(const struct trace *trace)
{
    g_autoptr(Script) config = script_new();
    g_autoptr(GPtrArray) replays = g_ptr_array_new_with_free_func((GDestroyNotify)replay_free);
    struct replay *replay = replay_run(
        &(struct setup){.cpus = 8, .cpus_per_node = 4, .config = config}, "easy", trace, NULL);

    g_assert_cmpuint(replay->passages->len + replay->refused.count + replay->stranded.count, ==,
                     trace->jobs->len);
    g_ptr_array_add(replays, replay);
    report_table(replays, trace);
    report_json(replays, trace);
    g_free(report_jobs(replays));
    g_free(plot_replays(replays, trace));
}

void fuzz(const char *input, size_t size)
{
    /* After an empty line, no input looks compressed, and so no program is run to unpack it. */
    g_autoptr(GString) text = g_string_append_len(g_string_new("\n"), input, (gssize)size);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_auto(Trace) trace = {.passes_over_faults = true};
    GError *error = NULL;

    g_ptr_array_add(paths, (char *)scratch_file("trace", text->str, text->len));
    if (judged(trace_read(&trace, paths, &error)
                   && trace_keep_window(&trace, 0, MOST_REPLAYED, &error),
               &error))
        replay(&trace);
}
