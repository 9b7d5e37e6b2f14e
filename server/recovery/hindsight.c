#include "server/recovery/hindsight.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/accounting.h"
#include "lib/wire/details.h"
#include "server/jobs/arrays.h"
#include "server/jobs/runs.h"

#define STATUS_FIELD " Exit_status="
#define ENDED "it ended after the copy from which the store was restored; see the accounting log"
#define DELETED "it was deleted after the copy from which the store was restored"

struct reading {
    struct jobs *jobs;
    struct hindsight *found;
    GHashTable *owed;   /* the keys of the store's accounting records, in a queue for each line */
    GPtrArray *deleted; /* ids. A running job's deletion is followed by its end, which says more */
};

static void free_keys(void *keys)
{
    g_queue_free_full(keys, (GDestroyNotify)g_bytes_unref);
}

static bool note_owed(void *context, enum table table, GBytes *key, GBytes *value, GError **error)
{
    const struct reading *reading = context;
    g_autofree char *line = g_strndup(g_bytes_get_data(value, NULL), g_bytes_get_size(value));
    GQueue *keys = g_hash_table_lookup(reading->owed, line);

    if (!keys)
        g_hash_table_insert(reading->owed, g_steal_pointer(&line), keys = g_queue_new());
    g_queue_push_tail(keys, key_from_number(key_number(key)));
    return true;
}

/* The record of a range of tasks does not say enough, so those are left to be held. */
static struct job *unfinished(struct jobs *jobs, const char *id)
{
    struct job_key key;
    struct job *job = jobs_find(jobs, id, &key, NULL);

    return job && job->state != JOB_COMPLETE && !job_is_array(job)
             ? array_single_out(jobs, job, key)
             : NULL;
}

/* What a user wrote comes before the true field. */
static int64_t status_in(const char *fields)
{
    const char *field = g_strrstr(fields, STATUS_FIELD);

    return field ? g_ascii_strtoll(field + strlen(STATUS_FIELD), NULL, 10) : JOB_EXIT_LOST;
}

static void end_job(struct jobs *jobs, struct job *job, int64_t status)
{
    g_auto(Attrs) result = {0};

    if (job_is_running(job)) {
        attrs_set_number(&result, DETAIL_EXIT_STATUS, status);
        attrs_set(&result, DETAIL_REASON, ENDED);
        /* So that no status is taken for a wish to run again. */
        attrs_set(&job->notes, NOTE_STOP_REASON, ENDED);
        job_end_run(jobs, job, &result);
        return;
    }
    if (job->key.part && !job_outcomes(&job->notes).started)
        array_note_start(jobs, job);
    attrs_set_number(&job->attributes, "exit_status", status);
    attrs_set(&job->notes, NOTE_TASKS_STARTED, "1");
    attrs_set(&job->notes, NOTE_TASKS_SUCCEEDED, status ? NULL : "1");
    job_delete(jobs, job, ENDED, -1);
}

/* TIME;TYPE;ID;FIELDS */
static void take_line(struct reading *reading, const char *line)
{
    GQueue *owed = g_hash_table_lookup(reading->owed, line);
    g_auto(GStrv) parts = g_strsplit(line, ";", 4);
    struct jobs *jobs = reading->jobs;
    struct job_key key;

    if (owed && owed->length)
        batch_delete(jobs->world->batch, TABLE_ACCOUNTING, g_queue_pop_head(owed));
    if (g_strv_length(parts) < 4 || !g_str_has_suffix(line, "\n")
        || !job_id_parse(parts[2], jobs->config->server_name, &key))
        return;
    reading->found->numbers_used = MAX(reading->found->numbers_used, key.number + 1);

    struct job *job = *parts[1] == ACCOUNT_ENDED ? unfinished(jobs, parts[2]) : NULL;

    reading->found->ended += job != NULL;
    if (job)
        end_job(jobs, job, status_in(parts[3]));
    else if ((*parts[1] == ACCOUNT_DELETED || *parts[1] == ACCOUNT_ABORTED)
             && jobs_holding(jobs, key))
        g_ptr_array_add(reading->deleted, g_strdup(parts[2]));
}

static bool read_day(struct reading *reading, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *line = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "re");

    while (file && getline(&line, &size, file) > 0)
        take_line(reading, line);

    bool whole = (file && !ferror(file)) || fail_errno(error, "cannot read %s", path);

    if (file)
        fclose(file);
    reading->found->files++;
    return whole;
}

static void repeat_deletions(const struct reading *reading)
{
    for (guint i = 0; i < reading->deleted->len; i++) {
        struct job *job = unfinished(reading->jobs, reading->deleted->pdata[i]);

        reading->found->ended += job && !job_is_running(job);
        if (job)
            job_delete(reading->jobs, job, DELETED, -1);
    }
}

static void drop_new_accounts(struct batch *batch)
{
    for (guint i = 0; i < batch->writes->len; i++) {
        struct write *write = &g_array_index(batch->writes, struct write, i);

        /* Their keys are new, so this deletes nothing. */
        if (write->table == TABLE_ACCOUNTING)
            write->kind = WRITE_DELETE;
    }
}

bool hindsight_apply(struct server *server, struct store *store, const char *folder,
                     struct hindsight *found, GError **error)
{
    g_autoptr(GHashTable) owed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_keys);
    g_autoptr(GPtrArray) deleted = g_ptr_array_new_with_free_func(g_free);
    struct reading reading = {&server->jobs, found, owed, deleted};
    g_auto(Fd) days = open_folder_at(AT_FDCWD, folder);

    if (days < 0)
        return errno == ENOENT || fail_errno(error, "cannot read %s", folder);

    g_auto(GStrv) names = list_folder(days);

    if (!store_load(store, TABLE_ACCOUNTING, note_owed, &reading, error))
        return false;
    for (char **name = names; name && *name; name++)
        if (parse_integer(*name, 10000101, 99991231, &(int64_t){0})
            && !read_day(&reading, folder, *name, error))
            return false;
    repeat_deletions(&reading);
    drop_new_accounts(server->world.batch);
    return true;
}
