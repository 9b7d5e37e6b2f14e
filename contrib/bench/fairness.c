/* Times the decisions of a resource plan among 1,000 consumers, who all have jobs waiting.
 *
 * A step is the end of one job and all that follows from it: the choice of the neediest consumer,
 * its job's start or its reservation, and the search among the others for backfill. It runs the
 * server's own core on a simulated clock, without a store or a network. */
#include <stdio.h>

#include "server/jobs/rehearsal.h"
#include "server/sim/policies.h"
#include "server/sim/setup.h"
#include "server/sim/submitter.h"

#define CONSUMERS 1000
#define JOBS_EACH 20
#define NODES 200
#define STEPS 5000
#define LONGEST_RUN_S 1000000

static const struct scene {
    const char *name;
    int departments; /* 0 for a flat tree */
    int kinds;       /* of slot */
} scenes[] = {
    {"One kind of slot", 0, 1}, {"Three kinds", 0, 3}, {"Three kinds, in 10 departments", 10, 3}};

static int64_t run_time_s(void *random, const struct job *job)
{
    return g_rand_int_range(random, 1, LONGEST_RUN_S);
}

static gboolean raise_node(void *name, void *node, void *rehearsal)
{
    rehearsal_raise_node(rehearsal, node);
    return FALSE;
}

static char *settings_for(const struct scene *scene)
{
    GString *text = g_string_new("create plan p\n"
                                 "create queue q queue_type = e, enabled = true, started = true\n"
                                 "set queue q resource_plan = p\n"
                                 "set queue q slot_definition.s0 = ncpus=4:maxmem=250\n"
                                 "set queue q slot_definition.s1 = ncpus=0.5:maxmem=4000\n"
                                 "set queue q slot_definition.s2 = ncpus=1:maxmem=2000\n");

    for (int i = 0; i < NODES; i++)
        g_string_append_printf(text, "create node n%d np = 16, resources_available.mem = 32000mb\n",
                               i);
    for (int i = 0; i < CONSUMERS; i++)
        if (scene->departments)
            g_string_append_printf(text, "set plan p share_ratio.d%d/u%d = %d\n",
                                   i % scene->departments, i, 1 + i % 4);
        else
            g_string_append_printf(text, "set plan p share_ratio.u%d = %d\n", i, 1 + i % 4);
    return g_string_free(text, FALSE);
}

static void submit_all(struct server *server, const struct scene *scene)
{
    for (int i = 0; i < CONSUMERS * JOBS_EACH; i++) {
        g_autofree char *user = g_strdup_printf("u%d", i % CONSUMERS);
        struct trace_job job = {.user = user, .group = "staff", .queue = "q"};

        attrs_setf(&job.wishes, "Resource_List.slots", "1:s%d", i % CONSUMERS % scene->kinds);
        attrs_set_number(&job.wishes, "Resource_List.walltime", LONGEST_RUN_S);
        if (!submit_traced(server, &job, false, NULL))
            g_error("a job is refused");
        attrs_clear(&job.wishes);
    }
}

static int compare_times(const void *a, const void *b)
{
    return (int)(*(const gint64 *)a - *(const gint64 *)b);
}

static void play(struct server *server, const struct scene *scene)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Rehearsal) rehearsal =
        rehearsal_new(&server->jobs, &(struct rehearsal_cast){run_time_s, .context = random});
    const struct tally *jobs = server->jobs.census.server;
    gint64 times_us[STEPS];

    g_tree_foreach(server->nodes.by_name, raise_node, rehearsal);
    submit_all(server, scene);
    rehearsal_settle(rehearsal);
    for (int step = 0; step < STEPS;) {
        int64_t before = tally_unfinished(jobs);
        gint64 start_us = g_get_monotonic_time();

        if (!rehearsal_step(rehearsal, INT64_MAX))
            g_error("the jobs have run out");
        times_us[step] = g_get_monotonic_time() - start_us;
        step += tally_unfinished(jobs) < before;
    }
    qsort(times_us, STEPS, sizeof *times_us, compare_times);

    gint64 median_us = times_us[STEPS / 2];
    gint64 tail_us = times_us[STEPS * 99 / 100];

    printf("| %s | %.3f | %.3f |\n", scene->name, (double)median_us / 1000, (double)tail_us / 1000);
}

int main(void)
{
    puts("| Consumers have | Median (ms) | 99th percentile |\n| --- | --- | --- |");
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        g_autofree char *settings = settings_for(&scenes[i]);
        g_autoptr(Script) script = script_new();
        g_autoptr(GError) error = NULL;
        g_autoptr(Server) server =
            script_add_text(script, "settings", settings, &error)
                ? setup_server(&(struct setup){.config = script}, POLICY_OF_CONFIG,
                               g_get_real_time() / 1000, &error)
                : NULL;

        if (!server)
            g_error("%s", error->message);
        play(server, &scenes[i]);
    }
    return EXIT_SUCCESS;
}
