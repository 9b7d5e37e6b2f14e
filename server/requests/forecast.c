/* showstart and qsub --dry-run. A copy of the core is loaded from the store, as after a restart,
 * and rehearsed beside the loop. So the answer is what the scheduler itself will do. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/admission.h"
#include "server/jobs/describe.h"
#include "server/jobs/plan.h"
#include "server/jobs/rehearsal.h"
#include "server/jobs/schedule.h"
#include "server/jobs/submit_tokens.h"
#include "server/requests/page.h"

#define MOST_AT_ONCE 64
/* Each that waits holds the records of all jobs. */
#define MOST_JOBS_IN_COPIES 300000
/* Past these, only jobs that have a claim get a time. */
#define MOST_JOBS 100000
#define LONGEST_EFFORT_US (5 * G_TIME_SPAN_SECOND)
#define HORIZON_MS (INT64_C(10) * 366 * 24 * 3600 * 1000)
#define LAST_COPIED_TABLE TABLE_JOBS

struct subject {
    struct job_key key;
    bool is_array;
    bool is_settled;
    char *id;
    struct attrs answer;
};

struct forecast {
    GArray *under_way; /* the server's forecasts */
    uid_t uid;
    gint is_abandoned; /* atomic */
    int64_t now_ms;
    GPtrArray *keys[LAST_COPIED_TABLE + 1];
    GPtrArray *values[LAST_COPIED_TABLE + 1];
    GPtrArray *live_nodes;
    GArray *claims;
    GArray *subjects;
    guint unsettled;
    const int64_t *clock_ms; /* the copy's */
    /* For a dry run. */
    GBytes *submission;
    struct caller caller;
    enum role role;
};

static void clear_subject(void *subject)
{
    g_free(((struct subject *)subject)->id);
    attrs_clear(&((struct subject *)subject)->answer);
}

static void clear_claim(void *claim)
{
    g_array_unref(((struct claim_copy *)claim)->legs);
}

static void free_forecast(void *data)
{
    struct forecast *forecast = data;
    guint place = 0;

    while (g_array_index(forecast->under_way, uid_t, place) != forecast->uid)
        place++;
    g_array_unref(g_array_remove_index_fast(forecast->under_way, place));
    for (int table = FIRST_LOADED_TABLE; table <= LAST_COPIED_TABLE; table++) {
        g_clear_pointer(&forecast->keys[table], g_ptr_array_unref);
        g_clear_pointer(&forecast->values[table], g_ptr_array_unref);
    }
    g_ptr_array_unref(forecast->live_nodes);
    g_array_unref(forecast->claims);
    g_array_unref(forecast->subjects);
    g_bytes_unref(forecast->submission);
    caller_clear(&forecast->caller);
    g_free(forecast);
}

static void abandon(void *forecast)
{
    g_atomic_int_set(&((struct forecast *)forecast)->is_abandoned, true);
}

static struct subject *subject_at(const struct forecast *forecast, guint index)
{
    return &g_array_index(forecast->subjects, struct subject, index);
}

static void take_start(struct subject *subject, const struct attrs *job, int64_t start)
{
    attrs_set_number(&subject->answer, FORECAST_START, start);
    attrs_set(&subject->answer, FORECAST_END, NULL);
    attrs_set(&subject->answer, FORECAST_HOSTS, attrs_get(job, "exec_host"));
    attrs_set(&subject->answer, "queue", attrs_get(job, "queue"));
    attrs_set(&subject->answer, "wait_reason", NULL);
    if (job_walltime_s(job))
        attrs_set_number(&subject->answer, FORECAST_END, start + job_walltime_s(job));
}

/* What is known without a rehearsal. */
static void add_subject(struct forecast *forecast, struct jobs *jobs, const struct job *job,
                        struct job_key key)
{
    struct subject subject = {key, job_is_array(job),
                              .id =
                                  job_id_format(key, job_is_array(job), jobs->config->server_name)};
    g_auto(Attrs) plan = {0};

