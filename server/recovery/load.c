#include "server/recovery/load.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/loading.h"

static const char *const blob_notes[] = {NOTE_SCRIPT, NOTE_ENVIRONMENT};

/* Sums over the names of blobs show that jobs, counts and blobs agree, with no look-up for each
 * job. */
struct audit {
    const struct server *server;
    uint64_t named_by_jobs;
    uint64_t counted;      /* each name as often as its count says */
    uint64_t with_a_count; /* each name once */
    uint64_t present;
    uint64_t numbers_used; /* one more than the highest */
    const struct job *misfit;
    bool is_thorough;
    /* Only if the sums differ. */
    GHashTable *uses_left; /* by the name of each blob that is present */
    const struct job *lacking;
};

/* A name is a hash already, so its start will do. */
static uint64_t weight_of(const char *name, size_t size)
{
    uint64_t weight = 1;

    memcpy(&weight, name, MIN(size, sizeof weight));
    return weight;
}

static char *text_of(GBytes *bytes)
{
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static bool counts_too_few_tasks(const struct job *array)
{
    struct outcome_count count = job_outcomes(&array->notes);

    for (enum job_state state = 0; state < JOB_STATE_COUNT; state++)
        count.ended += array->tasks->jobs[state];
    return count.ended > count.all;
}

static gboolean audit_job(void *place, void *data, void *context)
{
    const struct job *job = data;
    struct audit *audit = context;

    if (job_is_array(job) ? job->key.part || counts_too_few_tasks(job) : job->state == JOB_ARRAY)
        audit->misfit = job;
    audit->numbers_used = MAX(audit->numbers_used, job->key.number + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(blob_notes); i++) {
        const char *name = attrs_get(&job->notes, blob_notes[i]);

        audit->named_by_jobs += weight_of(name, strnlen(name, sizeof(uint64_t)));
    }
    return FALSE;
}

static bool is_named_for_its_hash(GBytes *key, GBytes *value)
{
    struct batch *batch = batch_new();
    g_autofree char *due = batch_use_blob(batch, g_bytes_ref(value));
    g_autofree char *name = text_of(key);

    batch_free(batch);
    return text_equal(name, due);
}

static bool audit_blob(void *context, enum table table, GBytes *key, GBytes *value, GError **error)
{
    struct audit *audit = context;
    uint64_t weight = weight_of(g_bytes_get_data(key, NULL), g_bytes_get_size(key));

    if (table == TABLE_BLOB_USES) {
        audit->with_a_count += weight;
        audit->counted += weight * key_number(value);
        return true;
    }
    audit->present += weight;
    return !audit->is_thorough || is_named_for_its_hash(key, value)
        || fail(error, PBSE_SYSTEM, "a script or an environment does not match its hash");
}

static bool audit_history(void *context, enum table table, GBytes *key, GBytes *value,
                          GError **error)
{
    struct audit *audit = context;
    g_auto(record) stored = {0};

    audit->numbers_used = MAX(audit->numbers_used, key_job(key).number + 1);
    return codec_decode(value, CODEC(record), &stored)
        || fail(error, PBSE_SYSTEM, "a record cannot be decoded");
}

static bool list_blob(void *context, enum table table, GBytes *key, GBytes *value, GError **error)
{
    const struct audit *audit = context;
    g_autofree char *name = text_of(key);
    uint64_t *left = g_hash_table_lookup(audit->uses_left, name);

    if (table == TABLE_BLOBS)
        g_hash_table_insert(audit->uses_left, g_steal_pointer(&name), g_new0(uint64_t, 1));
    else if (left)
        *left = key_number(value);
    else
        return fail(error, PBSE_SYSTEM, "a script or an environment that is in use is missing");
    return true;
}

static gboolean find_lacking(void *place, void *data, void *context)
{
    const struct job *job = data;
    struct audit *audit = context;

    for (size_t i = 0; i < G_N_ELEMENTS(blob_notes); i++) {
        uint64_t *left =
            g_hash_table_lookup(audit->uses_left, attrs_get(&job->notes, blob_notes[i]));

        if (!left || !*left)
            audit->lacking = job;
        else
            --*left;
    }
    return audit->lacking != NULL;
}

/* A blob that is kept for too long does no harm. */
static bool jobs_have_their_blobs(struct store *store, struct audit *audit, GError **error)
{
    if (audit->named_by_jobs == audit->counted && audit->with_a_count == audit->present)
        return true;

    g_autoptr(GHashTable) uses_left =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    audit->uses_left = uses_left;
    if (!store_load(store, TABLE_BLOBS, list_blob, audit, error)
        || !store_load(store, TABLE_BLOB_USES, list_blob, audit, error))
        return false;
    g_tree_foreach(audit->server->jobs.in_order, find_lacking, audit);
    return !audit->lacking
        || store_refuse(store, error,
                        "the script or the environment of job %" PRIu64 " is not kept for it",
                        audit->lacking->key.number);
}

static bool records_agree(struct store *store, struct audit *audit, GError **error)
{
    const struct config *config = &audit->server->config;

    g_tree_foreach(audit->server->jobs.in_order, audit_job, audit);
    if (audit->misfit)
        return store_refuse(store, error, "array %" PRIu64 " does not agree with its tasks",
                            audit->misfit->key.number);
    if (!store_load(store, TABLE_BLOBS, audit_blob, audit, error)
        || !store_load(store, TABLE_BLOB_USES, audit_blob, audit, error)
        || (audit->is_thorough && !store_load(store, TABLE_HISTORY, audit_history, audit, error)))
        return false;
    if (audit->numbers_used > config->next_job_number)
        return store_refuse(store, error, "it has job %" PRIu64 ", but its next number is %" PRIu64,
                            audit->numbers_used - 1, config->next_job_number);
    return jobs_have_their_blobs(store, audit, error);
}

struct server *load_checked(struct store *store, enum scrutiny scrutiny, GError **error)
{
    g_autoptr(Server) server = server_new(store_incarnation(store), g_get_real_time() / 1000);
    struct audit audit = {server, .is_thorough = scrutiny == SCRUTINY_THOROUGH};

    for (enum table table = FIRST_LOADED_TABLE; table <= LAST_LOADED_TABLE; table++)
        if (!store_load(store, table, server_load, server, error)
            || !(server->config.server_name || store_refuse(store, error, "it has no settings")))
            return NULL;
    jobs_end_loading(&server->jobs);
    return records_agree(store, &audit, error) && store_verify(store, error)
             ? g_steal_pointer(&server)
             : NULL;
}
