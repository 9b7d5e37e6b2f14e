#include "server/sim/replay.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "server/jobs/describe.h"
#include "server/jobs/rehearsal.h"
#include "server/sim/submitter.h"

/* Standing reservations give events for ever. After the last submission, jobs are given up once
 * nothing has run for so long, or for so many events. */
#define PATIENCE_MS (INT64_C(400) * 24 * 3600 * 1000)
#define PATIENCE_EVENTS 20000
#define PROGRESS_INTERVAL_US 250000

struct player {
    const struct setup *setup;
    const struct trace *trace;
    struct server *server;
    struct rehearsal *rehearsal;
    struct replay *replay;
    GHashTable *unfinished; /* passages, by their jobs' numbers */
    guint starts;
    int64_t next_progress_us; /* 0 where there is no terminal */
    bool has_shown_progress;
};

static int64_t submit_ms(const struct trace *trace, guint index)
{
    return (trace->origin_s + trace_job(trace, index)->submit_s) * 1000;
}

static double trace_time_s(const struct player *player)
{
    return (double)(player->server->world.now_ms - player->trace->origin_s * 1000) / 1000;
}

static void show_progress(struct player *player)
{
    guint ended = player->replay->passages->len;
    guint all = player->trace->jobs->len;

    if (!player->next_progress_us || g_get_monotonic_time() < player->next_progress_us)
        return;
    fprintf(stderr, "\r%s: %u of %u jobs have ended (%.0f%%)", player->replay->policy, ended, all,
            100.0 * ended / all);
    player->next_progress_us = g_get_monotonic_time() + PROGRESS_INTERVAL_US;
    player->has_shown_progress = true;
}

static struct passage *passage_of(const struct player *player, const struct job *job)
{
    return g_hash_table_lookup(player->unfinished, GSIZE_TO_POINTER(job->key.number));
}

static int64_t run_time_s(void *player, const struct job *job)
{
    return passage_of(player, job)->job->run_s;
}

static void on_start(void *context, const struct job *job)
{
    struct player *player = context;
    struct passage *passage = passage_of(player, job);

    passage->start_s = trace_time_s(player);
    passage->start_rank = player->starts++;
    passage->cpus = 0;
    for (guint i = 0; i < job->shares->len; i++)
        passage->cpus += amount_magnitude(METRIC_CPUS, job_share(job, i)->amounts.of[METRIC_CPUS]);
}

static void on_end(void *context, const struct job *job)
{
    struct player *player = context;
    struct passage *passage = passage_of(player, job);

    passage->end_s = trace_time_s(player);
    g_array_append_vals(player->replay->passages, passage, 1);
    g_hash_table_remove(player->unfinished, GSIZE_TO_POINTER(job->key.number));
    show_progress(player);
}

static gboolean raise_node(void *name, void *node, void *context)
{
    struct player *player = context;

    rehearsal_raise_node(player->rehearsal, node);
    if (!node_is_offline(node))
        player->replay->cpus += amount_magnitude(METRIC_CPUS, node_capacity(node).of[METRIC_CPUS]);
    return FALSE;
}

static void submit(struct player *player, const struct trace_job *traced)
{
    g_autoptr(GError) error = NULL;
    const struct job *job = submit_traced(player->server, traced, player->setup->cpus > 0, &error);

    if (job) {
        g_hash_table_insert(player->unfinished, GSIZE_TO_POINTER(job->key.number),
                            g_memdup2(&(struct passage){traced}, sizeof(struct passage)));
        rehearsal_settle(player->rehearsal);
    } else if (!player->replay->refused.count++) {
        g_autofree char *reason = error_describe(error);

        player->replay->refused.example = g_strdup_printf("%s: %s", traced->id, reason);
    }
}

static void run_to_the_end(struct player *player)
{
    const struct tally *tally = census_tally(&player->server->jobs.census, NULL);
    int64_t until_ms = INT64_MAX;

    for (int idle_events = 0; tally_unfinished(tally) && idle_events < PATIENCE_EVENTS;) {
        idle_events = tally->jobs[JOB_RUNNING] ? 0 : idle_events + 1;
        if (idle_events <= 1)
            until_ms = idle_events ? player->server->world.now_ms + PATIENCE_MS : INT64_MAX;
        if (!rehearsal_step(player->rehearsal, until_ms))
            return;
    }
}

static void count_stranded(struct player *player)
{
    GHashTableIter iterator;
    void *number;
    gsize first = G_MAXSIZE;

    if (!(player->replay->stranded.count = g_hash_table_size(player->unfinished)))
        return;
    for (g_hash_table_iter_init(&iterator, player->unfinished);
         g_hash_table_iter_next(&iterator, &number, NULL);)
        first = MIN(first, GPOINTER_TO_SIZE(number));

    const struct passage *passage =
        g_hash_table_lookup(player->unfinished, GSIZE_TO_POINTER(first));
    const struct job *job = jobs_by_key(&player->server->jobs, (struct job_key){first});
    g_auto(Attrs) derived = {0};

    if (job)
        job_describe(&player->server->jobs, job, true, &derived);
    player->replay->stranded.example = g_strdup_printf(
        "%s: %s", passage->job->id, attrs_get(&derived, "comment") ?: "the server gave it up");
}

static int compare_starts(const void *a, const void *b)
{
    return ((const struct passage *)a)->start_rank > ((const struct passage *)b)->start_rank ? 1
                                                                                             : -1;
}

/* The ends that are due come before a submission of the same second. */
static void play(struct player *player)
{
    g_tree_foreach(player->server->nodes.by_name, raise_node, player);
    rehearsal_settle(player->rehearsal);
    for (guint i = 0; i < player->trace->jobs->len; i++) {
        while (rehearsal_step(player->rehearsal, submit_ms(player->trace, i)))
            continue;
        submit(player, trace_job(player->trace, i));
        show_progress(player);
    }
    run_to_the_end(player);
    count_stranded(player);
    g_array_sort(player->replay->passages, compare_starts);
    if (player->has_shown_progress)
        fputs("\r\033[K", stderr);
}

struct replay *replay_run(const struct setup *setup, const char *policy, const struct trace *trace,
                          GError **error)
{
    g_autoptr(Server) server = setup_server(setup, policy, submit_ms(trace, 0), error);

    if (!server)
        return NULL;

    g_autoptr(GHashTable) unfinished = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct player player = {setup, trace, server, NULL, g_new0(struct replay, 1), unfinished};
    struct rehearsal_cast cast = {run_time_s, on_start, on_end, &player, setup->switch_us};
    g_autoptr(Rehearsal) rehearsal = player.rehearsal = rehearsal_new(&server->jobs, &cast);

    player.replay->policy = g_strdup(policy);
    player.replay->passages = g_array_new(FALSE, FALSE, sizeof(struct passage));
    if (isatty(STDERR_FILENO))
        player.next_progress_us = g_get_monotonic_time() + PROGRESS_INTERVAL_US;
    play(&player);
    return player.replay;
}

void replay_free(struct replay *replay)
{
    g_array_unref(replay->passages);
    g_free(replay->refused.example);
    g_free(replay->stranded.example);
    g_free(replay->policy);
    g_free(replay);
}
