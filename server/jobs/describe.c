#include "server/jobs/describe.h"

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/jobs/arrays.h"
#include "server/jobs/depends.h"
#include "server/jobs/gang.h"
#include "server/jobs/obstacles.h"
#include "server/jobs/orders.h"
#include "server/jobs/plan.h"
#include "server/jobs/ranking.h"
#include "server/jobs/routing.h"
#include "server/jobs/states.h"

static char *why_it_waits(struct jobs *jobs, const struct job *job)
{
    const char *holds = attrs_get(&job->attributes, "Hold_Types");
    const char *holder = attrs_get(&job->notes, NOTE_HELD_BY);

    if (job->state == JOB_QUEUED && job->list == jobs->unrouted)
        return routing_obstacle(jobs, job);
    if (job->parents && text_equal(holds, "s"))
        return g_strdup_printf("waiting for other jobs (depend = %.200s)",
                               attrs_get(&job->attributes, "depend"));
    if (job->state == JOB_QUEUED)
        return g_strdup(job_waiting_reason(jobs, job));
    if (job->state == JOB_HELD && strchr(holds, 'o') && attrs_get(&job->notes, NOTE_HELD_FOR_PE))
        return g_strdup("batch hold: it has no parallel environment (PE), and the server's "
                        "require_pe is set (qalter -l pe=NAME gives it one)");
    if (job->state == JOB_HELD)
        return g_strdup_printf("held %s%s (qrls -h %s releases it)",
                               holder ? "by " : "since it was submitted", holder ?: "", holds);

    g_autofree char *date = format_date(job_not_before(job));

    return g_strdup_printf("waiting until %s", date);
}

static void describe_waiting(struct jobs *jobs, const struct job *job, struct attrs *derived)
{
    g_autofree char *reason = why_it_waits(jobs, job);
    g_autofree char *setback = text_printable(attrs_get(&job->notes, NOTE_SETBACK) ?: "");

    attrs_setf(derived, "comment", "Not Running: %s%s%s", reason,
               *setback ? ". It was requeued: " : "", setback);
}

/* The first that is not ready, or for an exiting job has not ended. */
static const struct node *awaited_sister(const struct job *job)
{
    for (guint i = 1; i < job->shares->len; i++)
        if (job->state == JOB_EXITING ? !job_share(job, i)->ended : !job_share(job, i)->ready)
            return job_share(job, i)->node;
    return NULL;
}

static void describe_running(const struct jobs *jobs, const struct job *job, struct attrs *derived)
{
    int64_t elapsed = job_seconds_run(jobs, job);
    int64_t limit = job_walltime_s(&job->attributes);
    const char *stop_reason = attrs_get(&job->notes, NOTE_STOP_REASON);
    const struct node *node = job_first_node(job);

    if (job->state != JOB_EXITING)
        attrs_take(derived, "resources_used.walltime", format_duration(elapsed));
    if (limit)
        attrs_set_number(derived, "Walltime.Remaining", limit - elapsed);
    if (job->run->tenant)
        gang_describe(job, derived);
    if (!node->peer)
        attrs_setf(derived, "comment", "Node %s is down; the job %s when it is back", node->name,
                   stop_reason ? "will be killed" : "will be accounted for");
    else if (stop_reason)
        attrs_setf(derived, "comment", "Being killed: %s", stop_reason);
    else if (attrs_get(&job->notes, NOTE_PREEMPTED_BY))
        attrs_setf(derived, "comment", "Preempted by job %s; it goes on when its CPUs are free",
                   attrs_get(&job->notes, NOTE_PREEMPTED_BY));
    else if (job->state == JOB_RUNNING && !job_share(job, 0)->ready && awaited_sister(job))
        attrs_setf(derived, "comment", "Starting: waiting for node %s", awaited_sister(job)->name);
    else if (job->state == JOB_EXITING && awaited_sister(job))
        attrs_setf(derived, "comment", "Ending: waiting for node %s", awaited_sister(job)->name);
}

/* As in TORQUE, the tasks that an array's limit keeps waiting are shown as held. */
const char *job_shown_state(const struct jobs *jobs, const struct job *job)
{
    if (job->state == JOB_ARRAY)
        return array_state(job);
    return job->state == JOB_QUEUED && job->key.part && array_limit_reached(jobs, job)
             ? "H"
             : job_state_letter(job);
}

