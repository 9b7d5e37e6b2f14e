#include "server/jobs/states.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/arrays.h"
#include "server/jobs/depends.h"
#include "server/jobs/external.h"
#include "server/jobs/gang.h"
#include "server/jobs/leases.h"
#include "server/jobs/notices.h"
#include "server/jobs/pe_use.h"
#include "server/jobs/plan.h"
#include "server/jobs/ranking.h"
#include "server/jobs/reports.h"
#include "server/jobs/routing.h"
#include "server/jobs/runs.h"
#include "server/jobs/sharing.h"
#include "server/nodes/shares.h"

#define IN(state) (1U << (state))
#define PENDING (IN(JOB_QUEUED) | IN(JOB_HELD) | IN(JOB_WAITING))
#define UNDER_WAY (IN(JOB_RUNNING) | IN(JOB_SUSPENDED))
#define ON_NODES (UNDER_WAY | IN(JOB_EXITING))
/* Not a state: whichever of H, W and Q the job's holds and start time call for. */
#define AS_IT_WAITS JOB_STATE_COUNT
#define SUBSTATE_DEPENDING 22
/* An exiting job waits this long for a sister that is down, as for a restart of its mom. */
#define SISTER_PATIENCE_MS 10000

static const struct transition {
    enum job_event event;
    unsigned from;
    enum job_state to;
} transitions[] = {
    {EVENT_SUBMIT, IN(JOB_NOWHERE), AS_IT_WAITS},
    {EVENT_OPEN_ARRAY, IN(JOB_NOWHERE), JOB_ARRAY},
    {EVENT_CLOSE_ARRAY, IN(JOB_ARRAY), JOB_COMPLETE},
    {EVENT_SPLIT_OFF, IN(JOB_NOWHERE), AS_IT_WAITS},
    {EVENT_DISSOLVE, PENDING, JOB_NOWHERE},
    {EVENT_MOVE, PENDING, AS_IT_WAITS},
    {EVENT_MOVE, IN(JOB_ARRAY), JOB_ARRAY},
    {EVENT_CHANGE, PENDING, AS_IT_WAITS},
    {EVENT_CHANGE, IN(JOB_ARRAY), JOB_ARRAY},
    {EVENT_CHANGE, IN(JOB_RUNNING), JOB_RUNNING},
    {EVENT_CHANGE, IN(JOB_SUSPENDED), JOB_SUSPENDED},
    {EVENT_CHANGE, IN(JOB_EXITING), JOB_EXITING},
    {EVENT_START, IN(JOB_QUEUED) | IN(JOB_WAITING), JOB_RUNNING},
    {EVENT_SUSPEND, IN(JOB_RUNNING), JOB_SUSPENDED},
    {EVENT_RESUME, IN(JOB_SUSPENDED), JOB_RUNNING},
    {EVENT_EXIT, UNDER_WAY, JOB_EXITING},
    {EVENT_END, ON_NODES, JOB_COMPLETE},
    {EVENT_REQUEUE, ON_NODES, AS_IT_WAITS},
    {EVENT_CANCEL, PENDING, JOB_COMPLETE},
    {EVENT_FORGET, IN(JOB_COMPLETE), JOB_NOWHERE},
};

static const struct {
    const char *letter;
    const char *name;
    int substate;
} states[JOB_STATE_COUNT] = {
    [JOB_QUEUED] = {"Q", "queued", 10},
    [JOB_HELD] = {"H", "held", 20},
    [JOB_WAITING] = {"W", "waiting for its start time", 30},
    [JOB_RUNNING] = {"R", "running", 42},
    [JOB_SUSPENDED] = {"S", "suspended", 43},
    [JOB_EXITING] = {"E", "exiting", 50},
    [JOB_COMPLETE] = {"C", "completed", 59},
    [JOB_ARRAY] = {"B", "a whole array", 10},
};

static const struct transition *find_transition(const struct job *job, enum job_event event)
{
    for (size_t i = 0; i < G_N_ELEMENTS(transitions); i++)
        if (transitions[i].event == event && transitions[i].from & IN(job->state))
            return &transitions[i];
    return NULL;
}

bool job_allows(const struct job *job, enum job_event event, const char *verb, GError **error)
{
    return find_transition(job, event)
        || refuse(error, PBSE_BADSTATE, "The job is %s, so it cannot be %s",
                  states[job->state].name, verb);
}

