#include "server/jobs/gang.h"

#include "lib/base/error.h"
#include "server/jobs/orders.h"
#include "server/jobs/plan.h"
#include "server/nodes/room.h"
#include "server/sched/rotation.h"

/* For new turns to be committed and to reach the nodes. Those that come later apply at once. */
#define LEAD_MS 20
/* How long rivals wait for a job's answers, and for how long those count. */
#define PATIENCE_MS 1000
#define ANSWERS_LAST_MS 3000
/* A large circle takes milliseconds to plan, and must not take up the loop. */
#define TENANTS_PLANNED_PER_MS 100

static int64_t now_us(const struct jobs *jobs)
{
    return world_steady_ms(jobs->world) * 1000;
}

static void on_patience_over(void *context, struct alarm *alarm)
{
    const struct jobs *jobs = context;
    const struct run *run = G_STRUCT_MEMBER_P(alarm, -G_STRUCT_OFFSET(struct run, patience));

    g_hash_table_add(jobs->nodes->matrix->unplanned, run->tenant);
}

bool gang_join(struct jobs *jobs, struct job *job, GError **error)
{
    struct matrix *matrix = jobs->nodes->matrix;
    int64_t row = attrs_get_number(&job->notes, NOTE_GANG_ROW, -1);

    if (row < 0 || row >= MOST_ROWS)
        return fail(error, PBSE_SYSTEM, "job %" G_GUINT64_FORMAT " is in no row of the gang matrix",
                    job->key.number);

    struct tenant *tenant = matrix_add_tenant(matrix, job->key, (guint)row);

    for (guint i = 0; i < job->shares->len; i++) {
        g_autoptr(GArray) cpus = share_cpus_kept(job_share(job, i));

        tenant_add_seat(matrix, tenant, job_share(job, i)->node->site, cpus);
    }
    /* One that starts with no rival needs nobody's answer. */
    if (!job_is_running(job) && !tenant_rival_rows(tenant, true)) {
        struct turns always = turns_always();

        always.from_us = now_us(jobs);
        attrs_take(&job->notes, NOTE_TURNS, turns_format(&always));
    }
    tenant->planned = tenant->turns = turns_parse(attrs_get(&job->notes, NOTE_TURNS));
    /* The time of day may have been set back while the server was down. */
    world_catch_up(jobs->world, tenant->turns.from_us / 1000 - LEAD_MS);
    job->run->tenant = tenant;
    job->run->patience = (struct alarm){.ring = on_patience_over, .context = jobs};
    return true;
}

void gang_leave(struct jobs *jobs, struct job *job)
{
    static const char *const notes[] = {NOTE_GANG_ROW, NOTE_TURNS, NOTE_TIME_RUN, NOTE_TIME_RUN_AT};

    alarm_cancel(&job->run->patience);
    matrix_remove_tenant(jobs->nodes->matrix, g_steal_pointer(&job->run->tenant));
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        attrs_set(&job->notes, notes[i], NULL);
}

void gang_follow_state(struct jobs *jobs, struct job *job)
{
    tenant_set_active(jobs->nodes->matrix, job->run->tenant, job->state == JOB_RUNNING);
}

int64_t gang_time_run_by_us(const struct job *job, int64_t until_us)
{
    const struct turns *turns = &job->run->tenant->turns;
    int64_t since_us = MAX(attrs_get_number(&job->notes, NOTE_TIME_RUN_AT, 0), turns->from_us);

    return attrs_get_number(&job->notes, NOTE_TIME_RUN, 0)
         + (job->state == JOB_RUNNING ? turns_time_us(turns, since_us, until_us) : 0);
}

static void note_time_run(struct job *job, int64_t until_us)
{
    attrs_set_number(&job->notes, NOTE_TIME_RUN, gang_time_run_by_us(job, until_us));
    attrs_set_number(&job->notes, NOTE_TIME_RUN_AT, until_us);
}

void gang_note_time_run(const struct jobs *jobs, struct job *job)
{
    note_time_run(job, now_us(jobs));
}

/* A job runs outside its turns while a mom is dead, and only its keeper has counted that. */
int64_t gang_time_run_ms(const struct jobs *jobs, const struct job *job)
{
    return MAX(gang_time_run_by_us(job, now_us(jobs)) / 1000, job_share(job, 0)->usage.wall_ms);
}

static bool has_node_down(const struct job *job)
{
    for (guint i = 0; i < job->shares->len; i++)
        if (!job_share(job, i)->ended && !job_share(job, i)->node->peer)
            return true;
    return false;
}

/* The time is the question's number, so an answer from before a restart matches no later one. */
static void ask(struct jobs *jobs, struct job *job)
{
    struct run *run = job->run;

    run->asked_ms = world_steady_ms(jobs->world);
    run->unanswered = 0;
    for (guint i = 0; i < job->shares->len; i++)
        run->unanswered += job_share(job, i)->owes_answer = !job_share(job, i)->ended;
    if (!has_node_down(job))
        alarm_set_after(jobs->world, &run->patience, PATIENCE_MS);
    order_turns(jobs, job, NULL);
}

