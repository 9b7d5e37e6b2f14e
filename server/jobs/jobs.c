#include "server/jobs/jobs.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/directory.h"
#include "server/jobs/pe_use.h"
#include "server/jobs/ranking.h"
#include "server/jobs/sharing.h"
#include "server/jobs/submit_tokens.h"
#include "server/nodes/shares.h"

#define LONGEST_EVENTS 2048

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
    g_clear_pointer(&job->stay, stay_free);
    g_clear_pointer(&job->indices, g_array_unref);
    g_clear_pointer(&job->parents, g_array_unref);
    g_clear_pointer(&job->need, need_unref);
    g_free(job->tasks);
    attrs_clear(&job->attributes);
    attrs_clear(&job->notes);
    g_free(job);
}

static int compare_places(const void *a, const void *b, void *unused)
{
    return job_key_compare(*(const struct job_key *)a, *(const struct job_key *)b);
}

void jobs_init(struct jobs *jobs, struct world *world, struct config *config, struct nodes *nodes)
{
    *jobs = (struct jobs){
        world,
        config,
        nodes,
        .in_order = g_tree_new_full(compare_places, NULL, NULL, free_job),
        .directory = directory_new(),
        .ranks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
        .pe_uses = pe_uses_new(),
        .plan = {.claimants = g_ptr_array_new(),
                 .with_qos = job_set_new(),
                 .preempted = job_set_new()},
        .resource_plans = resource_plans_new(),
        .needs = needs_new(),
        .waitlist = waitlist_new(ranking_appraise, jobs, true),
        .unrouted = waitlist_new(ranking_appraise, jobs, false),
        .dependents = g_hash_table_new_full(job_key_hash, job_key_equal, g_free,
                                            (GDestroyNotify)g_hash_table_unref),
        .to_reconsider = job_set_new(),
        .being_looked_up = g_hash_table_new_full(job_key_hash, job_key_equal, g_free, NULL),
        .submit_tokens = submit_tokens_new(),
    };
    census_init(&jobs->census);
    principals_init(&jobs->principals, config);
    reservations_init(&jobs->reservations, config, nodes);
    profile_init(&jobs->plan.profile);
}

void jobs_clear(struct jobs *jobs)
{
    g_ptr_array_unref(jobs->resource_plans);
    waitlist_free(jobs->waitlist);
    waitlist_free(jobs->unrouted);
    g_hash_table_unref(jobs->dependents);
    g_hash_table_unref(jobs->to_reconsider);
    g_hash_table_unref(jobs->being_looked_up);
    submit_tokens_free(jobs->submit_tokens);
    g_hash_table_unref(jobs->pe_uses);
    g_hash_table_unref(jobs->ranks);
    g_hash_table_unref(jobs->directory);
    g_tree_unref(jobs->in_order);
    g_hash_table_unref(jobs->needs);
    g_clear_pointer(&jobs->twins, g_hash_table_unref);
    census_clear(&jobs->census);
    principals_clear(&jobs->principals);
    reservations_clear(&jobs->reservations);
    profile_clear(&jobs->plan.profile);
    g_ptr_array_unref(jobs->plan.claimants);
    g_hash_table_unref(jobs->plan.with_qos);
    g_hash_table_unref(jobs->plan.preempted);
}

static uint64_t rank_of(const struct jobs *jobs, uint64_t number)
{
    const uint64_t *rank = g_hash_table_lookup(jobs->ranks, &number);

    return rank ? *rank : number;
}

/* A member goes by its array's rank, because a completed one's record is not written again. */
static void take_place(struct jobs *jobs, struct job *job)
{
    uint64_t number = job->key.number;
    uint64_t rank = job->key.part
                      ? rank_of(jobs, number)
                      : (uint64_t)attrs_get_number(&job->notes, NOTE_RANK, (int64_t)number);

    job->place = (struct job_key){rank, job->key.part};
    g_tree_insert(jobs->in_order, &job->place, job);
    if (rank == number)
        g_hash_table_remove(jobs->ranks, &number);
    else
        g_hash_table_insert(jobs->ranks, g_memdup2(&number, sizeof number),
                            g_memdup2(&rank, sizeof rank));
}