int64_t job_not_before(const struct job *job)
{
    return MAX(attrs_get_number(&job->attributes, "Execution_Time", 0),
               attrs_get_number(&job->notes, NOTE_RETRY_AT, 0));
}

const char *job_state_letter(const struct job *job)
{
    return states[job->state].letter;
}

int job_substate(const struct job *job)
{
    return job->parents ? SUBSTATE_DEPENDING : states[job->state].substate;
}

static enum job_state waiting_state(const struct jobs *jobs, const struct job *job)
{
    if (!text_equal(attrs_get(&job->attributes, "Hold_Types") ?: "n", "n"))
        return JOB_HELD;
    return job_not_before(job) > world_seconds(jobs->world) ? JOB_WAITING : JOB_QUEUED;
}

static void count(const struct jobs *jobs, const struct job *job, int64_t sign)
{
    struct amounts assigned = {0};
    int64_t nodect = 0;

    if (job_is_running(job)) {
        for (guint i = 0; i < job->shares->len; i++)
            amounts_add(&assigned, &((const struct share *)job->shares->pdata[i])->amounts, 1);
        nodect = attrs_get_number(&job->attributes, "Resource_List.nodect",
                                  !resource_asked(&job->attributes, "procs")
                                      && !resource_asked(&job->attributes, "slots"));
    }
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        struct tally *tally = job->party->tallies[scope];

        tally->jobs[job->state] += sign * job->weight;
        tally->nodect += sign * nodect;
        if (job->need)
            load_add(&tally->asked, &job->need->load, sign * job->weight);
        if (job->shares)
            amounts_add(&tally->assigned, &assigned, sign);
    }
    if (job->key.part && job->state != JOB_COMPLETE)
        job_array(jobs, job)->tasks->jobs[job->state] += sign * job->weight;
}

static void leave_state(struct jobs *jobs, struct job *job)
{
    if (job->state != JOB_NOWHERE)
        count(jobs, job, -1);
    if (job_is_pending(job))
        plan_drop_claim(jobs, job);
    if (job->waiter.cohort)
        waitlist_remove(job->list, &job->waiter);
    if (job_is_pending(job) && job->consumer) {
        sharing_note_waiters(job);
        sharing_count_kind(job, -1);
        job->consumer = NULL;
    }
    depends_unwatch(jobs, job);
    pe_use_leave(job);
    alarm_cancel(&job->alarm);
}

/* All that decides where a job may go, but for its need and whose it is. */
static char *traits_of(const struct job *job)
{
    const struct principal *qos = job->party->principals[PRINCIPAL_QOS];

    return g_strjoin("\n", job->party->queue, qos ? qos->name : "", job->consumer ? "head" : "",
                     attrs_get(&job->notes, NOTE_AVOID) ?: "",
                     resource_asked(&job->need->words, "pe") ?: "",
                     resource_asked(&job->need->words, "pe_slots") ?: "",
                     resource_asked(&job->need->words, "advres"), NULL);
}

static void take_turn(struct job *job, struct waitlist *list)
{
    job->waiter.since = job_queued_since(job);
    job->waiter.rank = job->place.number;
    job->waiter.index =
        job_is_bundle(job) ? indices_next(job->indices, NO_INDEX) : job_key_index(job->key);
    job->list = list;
}

/* An array has a cohort of its own, because its limit may hold it up alone. */
static void join_waitlist(struct jobs *jobs, struct job *job, struct waitlist *list)
{
    g_autofree char *traits = list == jobs->unrouted ? routing_traits(job) : traits_of(job);

    take_turn(job, list);
    waitlist_add(list, &job->waiter,
                 (struct owner){job->party, job->key.part ? job->key.number + 1 : 0}, traits,
                 job->need);
    if (job->consumer)
        sharing_note_waiters(job);
}

void job_change_waitlist(struct jobs *jobs, struct job *job, struct waitlist *list)
{
    plan_drop_claim(jobs, job);
    waitlist_remove(job->list, &job->waiter);
    join_waitlist(jobs, job, list);
}