    job_describe_plan(jobs, job, ASPECT_PRIORITY | ASPECT_CLAIM | ASPECT_REASON, &plan);
    attrs_set(&subject.answer, "queue", job->party->queue);
    attrs_set(&subject.answer, "cpu_count", attrs_get(&plan, "cpu_count"));
    attrs_set(&subject.answer, "wait_reason", attrs_get(&plan, "wait_reason"));
    attrs_set(&subject.answer, "Resource_List.walltime",
              attrs_get(&job->attributes, "Resource_List.walltime"));
    if (attrs_get(&plan, "reserved_start"))
        take_start(&subject, &job->attributes, attrs_get_number(&plan, "reserved_start", 0));
    g_array_append_val(forecast->subjects, subject);
    forecast->unsettled++;
}

static bool is_about(struct subject *subject, const struct job *job)
{
    return !subject->is_settled && subject->key.number == job->key.number
        && (subject->is_array || subject->key.part == job->key.part);
}

static void settle(struct forecast *forecast, struct subject *subject)
{
    subject->is_settled = true;
    forecast->unsettled--;
}

/* An array is followed by its first task from then on. Only a job that is time-shared or preempted
 * ends at another time than its start tells. */
static void on_start(void *context, const struct job *job)
{
    struct forecast *forecast = context;

    for (guint i = 0; i < forecast->subjects->len; i++) {
        struct subject *subject = subject_at(forecast, i);

        if (!is_about(subject, job))
            continue;
        subject->key = job->key;
        subject->is_array = false;
        take_start(subject, &job->attributes, attrs_get_number(&job->attributes, "start_time", 0));
        if (job->state == JOB_SUSPENDED)
            attrs_set(&subject->answer, FORECAST_END, NULL);
        if (!job_walltime_s(&job->attributes))
            settle(forecast, subject);
    }
}

static void on_end(void *context, const struct job *job)
{
    struct forecast *forecast = context;

    for (guint i = 0; i < forecast->subjects->len; i++)
        if (is_about(subject_at(forecast, i), job)) {
            attrs_set_number(&subject_at(forecast, i)->answer, FORECAST_END,
                             *forecast->clock_ms / 1000);
            settle(forecast, subject_at(forecast, i));
        }
}

static int64_t limit_of(void *context, const struct job *job)
{
    return job_walltime_s(&job->attributes) ?: RUNS_FOR_EVER;
}

static struct server *load_copy(const struct forecast *forecast)
{
    struct server *copy = server_new(0, forecast->now_ms);

    for (enum table table = FIRST_LOADED_TABLE; table <= LAST_COPIED_TABLE; table++)
        for (guint i = 0; forecast->keys[table] && i < forecast->keys[table]->len; i++)
            server_load(copy, table, forecast->keys[table]->pdata[i],
                        forecast->values[table]->pdata[i], NULL);
    return copy;
}

/* What the store does not have. */
static void set_scene(const struct forecast *forecast, struct rehearsal *rehearsal,
                      struct jobs *jobs)
{
    for (guint i = 0; i < forecast->live_nodes->len; i++) {
        struct node *node = nodes_find(jobs->nodes, forecast->live_nodes->pdata[i], NULL);

        if (node)
            rehearsal_raise_node(rehearsal, node);
    }
    schedule_take_up_changes(jobs);
    for (guint i = 0; i < forecast->claims->len; i++)
        plan_adopt_claim(jobs, &g_array_index(forecast->claims, struct claim_copy, i));
}

static bool submit_to(struct forecast *forecast, struct server *copy, GPtrArray *warnings,
                      GError **error)
{
    struct asker asker = {&forecast->caller, forecast->role, warnings,
                          &copy->config.catalogue.resources};
    g_auto(submit_args) submission = {0};

    codec_decode(forecast->submission, CODEC(submit_args), &submission);

    const struct job *job = jobs_admit(&copy->jobs, &asker, &submission, error);

    if (job)
        add_subject(forecast, &copy->jobs, job, job->key);
    return job != NULL;
}

