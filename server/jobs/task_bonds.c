#include "server/jobs/task_bonds.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/arrays.h"
#include "server/jobs/bonds.h"
#include "server/jobs/states.h"

/* Of all the arrays together. Each task gets a record at once, while other requests wait. */
#define MOST_TASKS 20000

static GStrv parents_of(const struct attrs *job)
{
    return g_strsplit(attrs_get(job, "depend_by_task") ?: "", ",", -1);
}

/* FIRST-LAST, without the step and the limit; empty for a job that is no array. */
static char *span_of(const struct attrs *job)
{
    const char *request = attrs_get(job, "job_array_request") ?: "";

    return g_strndup(request, strcspn(request, ":%"));
}

static GArray *indices_of(const struct job *array)
{
    const char *request = attrs_get(&array->attributes, "job_array_request");
    g_autofree char *range = g_strndup(request, strcspn(request, "%"));

    return indices_parse(range, NULL);
}

/* NULL for one that has ended, since nothing need wait for that. */
static const struct job *unfinished(const struct jobs *jobs, const char *id)
{
    const struct job *job = jobs_find(jobs, id, NULL, NULL);

    return job && job->state != JOB_COMPLETE ? job : NULL;
}

bool task_bonds_check(const struct jobs *jobs, const struct attrs *job, int64_t count,
                      GError **error)
{
    if (!attrs_get(job, "depend_by_task"))
        return true;

    g_auto(GStrv) ids = parents_of(job);
    g_autofree char *span = span_of(job);

    for (char **id = ids; *id; id++) {
        const struct job *parent = unfinished(jobs, *id);
        g_autofree char *other = parent ? span_of(&parent->attributes) : NULL;

        if (!*span || (parent && !(job_is_array(parent) && text_equal(span, other))))
            return refuse(error, PBSE_BADDEPEND,
                          "To wait task by task, this job and job %.100s must be arrays with the "
                          "same first and last index",
                          *id);
        count += parent ? job_outcomes(&parent->notes).all : 0;
    }
    return count <= MOST_TASKS
        || refuse(error, PBSE_BADDEPEND,
                  "Arrays that are tied task by task may have %d tasks together. Wait for the "
                  "whole array instead",
                  MOST_TASKS);
}

static void add_term(const struct jobs *jobs, struct depend *bonds, uint64_t number, int64_t index)
{
    g_autofree char *id = job_id_format(task_key(number, index), false, jobs->config->server_name);

    depend_add(bonds, (struct dependency){MILESTONE_END, .job_id = id});
}

static void make_task_wait(struct jobs *jobs, struct job_key key, const struct depend *bonds)
{
    struct job *task = array_single_out(jobs, jobs_holding(jobs, key), key);
    g_autoptr(Depend) all = depend_of(task);

    for (guint i = 0; i < bonds->terms->len; i++)
        depend_add(all, *depend_term(bonds, i));
    depends_write(&task->attributes, &task->notes, all);
    job_transition(jobs, task, EVENT_CHANGE);
    bonds_tie(jobs, task, bonds);
}

static int64_t next_or_end(const GArray *indices, int64_t index)
{
    int64_t next = indices_next(indices, index);

    return next == NO_INDEX ? INT64_MAX : next;
}

static void tie_to(struct jobs *jobs, const struct job *array, const struct job *parent)
{
    g_autoptr(GArray) own = indices_of(array);
    g_autoptr(GArray) theirs = indices_of(parent);
    int64_t first = indices_next(theirs, NO_INDEX);

    for (int64_t index = NO_INDEX; (index = indices_next(own, index)) != NO_INDEX;) {
        g_autoptr(Depend) bonds = depend_new();

        while (next_or_end(theirs, first) <= index)
            first = indices_next(theirs, first);
        for (int64_t at = first; at < next_or_end(own, index); at = next_or_end(theirs, at))
            add_term(jobs, bonds, parent->key.number, at);
        make_task_wait(jobs, task_key(array->key.number, index), bonds);
    }
}

void task_bonds_tie(struct jobs *jobs, const struct job *array)
{
    g_auto(GStrv) ids = parents_of(&array->attributes);

    for (char **id = ids; *id; id++) {
        const struct job *parent = unfinished(jobs, *id);

        /* A number that was nobody's at the check may since have become the array's own. */
        if (parent && parent->key.number != array->key.number)
            tie_to(jobs, array, parent);
    }
}