static void await_start(struct jobs *jobs, struct job *job)
{
    bool to_be_routed = queue_is_routing(job_queue(jobs, job));

    job->need = jobs_need(jobs, &job->attributes);
    job->consumer = job->state == JOB_QUEUED ? sharing_consumer_for(jobs, job) : NULL;
    if (to_be_routed)
        join_waitlist(jobs, job, jobs->unrouted);
    else if (job->state == JOB_QUEUED)
        join_waitlist(jobs, job, job->consumer ? job->consumer->waitlist : jobs->waitlist);
    if (job->consumer)
        sharing_count_kind(job, +1);
    if (job->state == JOB_WAITING)
        alarm_set(jobs->world, &job->alarm, job_not_before(job) * 1000);
    if (job->state == JOB_QUEUED && to_be_routed && routing_deadline(jobs, job))
        alarm_set(jobs->world, &job->alarm, routing_deadline(jobs, job) * 1000);
    depends_watch(jobs, job);
}

static bool has_outstayed_route(const struct jobs *jobs, const struct job *job)
{
    int64_t deadline = job->state == JOB_QUEUED ? routing_deadline(jobs, job) : 0;

    return deadline && deadline <= world_seconds(jobs->world);
}

static void on_alarm(void *context, struct alarm *alarm)
{
    struct jobs *jobs = context;
    struct job *job = G_STRUCT_MEMBER_P(alarm, -G_STRUCT_OFFSET(struct job, alarm));

    if (job->state == JOB_EXITING) {
        alarm_set_after(jobs->world, alarm, SISTER_PATIENCE_MS);
        runs_give_up_on_sisters(jobs, job);
    } else if (has_outstayed_route(jobs, job)) {
        job_abort(jobs, job,
                  "deleted because no destination took it within its queue's route_lifetime");
    } else {
        job_transition(jobs, job, job->state == JOB_COMPLETE ? EVENT_FORGET : EVENT_CHANGE);
    }
}

static void enter_state(struct jobs *jobs, struct job *job)
{
    /* It is let go of last, since the job mostly needs the same again. */
    G_GNUC_UNUSED g_autoptr(Need) before = g_steal_pointer(&job->need);

    jobs->on_state(jobs->context, job);
    job->weight = job_is_bundle(job) ? indices_count(job->indices) : !job_is_array(job);
    job->alarm = (struct alarm){.ring = on_alarm, .context = jobs};
    if (job_is_pending(job))
        await_start(jobs, job);
    count(jobs, job, +1);
    pe_use_enter(jobs, job);
    if (job_is_running(job) && job->run->tenant)
        gang_follow_state(jobs, job);
    if (job_is_running(job))
        plan_follow(jobs, job);
    if (job_is_running(job))
        lease_watch(jobs, job);
    if (job->state == JOB_EXITING && job->shares->len > 1)
        alarm_set_after(jobs->world, &job->alarm, SISTER_PATIENCE_MS);

    if (job->state == JOB_COMPLETE) {
        int64_t kept_s = config_queue_number(jobs->config, job_queue(jobs, job), "keep_completed");

        /* comp_time is rounded down, and a job is kept for no less than was asked. */
        alarm_set(jobs->world, &job->alarm,
                  (attrs_get_number(&job->attributes, "comp_time", 0) + kept_s + (kept_s > 0))
                      * 1000);
        job->stored_size = (uint32_t)job->attributes.size;
        attrs_clear(&job->attributes);
    }
}

static void release_shares(struct jobs *jobs, struct job *job)
{
    plan_forget(jobs, job);
    lease_end(job);
    if (job->run->tenant)
        gang_leave(jobs, job);
    for (guint i = 0; i < job->shares->len; i++)
        share_release(jobs->nodes, job->shares->pdata[i]);
    job_clear_run(job);
}

static void stamp(const struct jobs *jobs, struct job *job)
{
    struct attrs *attributes = &job->attributes;
    int64_t now = world_seconds(jobs->world);

    attrs_set(attributes, "job_state", states[job->state].letter);
    attrs_set_number(attributes, "mtime", now);
    if (job->state == JOB_HELD || job->state == JOB_WAITING)
        attrs_set(attributes, "etime", NULL);
    else if (job->state == JOB_COMPLETE)
        attrs_set_number(attributes, "comp_time", now);
    else if (!attrs_get(attributes, "etime"))
        attrs_set_number(attributes, "etime", now);
}

/* An array counts its tasks' in the same notes. Says whether this is the job's first start. */
static bool note_outcome(struct job *job, enum job_event event)
{
    bool is_first_start = event == EVENT_START && !job_outcomes(&job->notes).started;

    if (is_first_start)
        attrs_set(&job->notes, NOTE_TASKS_STARTED, "1");
    if (event == EVENT_END && attrs_get_number(&job->attributes, "exit_status", -1) == 0)
        attrs_set(&job->notes, NOTE_TASKS_SUCCEEDED, "1");
    if (event == EVENT_END || event == EVENT_CANCEL)
        attrs_set(&job->notes, NOTE_TASKS_ENDED, "1");
    return is_first_start;
}