static void describe_array(struct jobs *jobs, const struct job *array, bool with_comment,
                           struct attrs *derived)
{
    const struct job *bundle = array_spokesman(jobs, array);
    struct outcome_count outcomes = job_outcomes(&array->notes);

    attrs_take(derived, "array_state_count", array_state_count(array->tasks, &array->notes));
    attrs_set_number(derived, "array_failed_count", outcomes.ended - outcomes.succeeded);
    if (!bundle || tally_running(array->tasks))
        return;
    attrs_set(derived, "Hold_Types", attrs_get(&bundle->attributes, "Hold_Types") ?: "n");
    attrs_set(derived, "depend", attrs_get(&bundle->attributes, "depend"));
    if (with_comment && !attrs_get(&array->attributes, "comment"))
        describe_waiting(jobs, bundle, derived);
}

void job_describe(struct jobs *jobs, const struct job *job, bool with_comment,
                  struct attrs *derived)
{
    attrs_append(derived, "server", jobs->config->server_name);
    attrs_append(derived, "job_state", job_shown_state(jobs, job));
    attrs_set_number(derived, "substate", job_substate(job));
    attrs_set_number(derived, "queue_rank", (int64_t)job->place.number);
    attrs_set(derived, "events", attrs_get(&job->notes, NOTE_EVENTS));
    if (job_is_array(job))
        describe_array(jobs, job, with_comment, derived);
    else if (job_is_running(job))
        describe_running(jobs, job, derived);
    else if (with_comment && job->state != JOB_COMPLETE && !attrs_get(&job->attributes, "comment"))
        describe_waiting(jobs, job, derived);
    depends_describe(jobs, job, derived);
}

static const char *eligibility_of(struct jobs *jobs, const struct job *job)
{
    if (job->state == JOB_HELD)
        return "held";
    if (job->state == JOB_QUEUED && job->list != jobs->unrouted)
        return job_eligibility(jobs, job);
    return attrs_get_number(&job->notes, NOTE_RETRY_AT, 0) > world_seconds(jobs->world) ? "deferred"
                                                                                        : "waiting";
}

static char *remedy_for(struct jobs *jobs, const struct job *job)
{
    if (job->state == JOB_QUEUED && job->list != jobs->unrouted)
        return job_waiting_remedy(jobs, job);
    if (job->state == JOB_QUEUED)
        return g_strdup("Its routing queue is started, and a destination has room");
    if (job->parents)
        return g_strdup(
            "The jobs that it depends on get that far, or qalter -W depend= changes them");
    if (job->state == JOB_HELD)
        return g_strdup_printf("It is released, with qrls -h %s",
                               attrs_get(&job->attributes, "Hold_Types"));
    return g_strdup_printf("That time comes, or %s",
                           text_equal(eligibility_of(jobs, job), "deferred")
                               ? "releasehold ends the wait"
                               : "qalter -a changes it");
}

void job_describe_plan(struct jobs *jobs, const struct job *job, unsigned aspects,
                       struct attrs *derived)
{
    job = job_is_array(job) ? array_spokesman(jobs, job) ?: job : job;
    if (job->state == JOB_COMPLETE)
        return;
    if (aspects & ASPECT_PRIORITY)
        ranking_describe(jobs, job, derived);
    if (aspects & ASPECT_CLAIM)
        plan_describe(jobs, job, derived);
    if (!job_is_pending(job))
        return;
    if (aspects & ASPECT_REASON) {
        attrs_set(derived, "eligibility", eligibility_of(jobs, job));
        attrs_take(derived, "wait_reason", why_it_waits(jobs, job));
    }
    if (aspects & ASPECT_REMEDY)
        attrs_take(derived, "wait_remedy", remedy_for(jobs, job));
}

void job_describe_past(const char *server_name, const struct attrs *notes, struct attrs *derived)
{
    attrs_append(derived, "server", server_name);
    attrs_set(derived, "events", attrs_get(notes, NOTE_EVENTS));
    if (attrs_get(notes, NOTE_TASKS))
        attrs_take(derived, "array_state_count", array_state_count(&(struct tally){0}, notes));
}

char *job_listed_id(const char *server_name, struct job_key key, const struct attrs *notes)
{
    if (key.part < FIRST_BUNDLE)
        return job_id_format(key, attrs_get(notes, NOTE_TASKS), server_name);
    return g_strdup_printf("%" G_GUINT64_FORMAT "[%.200s].%s", key.number,
                           attrs_get(notes, NOTE_INDICES) ?: "", server_name);
}