/* Of a job that has not started by the end, what it is left waiting for. */
static void explain_rest(const struct forecast *forecast, struct jobs *jobs, bool is_whole)
{
    for (guint i = 0; i < forecast->subjects->len; i++) {
        struct subject *subject = subject_at(forecast, i);
        const struct job *job = jobs_holding(jobs, subject->key);
        g_auto(Attrs) plan = {0};

        if (attrs_get(&subject->answer, FORECAST_START))
            continue;
        if (job && is_whole)
            job_describe_plan(jobs, job, ASPECT_REASON, &plan);

        const char *reason = !is_whole ? "too many jobs come before it to tell"
                           : attrs_get(&plan, "wait_reason") ?: "it would be deleted, because its dependencies would not be met";

        attrs_setf(&subject->answer, "wait_reason", "%s%s", reason,
                   is_whole && g_str_has_prefix(reason, "waiting for other jobs")
                       ? "; and those have no walltime, or cannot go on"
                       : "");
    }
}

/* This is not the loop's thread, and the real clock bounds only the effort. */
static bool rehearse(struct forecast *forecast, struct rehearsal *rehearsal)
{
    int64_t deadline_us = g_get_monotonic_time() + LONGEST_EFFORT_US;

    rehearsal_settle(rehearsal);
    while (forecast->unsettled && g_get_monotonic_time() < deadline_us
           && !g_atomic_int_get(&forecast->is_abandoned))
        if (!rehearsal_step(rehearsal, INT64_MAX)
            || *forecast->clock_ms > forecast->now_ms + HORIZON_MS)
            return true;
    return !forecast->unsettled;
}

static GBytes *encode_answer(const struct forecast *forecast, const GPtrArray *warnings)
{
    g_autoptr(GArray) page = page_new();

    for (guint i = 0; i < forecast->subjects->len; i++)
        page_add(page, subject_at(forecast, i)->id, attrs_copy(&subject_at(forecast, i)->answer));
    return forecast->submission ? reply_encode(MSG_DRY_RUN, warnings, page->data)
                                : page_encode(page, NULL);
}

static GBytes *foresee(struct forecast *forecast)
{
    g_autoptr(Server) copy = load_copy(forecast);
    g_autoptr(Rehearsal) rehearsal =
        rehearsal_new(&copy->jobs, &(struct rehearsal_cast){limit_of, on_start, on_end, forecast});
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;

    forecast->clock_ms = &copy->world.now_ms;
    set_scene(forecast, rehearsal, &copy->jobs);
    if (forecast->submission && !submit_to(forecast, copy, warnings, &error))
        return reply_encode_error(error);
    explain_rest(forecast, &copy->jobs,
                 forecast->keys[TABLE_JOBS] && rehearse(forecast, rehearsal));
    return encode_answer(forecast, warnings);
}

static GBytes *compose(void *data)
{
    struct forecast *forecast = data;
    g_autoptr(GError) error = NULL;

    if (!g_atomic_int_get(&forecast->is_abandoned))
        return foresee(forecast);
    refuse(&error, PBSE_RESCUNAV, "The server is being shut down");
    return reply_encode_error(error);
}

static gint jobs_to_copy(const struct server *server)
{
    gint count = g_tree_nnodes(server->jobs.in_order);

    return count > MOST_JOBS ? 0 : count;
}

/* One user may have a quarter of them, so that some are left for others. */
static bool may_ask(const struct server *server, uid_t uid, GError **error)
{
    gint copied = jobs_to_copy(server) ?: 1;
    guint most = MIN(MOST_AT_ONCE, (MOST_JOBS_IN_COPIES - 1) / copied + 1);
    guint most_own = (most + 3) / 4;
    guint own = 0;

    for (guint i = 0; i < server->forecasts->len; i++)
        own += g_array_index(server->forecasts, uid_t, i) == uid;
    if (own >= most_own)
        return refuse(error, PBSE_RESCUNAV,
                      "A user may ask for %u forecast%s at once. Try again in a moment", most_own,
                      plural(most_own));
    return server->forecasts->len < most
        || refuse(error, PBSE_RESCUNAV,
                  "The server works on %u forecasts at once. Try again in a moment", most);
}