const struct party *jobs_party_of(struct jobs *jobs, const struct attrs *attributes)
{
    struct party *party = census_party(&jobs->census, attrs_get(attributes, "queue"), attributes);

    if (party->principals[PRINCIPAL_USER])
        return party;
    for (enum principal_kind kind = 0; kind < PRINCIPAL_KINDS; kind++)
        if (principal_name_in(attributes, kind))
            party->principals[kind] =
                principal_named(&jobs->principals, kind, principal_name_in(attributes, kind));
    return party;
}

struct need *jobs_need(struct jobs *jobs, const struct attrs *attributes)
{
    if (jobs->needs_epoch != jobs->config->epoch)
        needs_forget(jobs->needs);
    jobs->needs_epoch = jobs->config->epoch;
    return needs_find(jobs->needs, config_metrics(jobs->config), attributes);
}

struct job *jobs_add(struct jobs *jobs, struct job_key key, struct attrs *attributes,
                     struct attrs *notes)
{
    struct job *job = g_new(struct job, 1);

    *job = (struct job){key, .state = JOB_NOWHERE, .party = jobs_party_of(jobs, attributes)};
    attrs_move(&job->attributes, attributes);
    attrs_move(&job->notes, notes);
    if (attrs_get(&job->notes, NOTE_TASKS))
        job->tasks = g_new0(struct tally, 1);
    if (job_is_bundle(job))
        job->indices = indices_parse(attrs_get(&job->notes, NOTE_INDICES) ?: "", NULL);
    take_place(jobs, job);
    if (!key.part)
        directory_set(jobs->directory, key.number, job);
    return job;
}

struct job *jobs_add_plain(struct jobs *jobs, struct job_key key, const struct party *party,
                           struct record *stored)
{
    struct job *job = g_new(struct job, 1);

    *job = (struct job){key, key, JOB_NOWHERE, .party = party};
    attrs_move(&job->attributes, &stored->attributes);
    attrs_move(&job->notes, &stored->notes);
    g_tree_insert(jobs->in_order, &job->place, job);
    directory_set(jobs->directory, key.number, job);
    return job;
}

/* A job that was submitted in a rehearsal has none. */
static void count_blobs(struct jobs *jobs, const struct attrs *notes, enum write_kind kind)
{
    static const char *const blobs[] = {NOTE_SCRIPT, NOTE_ENVIRONMENT};

    for (size_t i = 0; !jobs->rehearsed && i < G_N_ELEMENTS(blobs); i++)
        batch_write(jobs->world->batch,
                    (struct write){kind, TABLE_BLOBS, key_from_text(attrs_get(notes, blobs[i]))});
}

struct job *jobs_add_copy(struct jobs *jobs, struct job_key key, struct attrs *attributes,
                          struct attrs *notes)
{
    count_blobs(jobs, notes, WRITE_USE_BLOB);
    return jobs_add(jobs, key, attributes, notes);
}

void jobs_swap_places(struct jobs *jobs, const GPtrArray *family, const GPtrArray *other)
{
    const GPtrArray *both[] = {family, other};
    uint64_t ranks[] = {((struct job *)other->pdata[0])->place.number,
                        ((struct job *)family->pdata[0])->place.number};
    int64_t times[] = {job_queued_since(other->pdata[0]), job_queued_since(family->pdata[0])};

    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < both[side]->len; i++)
            g_tree_steal(jobs->in_order, &((struct job *)both[side]->pdata[i])->place);
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < both[side]->len; i++) {
            struct job *job = both[side]->pdata[i];

            attrs_set_number(&job->notes, NOTE_RANK, (int64_t)ranks[side]);
            attrs_set_number(&job->notes, NOTE_RANK_TIME, times[side]);
            take_place(jobs, job);
        }
}

/* A time-shared job's turns are shown with its nodes. */
void job_announce(const struct jobs *jobs, const struct job *job)
{
    struct journal *journal = jobs->world->journal;

    if (!journal)
        return;

    g_autofree char *id =
        job_id_format((struct job_key){job->key.number}, job->key.part || job_is_array(job),
                      jobs->config->server_name);

    journal_note(journal, OBJECT_JOB, id, job->party->user);
    for (guint i = 0; job->run && job->run->tenant && i < job->shares->len; i++)
        journal_note(journal, OBJECT_NODE, job_share(job, i)->node->name, NULL);
}

