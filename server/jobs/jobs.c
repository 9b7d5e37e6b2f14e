#include "server/jobs/jobs.h"

#include "lib/base/error.h"
#include "lib/model/job_id.h"
#include "server/nodes/shares.h"

void job_prepare_run(struct job *job)
{
    job->shares = g_ptr_array_new();
    job->run = g_new0(struct run, 1);
}

void job_clear_run(struct job *job)
{
    g_clear_pointer(&job->shares, g_ptr_array_unref);
    if (!job->run)
        return;
    attrs_clear(&job->run->result);
    attrs_clear(&job->run->sister_result);
    g_clear_pointer(&job->run, g_free);
}

static void free_job(void *data)
{
    struct job *job = data;

    for (guint i = 0; job->shares && i < job->shares->len; i++)
        share_free(job->shares->pdata[i]);
    job_clear_run(job);
    attrs_clear(&job->attributes);
    attrs_clear(&job->notes);
    g_free(job);
}

static int compare_numbers(const void *a, const void *b, void *unused)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;

    return (x > y) - (x < y);
}

void jobs_init(struct jobs *jobs, struct world *world, struct config *config, struct nodes *nodes)
{
    *jobs =
        (struct jobs){world, config, nodes, g_tree_new_full(compare_numbers, NULL, NULL, free_job),
                      .waitlist = waitlist_new()};
    census_init(&jobs->census);
}

void jobs_clear(struct jobs *jobs)
{
    waitlist_free(jobs->waitlist);
    g_tree_unref(jobs->by_number);
    census_clear(&jobs->census);
}

struct job *jobs_add(struct jobs *jobs, uint64_t number, struct attrs *attributes,
                     struct attrs *notes)
{
    struct job *job = g_new(struct job, 1);

    *job = (struct job){number, JOB_NOWHERE};
    job->party = census_party(&jobs->census, attrs_get(attributes, "queue"),
                              attrs_get(attributes, "euser"), attrs_get(attributes, "egroup"));
    attrs_move(&job->attributes, attributes);
    attrs_move(&job->notes, notes);
    g_tree_insert(jobs->by_number, &job->number, job);
    return job;
}

void jobs_archive(struct jobs *jobs, struct job *job)
{
    static const char *const blobs[] = {NOTE_SCRIPT, NOTE_ENVIRONMENT};
    struct batch *batch = jobs->world->batch;
    int64_t now = world_seconds(jobs->world);

    for (size_t i = 0; i < G_N_ELEMENTS(blobs); i++)
        batch_write(batch, (struct write){WRITE_RELEASE_BLOB, TABLE_BLOBS,
                                          key_from_text(attrs_get(&job->notes, blobs[i]))});
    batch_write(batch, (struct write){WRITE_ARCHIVE, TABLE_JOBS, key_from_number(job->number),
                                      .time = now});
    batch_write(batch, (struct write){
                           WRITE_PRUNE_HISTORY, TABLE_HISTORY,
                           .time = now - config_number(jobs->config, "job_history_duration", 0)});
    g_tree_remove(jobs->by_number, &job->number);
}

void job_store(struct jobs *jobs, struct job *job)
{
    guint count = job->shares ? job->shares->len : 0;
    g_autofree struct attrs *parts = g_new0(struct attrs, count + 1);

    for (guint i = 0; i < count; i++)
        share_write(job->shares->pdata[i], &parts[i]);
    batch_put_record(jobs->world->batch, TABLE_JOBS, key_from_number(job->number),
                     &(struct record){job->attributes, job->notes, {count, parts}});
    for (guint i = 0; i < count; i++)
        attrs_clear(&parts[i]);
}

struct job *jobs_by_number(const struct jobs *jobs, uint64_t number)
{
    return g_tree_lookup(jobs->by_number, &number);
}

struct job *jobs_find(const struct jobs *jobs, const char *id, GError **error)
{
    uint64_t number;
    struct job *job =
        job_id_number(id, jobs->config->server_name, &number) ? jobs_by_number(jobs, number) : NULL;

    if (!job)
        refuse(error, PBSE_UNKJOBID, "%s has no job %s. qstat lists those that it has",
               jobs->config->server_name, id);
    return job;
}

char *job_id(const struct jobs *jobs, const struct job *job)
{
    return job_id_format(job->number, jobs->config->server_name);
}

const struct queue *job_queue(const struct jobs *jobs, const struct job *job)
{
    return config_find_queue(jobs->config, job->party->queue, NULL);
}
