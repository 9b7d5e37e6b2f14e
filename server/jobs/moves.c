#include "server/jobs/moves.h"

#include "lib/base/error.h"
#include "server/jobs/routing.h"
#include "server/jobs/states.h"

static bool prepare(struct jobs *jobs, struct entrant *entrant, const struct asker *asker,
                    const struct queue *queue, GError **error)
{
    return entrant_enter(jobs, entrant, queue, asker,
                         asker->role >= ROLE_MANAGER ? ENTRY_FORCED : ENTRY_DIRECT, error)
        && routing_forward(jobs, entrant, asker, error);
}

bool job_move_to(struct jobs *jobs, struct job *job, const struct asker *asker,
                 const struct queue *queue, GError **error)
{
    if (!job_allows(job, EVENT_MOVE, "moved", error))
        return false;
    if (queue == job_queue(jobs, job))
        return true;

    g_auto(Entrant) entrant = entrant_of(job);

    if (!prepare(jobs, &entrant, asker, queue, error))
        return false;
    job_move(jobs, job, &entrant);
    return true;
}

static bool may_swap(const struct jobs *jobs, const struct job *job, GPtrArray *family,
                     GError **error)
{
    if (job->key.part)
        return refuse(error, PBSE_IVALREQ,
                      "An array's tasks keep their order. Name the whole array");
    EACH_PART (record, jobs, job->key.number, 0) {
        if ((record == job || record->state != JOB_COMPLETE)
            && !job_allows(record, EVENT_MOVE, "reordered", error))
            return false;
        g_ptr_array_add(family, record);
    }
    return true;
}

static void clear_entrant(void *entrant)
{
    entrant_clear(entrant);
}

/* An entrant for each record. Where the queue stays, it is the record as it is. As many leave each
 * queue as come, so they count for nothing against its limits. */
static bool prepare_family(struct jobs *jobs, const GPtrArray *family, const struct queue *queue,
                           const struct asker *asker, GArray *entrants, GError **error)
{
    for (guint i = 0; i < family->len; i++) {
        const struct job *record = family->pdata[i];
        struct entrant entrant = entrant_of(record);

        entrant.count = MAX(entrant.count - 1, 0);
        g_array_append_val(entrants, entrant);
        if (record->state != JOB_COMPLETE && queue && queue != job_queue(jobs, record)
            && !prepare(jobs, &g_array_index(entrants, struct entrant, entrants->len - 1), asker,
                        queue, error))
            return false;
    }
    return true;
}

bool jobs_swap(struct jobs *jobs, struct job *job, struct job *other, const struct asker *asker,
               GError **error)
{
    g_autoptr(GPtrArray) family = g_ptr_array_new();
    g_autoptr(GPtrArray) other_family = g_ptr_array_new();
    g_autoptr(GArray) entrants = g_array_new(FALSE, FALSE, sizeof(struct entrant));

    g_array_set_clear_func(entrants, clear_entrant);
    if (job == other)
        return refuse(error, PBSE_IVALREQ, "Those are the same job");
    if (!may_swap(jobs, job, family, error) || !may_swap(jobs, other, other_family, error)
        || !prepare_family(jobs, family, job_queue(jobs, other), asker, entrants, error)
        || !prepare_family(jobs, other_family, job_queue(jobs, job), asker, entrants, error))
        return false;
    jobs_swap_places(jobs, family, other_family);
    g_ptr_array_extend(family, other_family, NULL, NULL);
    for (guint i = 0; i < family->len; i++) {
        struct job *record = family->pdata[i];
        struct entrant *entrant = &g_array_index(entrants, struct entrant, i);

        attrs_set(&entrant->notes, NOTE_RANK, attrs_get(&record->notes, NOTE_RANK));
        if (record->state == JOB_COMPLETE)
            continue;
        if (g_strcmp0(record->party->queue, attrs_get(&entrant->attributes, "queue")) == 0)
            job_transition(jobs, record, EVENT_CHANGE);
        else
            job_move(jobs, record, entrant);
    }
    return true;
}