static void drop(struct jobs *jobs, struct job *job)
{
    uint64_t number = job->key.number;

    job_announce(jobs, job);
    count_blobs(jobs, &job->notes, WRITE_RELEASE_BLOB);
    if (!job->key.part)
        directory_set(jobs->directory, number, NULL);
    g_tree_remove(jobs->in_order, &job->place);
    if (g_hash_table_contains(jobs->ranks, &number)
        && !jobs_next_of(jobs, (struct job_key){number}))
        g_hash_table_remove(jobs->ranks, &number);
}

void jobs_archive(struct jobs *jobs, struct job *job)
{
    struct batch *batch = jobs->world->batch;
    int64_t now = world_seconds(jobs->world);

    batch_write(batch,
                (struct write){WRITE_ARCHIVE, TABLE_JOBS, key_from_job(job->key), .time = now});
    batch_write(batch, (struct write){
                           WRITE_PRUNE_HISTORY, TABLE_HISTORY,
                           .time = now - config_number(jobs->config, "job_history_duration", 0)});
    submit_tokens_note_archived(jobs, job);
    drop(jobs, job);
}

void jobs_erase(struct jobs *jobs, struct job *job)
{
    batch_delete(jobs->world->batch, TABLE_JOBS, key_from_job(job->key));
    drop(jobs, job);
}

void job_store(struct jobs *jobs, struct job *job)
{
    if (jobs->rehearsed)
        return;
    job->stored_in = jobs->world->open_batch;
    job_announce(jobs, job);

    guint count = job->shares ? job->shares->len : 0;
    g_autofree struct attrs *parts = g_new0(struct attrs, count + 1);

    for (guint i = 0; i < count; i++)
        share_write(jobs->nodes, job->shares->pdata[i], &parts[i]);
    batch_put_record(jobs->world->batch, TABLE_JOBS, key_from_job(job->key),
                     &(struct record){job->attributes, job->notes, {count, parts}});
    for (guint i = 0; i < count; i++)
        attrs_clear(&parts[i]);
}

void job_note_event(const struct jobs *jobs, struct job *job, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);
    g_autofree char *line = text_printable(text);
    g_autofree char *all =
        g_strdup_printf("%s%" G_GINT64_FORMAT " %.*s\n", attrs_get(&job->notes, NOTE_EVENTS) ?: "",
                        jobs->world->now_ms, LONGEST_EVENTS / 4, line);
    const char *kept = all;

    while (strlen(kept) > LONGEST_EVENTS)
        kept = strchr(kept, '\n') + 1;
    attrs_set(&job->notes, NOTE_EVENTS, kept);
}

struct job *jobs_next_of(const struct jobs *jobs, struct job_key key)
{
    GTreeNode *node =
        g_tree_lower_bound(jobs->in_order, &(struct job_key){rank_of(jobs, key.number), key.part});
    struct job *job = node ? g_tree_node_value(node) : NULL;

    return job && job->key.number == key.number ? job : NULL;
}

struct job *jobs_by_key(const struct jobs *jobs, struct job_key key)
{
    struct job *job =
        key.part ? jobs_next_of(jobs, key) : directory_find(jobs->directory, key.number);

    return job && job->key.part == key.part ? job : NULL;
}

struct job *jobs_holding(const struct jobs *jobs, struct job_key key)
{
    struct job *own = jobs_by_key(jobs, key);

    if (own || !key.part)
        return own;
    EACH_PART (bundle, jobs, key.number, FIRST_BUNDLE)
        if (indices_have(bundle->indices, job_key_index(key)))
            return bundle;
    return NULL;
}

struct job *jobs_find(const struct jobs *jobs, const char *id, struct job_key *key, GError **error)
{
    struct job_key own;

    key = key ?: &own;

    struct job *job =
        job_id_parse(id, jobs->config->server_name, key) ? jobs_holding(jobs, *key) : NULL;

    if (job && (job_is_array(job) || !job_id_names_array(id)))
        return job;
    refuse(error, PBSE_UNKJOBID,
           "%s has no job %s. qstat lists those that it has, and qhist those that have ended",
           jobs->config->server_name, id);
    return NULL;
}

char *job_id(const struct jobs *jobs, const struct job *job)
{
    return job_id_format(job->key, job_is_array(job) || job_is_bundle(job),
                         jobs->config->server_name);
}

const struct queue *job_queue(const struct jobs *jobs, const struct job *job)
{
    return config_find_queue(jobs->config, job->party->queue, NULL);
}