void gang_excuse(struct jobs *jobs, struct job *job, struct share *share)
{
    if (!share->owes_answer)
        return;
    share->owes_answer = false;
    if (--job->run->unanswered)
        return;
    alarm_cancel(&job->run->patience);
    g_hash_table_add(jobs->nodes->matrix->unplanned, job->run->tenant);
}

void gang_take_answer(struct jobs *jobs, struct job *job, struct share *share, int64_t question)
{
    if (question == job->run->asked_ms)
        gang_excuse(jobs, job, share);
}

static bool has_answered(const struct jobs *jobs, const struct job *job)
{
    const struct run *run = job->run;

    return run->asked_ms && !run->unanswered
        && world_steady_ms(jobs->world) - run->asked_ms <= ANSWERS_LAST_MS && !has_node_down(job);
}

static bool is_to_change(const struct tenant *tenant)
{
    return !turns_equal(&tenant->planned, &tenant->turns);
}

/* Says whether there is nobody left to wait for. */
static bool ask_those_to_change(struct jobs *jobs, const GPtrArray *circle)
{
    bool complete = true;

    for (guint i = 0; i < circle->len; i++) {
        const struct tenant *tenant = circle->pdata[i];
        struct job *job = is_to_change(tenant) ? jobs_by_key(jobs, tenant->job) : NULL;

        if (job && !job->run->unanswered && !has_answered(jobs, job))
            ask(jobs, job);
        complete &= !job || !job->run->patience.place;
    }
    return complete;
}

static void change_turns(struct jobs *jobs, struct job *job)
{
    struct tenant *tenant = job->run->tenant;

    note_time_run(job, tenant->planned.from_us);
    tenant->turns = tenant->planned;
    attrs_take(&job->notes, NOTE_TURNS, turns_format(&tenant->turns));
    job_store(jobs, job);
    plan_follow(jobs, job);
    order_turns(jobs, job, NULL);
}

/* A job that has lost its last rival only gains turns, so a node that is down need not agree. */
static bool may_change(const struct jobs *jobs, const struct job *job)
{
    return has_answered(jobs, job) || (job->run->tenant->planned.period == 1 && has_node_down(job));
}

/* An answer serves for one change. Says whether there was any. */
static bool change_those_who_answered(struct jobs *jobs, const GPtrArray *circle)
{
    bool changed = false;

    for (guint i = 0; i < circle->len; i++) {
        const struct tenant *tenant = circle->pdata[i];
        struct job *job = jobs_by_key(jobs, tenant->job);

        if (is_to_change(tenant) && may_change(jobs, job)) {
            change_turns(jobs, job);
            changed = true;
        }
        if (!job->run->unanswered)
            job->run->asked_ms = 0;
    }
    return changed;
}

/* Ending the loop's sleep is all that it has to do. */
static void on_lull_over(void *context, struct alarm *alarm)
{
}

/* A keeper holds one change to come, so no other is made until this one has taken effect. */
static void plan_circles(struct jobs *jobs)
{
    g_autoptr(GHashTable) planned = g_hash_table_new(NULL, NULL);
    int64_t from_ms = world_steady_ms(jobs->world) + LEAD_MS;
    bool changed = false;

    SET_FOREACH (struct tenant, tenant, jobs->nodes->matrix->unplanned) {
        if (!tenant->active || g_hash_table_contains(planned, tenant))
            continue;

        g_autoptr(GPtrArray) circle = rotation_plan(tenant, jobs->gang_slice_us, from_ms * 1000);

        for (guint i = 0; i < circle->len; i++)
            g_hash_table_add(planned, circle->pdata[i]);
        changed |= ask_those_to_change(jobs, circle) && change_those_who_answered(jobs, circle);
    }
    g_hash_table_remove_all(jobs->nodes->matrix->unplanned);

    int64_t lull_ms =
        MAX(changed ? LEAD_MS : 0, g_hash_table_size(planned) / TENANTS_PLANNED_PER_MS);

    jobs->gang_lull.ring = on_lull_over;
    if (lull_ms)
        alarm_set_after(jobs->world, &jobs->gang_lull, lull_ms);
}

static void store_rows(struct jobs *jobs)
{
    SET_FOREACH (struct tenant, tenant, jobs->nodes->matrix->moved) {
        struct job *job = jobs_by_key(jobs, tenant->job);

        attrs_set_number(&job->notes, NOTE_GANG_ROW, tenant->row);
        job_store(jobs, job);
    }
    g_hash_table_remove_all(jobs->nodes->matrix->moved);
}

void gang_settle(struct jobs *jobs)
{
    struct matrix *matrix = jobs->nodes->matrix;

    if (jobs->gang_slice_us != jobs->config->gang_slice_us) {
        jobs->gang_slice_us = jobs->config->gang_slice_us;
        SET_FOREACH (struct tenant, tenant, matrix->tenants)
            g_hash_table_add(matrix->unplanned, tenant);
    }
    if (g_hash_table_size(matrix->moved))
        store_rows(jobs);
    if (g_hash_table_size(matrix->unplanned) && !jobs->gang_lull.place)
        plan_circles(jobs);
}

void gang_describe(const struct job *job, struct attrs *derived)
{
    const struct tenant *tenant = job->run->tenant;

    attrs_set_number(derived, "gang_row", tenant->row);
    attrs_setf(derived, "gang_share", "%.2f", tenant_share(tenant));
}