static struct forecast *forecast_new(const struct call *call, GError **error)
{
    struct server *server = call->server;
    uid_t uid = call->asker.caller->uid;

    if (!may_ask(server, uid, error))
        return NULL;

    struct forecast forecast = {g_array_ref(server->forecasts),
                                uid,
                                .now_ms = world_seconds(&server->world) * 1000,
                                .live_nodes = g_ptr_array_new_with_free_func(g_free),
                                .claims = g_array_new(FALSE, FALSE, sizeof(struct claim_copy)),
                                .subjects = g_array_new(FALSE, FALSE, sizeof(struct subject))};

    g_array_append_val(server->forecasts, uid);
    g_array_set_clear_func(forecast.claims, clear_claim);
    g_array_set_clear_func(forecast.subjects, clear_subject);
    return g_memdup2(&forecast, sizeof forecast);
}

/* The copy knows which nodes are offline, but not which are unfit. */
static bool is_live(const struct node *node)
{
    return node->hosts[VIEW_USABLE] || (node->peer && node_is_offline(node));
}

static void commission(struct call *call, struct forecast *forecast)
{
    static const struct composer composer = {compose, free_forecast, abandon};
    struct jobs *jobs = &call->server->jobs;
    int last = LAST_COPIED_TABLE - (g_tree_nnodes(jobs->in_order) > MOST_JOBS);

    for (int table = FIRST_LOADED_TABLE; table <= last; table++) {
        const struct read *read =
            batch_scan(jobs->world->batch, table, g_bytes_new("", 1), 0, SCAN_ALL);

        forecast->keys[table] = g_ptr_array_ref(read->keys);
        forecast->values[table] = g_ptr_array_ref(read->values);
    }
    for (GTreeNode *at = g_tree_node_first(jobs->nodes->by_name); at; at = g_tree_node_next(at))
        if (is_live(g_tree_node_value(at)))
            g_ptr_array_add(forecast->live_nodes, g_strdup(g_tree_node_key(at)));
    for (guint i = 0; i < jobs->plan.claimants->len; i++) {
        struct claim_copy claim = plan_copy_claim(plan_claimant(jobs, i));

        g_array_append_val(forecast->claims, claim);
    }
    call_answer_later(call, &composer, forecast);
}

static bool add_named(struct call *call, struct forecast *forecast, const char *id, GError **error)
{
    struct job_key key;
    const struct job *job = jobs_find(&call->server->jobs, id, &key, error);

    if (!job || !(call_may_see(call, job->party->user) || refuse_stranger(error)))
        return false;
    if (job->state == JOB_COMPLETE)
        return refuse(error, PBSE_BADSTATE, "Job %s has completed. qhist says how it went", id);
    add_subject(forecast, &call->server->jobs, job, key);
    if (job_is_running(job))
        take_start(subject_at(forecast, forecast->subjects->len - 1), &job->attributes,
                   attrs_get_number(&job->attributes, "start_time", 0));
    return true;
}

bool request_forecast(struct call *call, GError **error)
{
    const struct forecast_args *arguments = call->arguments;
    struct forecast *forecast = forecast_new(call, error);

    for (u_int i = 0; forecast && i < arguments->job_ids.job_ids_len; i++)
        if (!add_named(call, forecast, arguments->job_ids.job_ids_val[i], error))
            g_clear_pointer(&forecast, free_forecast);
    if (forecast)
        commission(call, forecast);
    return forecast != NULL;
}

bool request_dry_run(struct call *call, GError **error)
{
    const char *first = submit_tokens_recall(&call->server->jobs, &call->asker, call->arguments);

    if (first)
        return refuse(error, PBSE_IVALREQ,
                      "The token already names job %s, so no job would be submitted", first);

    struct forecast *forecast = forecast_new(call, error);

    if (!forecast)
        return false;
    forecast->submission = codec_encode(CODEC(submit_args), call->arguments);
    forecast->caller = caller_copy(call->asker.caller);
    forecast->role = call->asker.role;
    commission(call, forecast);
    return true;
}
