#include "clients/web/forecaster.h"

#include "lib/wire/details.h"

/* The rest after a forecast, as a multiple of the time that it took. */
#define REST_FACTOR 49
#define MOST_SUBJECTS 500
/* With more, the server rehearses nothing, and knows only what each job's reserved_start says. */
#define MOST_JOBS 100000
#define MOMENT_US (200 * G_TIME_SPAN_MILLISECOND)

struct forecaster {
    struct feed *feed;
    struct client *client;
    GMutex lock;
    GCond news;
    GHashTable *wanted; /* the ids that have been looked at since the last forecast began */
    GHashTable *starts; /* by id, of all that were asked about; NULL where there is none */
    uint64_t changes;   /* of the mirror, that those hold for */
    bool is_due;
    gint64 rest_until_us;
    guint rounds;
};

static GHashTable *table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* One id that has ended would fail the whole request. */
static GPtrArray *still_waiting(const struct forecaster *forecaster, GHashTable *ids,
                                uint64_t *changes)
{
    const struct mirror *mirror;
    g_autoptr(GMutexLocker) held = feed_hold(forecaster->feed, &mirror, NULL);
    GPtrArray *waiting = g_ptr_array_new();
    GHashTableIter each;
    void *id;

    if (!held)
        return waiting;
    *changes = mirror->changes;
    g_hash_table_iter_init(&each, ids);
    while (g_hash_table_iter_next(&each, &id, NULL))
        if (mirror_has_job(mirror, PHASE_WAITING, g_ascii_strtoull(id, NULL, 10)))
            g_ptr_array_add(waiting, id);
    return waiting;
}

/* Fills in the values of `starts`. If the server refuses, they have none until the next change. */
static uint64_t foresee(const struct forecaster *forecaster, GHashTable *starts)
{
    uint64_t changes = 0;
    g_autoptr(GPtrArray) ids = still_waiting(forecaster, starts, &changes);
    g_auto(status_page) page = {0};

    if (ids->len)
        client_call(forecaster->client, MSG_FORECAST,
                    &(struct forecast_args){{ids->len, (char **)ids->pdata}}, &page, NULL);
    for (u_int i = 0; i < page.objects.objects_len; i++) {
        const struct object_status *job = &page.objects.objects_val[i];

        g_hash_table_insert(starts, g_strdup(job->name),
                            g_strdup(attrs_get(&job->attributes, FORECAST_START)));
    }
    return changes;
}

static GHashTable *await_subjects(struct forecaster *forecaster)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&forecaster->lock);

    while (!forecaster->is_due)
        g_cond_wait(&forecaster->news, &forecaster->lock);
    while (g_cond_wait_until(&forecaster->news, &forecaster->lock, forecaster->rest_until_us))
        continue;

    GHashTable *subjects = forecaster->wanted;

    forecaster->wanted = table_new();
    forecaster->is_due = false;
    return subjects;
}

/* What was foreseen for other jobs still holds, if nothing has changed. */
static void publish(struct forecaster *forecaster, GHashTable *starts, uint64_t changes,
                    gint64 began_us)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&forecaster->lock);
    gint64 now_us = g_get_monotonic_time();
    GHashTableIter each;
    void *id;
    void *start;

    if (changes != forecaster->changes)
        g_hash_table_remove_all(forecaster->starts);
    g_hash_table_iter_init(&each, starts);
    while (g_hash_table_iter_next(&each, &id, &start))
        g_hash_table_insert(forecaster->starts, g_strdup(id), g_strdup(start));
    forecaster->changes = changes;
    forecaster->rest_until_us = now_us + REST_FACTOR * (now_us - began_us);
    forecaster->rounds++;
    g_cond_broadcast(&forecaster->news);
}

static G_NORETURN void *serve(void *context)
{
    struct forecaster *forecaster = context;

    for (;;) {
        g_autoptr(GHashTable) starts = await_subjects(forecaster);
        gint64 began_us = g_get_monotonic_time();

        publish(forecaster, starts, foresee(forecaster, starts), began_us);
        feed_touch(forecaster->feed);
    }
}

struct forecaster *forecaster_start(struct feed *feed, struct client *client)
{
    struct forecaster *forecaster =
        g_memdup2(&(struct forecaster){feed, client, .wanted = table_new(), .starts = table_new()},
                  sizeof *forecaster);

    g_thread_unref(g_thread_new("forecaster", serve, forecaster));
    return forecaster;
}

static bool can_foresee(const struct forecaster *forecaster, uint64_t *changes)
{
    const struct mirror *mirror;
    g_autoptr(GMutexLocker) held = feed_hold(forecaster->feed, &mirror, NULL);
    gint count = 0;

    if (!held)
        return false;
    for (enum job_phase phase = 0; phase < PHASE_COUNT; phase++)
        count += g_tree_nnodes(mirror->jobs[phase]);
    *changes = mirror->changes;
    return count <= MOST_JOBS;
}

/* Says whether the last forecast does not answer for them all. */
static bool want(struct forecaster *forecaster, const GPtrArray *ids, uint64_t changes)
{
    bool is_lacking = false;

    for (guint i = 0; i < ids->len; i++) {
        if (changes == forecaster->changes
            && g_hash_table_contains(forecaster->starts, ids->pdata[i]))
            continue;
        is_lacking = true;
        if (g_hash_table_size(forecaster->wanted) < MOST_SUBJECTS)
            g_hash_table_insert(forecaster->wanted, g_strdup(ids->pdata[i]), NULL);
    }
    return is_lacking;
}

struct attrs forecaster_consult(struct forecaster *forecaster, const GPtrArray *ids)
{
    struct attrs starts = {0};
    uint64_t changes;

    if (!ids->len || !can_foresee(forecaster, &changes))
        return starts;

    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&forecaster->lock);
    gint64 deadline_us = g_get_monotonic_time() + MOMENT_US;
    guint rounds = forecaster->rounds;

    if (want(forecaster, ids, changes)) {
        forecaster->is_due = true;
        g_cond_broadcast(&forecaster->news);
        while (forecaster->rounds == rounds && forecaster->rest_until_us < deadline_us
               && g_cond_wait_until(&forecaster->news, &forecaster->lock, deadline_us))
            continue;
    }
    for (guint i = 0; i < ids->len; i++)
        attrs_set(&starts, ids->pdata[i], g_hash_table_lookup(forecaster->starts, ids->pdata[i]));
    return starts;
}
