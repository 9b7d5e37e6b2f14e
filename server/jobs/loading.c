#include "server/jobs/loading.h"

#include "lib/base/error.h"
#include "server/jobs/gang.h"
#include "server/jobs/states.h"
#include "server/nodes/shares.h"

static bool fits_its_array(const struct jobs *jobs, struct job_key key, const struct record *stored,
                           enum job_state state)
{
    const struct job *array = jobs_by_key(jobs, (struct job_key){key.number});
    g_autoptr(GArray) indices = indices_parse(attrs_get(&stored->notes, NOTE_INDICES) ?: "", NULL);

    if (!key.part)
        return state == JOB_COMPLETE
            || (state == JOB_ARRAY) == (attrs_get(&stored->notes, NOTE_TASKS) != NULL);
    return (key.part < FIRST_BUNDLE || indices)
        && (state == JOB_COMPLETE || (array && job_is_array(array)));
}

static bool is_whole(const struct jobs *jobs, const struct record *stored, enum job_state state,
                     const struct need *need)
{
    const char *queue = attrs_get(&stored->attributes, "queue");

    return state < JOB_STATE_COUNT && queue && attrs_get(&stored->attributes, "euser")
        && attrs_get(&stored->attributes, "egroup") && attrs_get(&stored->notes, NOTE_SCRIPT)
        && attrs_get(&stored->notes, NOTE_ENVIRONMENT)
        && (state == JOB_COMPLETE || state == JOB_ARRAY
            || (need && config_find_queue(jobs->config, queue, NULL)))
        && (stored->parts.parts_len > 0) == state_is_on_nodes(state);
}

static struct job *load_job(struct jobs *jobs, struct job_key key, struct record *stored,
                            GError **error)
{
    enum job_state state = job_state_named(attrs_get(&stored->attributes, "job_state"));
    g_autoptr(Need) need = state == JOB_COMPLETE ? NULL : jobs_need(jobs, &stored->attributes);

    if (!is_whole(jobs, stored, state, need) || !fits_its_array(jobs, key, stored, state)) {
        fail(error, PBSE_SYSTEM, "the record of job %" G_GUINT64_FORMAT " is not whole",
             key.number);
        return NULL;
    }

    struct job *job = jobs_add(jobs, key, &stored->attributes, &stored->notes);

    job->state = state;
    if (job_is_running(job))
        job_prepare_run(job);
    for (u_int i = 0; i < stored->parts.parts_len; i++) {
        struct share *share = share_load(jobs->nodes, key, &stored->parts.parts_val[i], error);

        if (!share)
            return NULL;
        g_ptr_array_add(job->shares, share);
    }
    if (job_is_running(job) && job_share(job, 0)->time_shared && !gang_join(jobs, job, error))
        return NULL;
    job_reenter_state(jobs, job);
    return job;
}

/* Any name that is not listed here makes a difference. */
static bool bears_on_waiting(const char *name)
{
    static const char *const own[] = {"Job_Name",      "Job_Owner",   "Output_Path", "Error_Path",
                                      "init_work_dir", "submit_args", "submit_host"};

    if (strchr("ceqm", *name) && *name && strcmp(name + 1, "time") == 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (*name == *own[i] && strcmp(name, own[i]) == 0)
            return false;
    return true;
}

static bool has_plain_notes(const struct attrs *notes)
{
    int blobs = 0;

    ATTRS_FOREACH (each, notes) {
        if (strcmp(each.name, NOTE_SCRIPT) == 0 || strcmp(each.name, NOTE_ENVIRONMENT) == 0)
            blobs |= *each.name == *NOTE_SCRIPT ? 1 : 2;
        else if (strcmp(each.name, NOTE_ENVIRONMENT_SIZE) != 0
                 && strcmp(each.name, NOTE_DEFAULTED) != 0 && strcmp(each.name, NOTE_EVENTS) != 0)
            return false;
    }
    return blobs == 3;
}

static void free_traits(void *traits)
{
    attrs_clear(traits);
    g_free(traits);
}

/* Most of a long queue differs from some earlier job only in its name, its paths and its times.
 * Such a job goes where its twin went, and nothing is worked out again. */
bool jobs_load(struct jobs *jobs, struct job_key key, struct record *stored, GError **error)
{
    if (key.part || stored->parts.parts_len || !has_plain_notes(&stored->notes))
        return load_job(jobs, key, stored, error) != NULL;
    jobs->twins = jobs->twins ?: g_hash_table_new_full(attrs_hash, attrs_equal, free_traits, NULL);

    g_auto(Attrs) traits = attrs_select(&stored->attributes, bears_on_waiting);
    const struct job *twin = g_hash_table_lookup(jobs->twins, &traits);

    if (twin) {
        job_queue_beside(jobs, jobs_add_plain(jobs, key, twin->party, stored), twin);
        return true;
    }

    struct job *job = load_job(jobs, key, stored, error);

    if (job && job_only_queues(jobs, job)) {
        struct attrs kept = attrs_copy(&traits);

        g_hash_table_insert(jobs->twins, g_memdup2(&kept, sizeof kept), job);
    }
    return job != NULL;
}

void jobs_end_loading(struct jobs *jobs)
{
    g_clear_pointer(&jobs->twins, g_hash_table_unref);
}