static void tell_site(struct jobs *jobs, const struct job *job, enum job_event event)
{
    if (event == EVENT_SUBMIT || event == EVENT_OPEN_ARRAY
        || (event == EVENT_MOVE && !job_is_array(job)))
        notice_account(jobs, job, ACCOUNT_QUEUED, NULL);
    if (event == EVENT_START || event == EVENT_END || event == EVENT_REQUEUE)
        notice_account(jobs, job,
                       event == EVENT_START ? ACCOUNT_STARTED
                       : event == EVENT_END ? ACCOUNT_ENDED
                                            : ACCOUNT_RERUN,
                       NULL);
    if (event == EVENT_START)
        notice_start(jobs, job);
    if (event == EVENT_END || event == EVENT_CLOSE_ARRAY)
        notice_end(jobs, job);
}

static void tell_other_jobs(struct jobs *jobs, const struct job *job, enum job_event event,
                            bool is_first_start)
{
    if (is_first_start || job->state == JOB_COMPLETE || job_is_array(job))
        depends_note_news(jobs, job);
    if (job->state == JOB_COMPLETE || event == EVENT_MOVE || event == EVENT_START)
        waitlist_unblock(jobs->unrouted);
    if (job->key.part && is_first_start)
        array_note_start(jobs, job);
    if (job->key.part && job->state == JOB_COMPLETE)
        array_note_end(jobs, job, attrs_get(&job->attributes, "comment"));
    if (job->key.part && event == EVENT_MOVE)
        array_follow(jobs, job);
}

static void count_event(struct job_counts *counts, enum job_event event)
{
    counts->submitted += event == EVENT_SUBMIT || event == EVENT_OPEN_ARRAY;
    counts->started += event == EVENT_START;
    counts->ended += event == EVENT_END;
    counts->requeued += event == EVENT_REQUEUE;
    counts->cancelled += event == EVENT_CANCEL;
}

void job_transition(struct jobs *jobs, struct job *job, enum job_event event)
{
    const struct transition *transition = find_transition(job, event);
    enum job_state before = job->state;

    g_assert(transition);
    count_event(&jobs->world->job_counts, event);
    if (event == EVENT_FORGET && job_is_array(job))
        array_forget_members(jobs, job);
    leave_state(jobs, job);
    job->state = transition->to == AS_IT_WAITS ? waiting_state(jobs, job) : transition->to;
    if (job->state == JOB_NOWHERE) {
        (event == EVENT_FORGET ? jobs_archive : jobs_erase)(jobs, job);
        return;
    }
    if (event == EVENT_MOVE || event == EVENT_CHANGE)
        job->party = jobs_party_of(jobs, &job->attributes);
    if (job->shares && !job_is_running(job))
        release_shares(jobs, job);
    stamp(jobs, job);

    bool is_first_start = note_outcome(job, event);

    job_store(jobs, job);
    tell_site(jobs, job, event);
    external_note_event(jobs, job, before, event);
    tell_other_jobs(jobs, job, event, is_first_start);
    enter_state(jobs, job);
    if (!job_is_running(job)) {
        attrs_trim(&job->attributes);
        attrs_trim(&job->notes);
    }
}

enum job_state job_state_named(const char *letter)
{
    enum job_state state = 0;

    while (state < JOB_STATE_COUNT && !text_equal(states[state].letter, letter))
        state++;
    return state;
}

void job_reenter_state(struct jobs *jobs, struct job *job)
{
    enter_state(jobs, job);
}

bool job_only_queues(const struct jobs *jobs, const struct job *job)
{
    return job->state == JOB_QUEUED && job->list == jobs->waitlist && !job->key.part
        && !job->parents && !job->pe_use && !job->consumer
        && !attrs_is_true(&job->attributes, "interactive");
}

void job_queue_beside(struct jobs *jobs, struct job *job, const struct job *twin)
{
    job->state = twin->state;
    job->weight = twin->weight;
    job->need = need_ref(twin->need);
    take_turn(job, twin->list);
    waitlist_add_beside(job->list, &job->waiter, &twin->waiter);
    count(jobs, job, +1);
}
