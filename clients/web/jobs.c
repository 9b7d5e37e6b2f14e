/* The documents about jobs. The mirror says which are on a page, and the server how they are now.
 */
#include <inttypes.h>
#include <string.h>

#include "clients/common/past_jobs.h"
#include "clients/user/tracejob/trace.h"
#include "clients/web/view.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/model/layout.h"

#define BRIEF_ATTRIBUTES                                                                           \
    "job_state,Job_Name,euser,queue,cpu_count,exec_host,Resource_List.walltime,"                   \
    "resources_used.walltime,ctime,start_time,comp_time,exit_status,comment,array_state_count,"    \
    "wait_reason,start_priority,reserved_start"
#define FULL_ATTRIBUTES BRIEF_ATTRIBUTES "," TRACE_ATTRIBUTES ",wait_remedy,depend"

static const char *state_of(const struct object_status *job)
{
    static const struct attr states[] = {{"Q", "queued"},   {"H", "held"},      {"W", "waiting"},
                                         {"R", "running"},  {"S", "suspended"}, {"E", "exiting"},
                                         {"C", "completed"}};

    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        if (text_equal(states[i].name, object_text(job, "job_state", NULL)))
            return states[i].value;
    return "unknown";
}

/* The scheduler knows nothing more of a job that has ended. */
static json_t *cpus_of(const struct object_status *job)
{
    const char *hosts = object_text(job, "exec_host", NULL);
    g_autoptr(Layout) layout =
        hosts && !object_text(job, "cpu_count", NULL) ? layout_parse(hosts, NULL) : NULL;

    return layout ? json_integer(layout_slot_count(layout))
                  : json_attribute_number(job, "cpu_count");
}

static bool is_waiting(const struct object_status *job)
{
    return list_contains("Q,H,W", object_text(job, "job_state", ""));
}

/* A job's reservation is always up to date, and a forecast may not be. */
static json_t *expected_start(const struct object_status *job, const struct attrs *forecasts)
{
    int64_t start = object_number(job, "reserved_start", attrs_get_number(forecasts, job->name, 0));

    return start ? json_integer(start) : json_null();
}

/* A waiting job's comment repeats its reason. */
static json_t *comment_of(const struct object_status *job)
{
    const char *words = job_last_words(&job->attributes);

    return json_text(words && !g_str_has_prefix(words, "Not Running: ") ? words : NULL);
}

static json_t *describe_job(const struct object_status *job, const struct attrs *forecasts)
{
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"id", json_text(job->name)},
        {"name", json_attribute_text(job, "Job_Name")},
        {"user", json_attribute_text(job, "euser")},
        {"queue", json_attribute_text(job, "queue")},
        {"state", json_string(state_of(job))},
        {"tasks", json_state_counts(object_text(job, "array_state_count", NULL))},
        {"cpus", cpus_of(job)},
        {"walltime_seconds", json_attribute_seconds(job, "Resource_List.walltime")},
        {"elapsed_seconds", json_attribute_seconds(job, "resources_used.walltime")},
        {"submit_time", json_attribute_number(job, "ctime")},
        {"start_time", json_attribute_number(job, "start_time")},
        {"end_time", json_attribute_number(job, "comp_time")},
        {"exit_status", json_attribute_number(job, "exit_status")},
        {"priority", json_attribute_real(job, "start_priority")},
        {"reason", json_attribute_text(job, "wait_reason")},
        {"expected_start_time", expected_start(job, forecasts)},
        {"reserved", json_boolean(object_text(job, "reserved_start", NULL))},
        {"comment", comment_of(job)},
    };
    json_t *object = json_object();

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(object, members[i].name, members[i].value);
    return object;
}

static struct attrs forecasts_for(const struct view *view, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();

    for (guint i = 0; i < jobs->len; i++) {
        const struct object_status *job = jobs->pdata[i];

        if (is_waiting(job) && !object_text(job, "reserved_start", NULL))
            g_ptr_array_add(ids, job->name);
    }
    return forecaster_consult(view->forecaster, ids);
}

json_t *view_named_jobs(const struct view *view, const char *ids, GError **error)
{
    g_autoptr(GPtrArray) jobs =
        objects_fetch_named(view->client, OBJECT_JOB, ids, BRIEF_ATTRIBUTES, error);

    if (!jobs)
        return NULL;

    g_auto(Attrs) forecasts = forecasts_for(view, jobs);
    json_t *list = json_array();

    for (guint i = 0; i < jobs->len; i++)
        json_array_append_new(list, describe_job(jobs->pdata[i], &forecasts));
    return list;
}

static char *ids_on_page(const struct view *view, enum job_phase phase, struct window window,
                         guint *total, GError **error)
{
    struct job_filter filter = {attrs_get(view->parameters, "user"),
                                attrs_get(view->parameters, "queue"),
                                attrs_get(view->parameters, "name")};
    const struct mirror *mirror;
    g_autoptr(GMutexLocker) held = feed_hold(view->feed, &mirror, error);

    if (!held)
        return NULL;

    g_autoptr(GPtrArray) page =
        mirror_page(mirror, phase, &filter, window.offset, window.limit, total);
    GString *ids = g_string_new(NULL);

    for (guint i = 0; i < page->len; i++)
        g_string_append_printf(ids, "%s%" PRIu64, i ? "," : "",
                               ((const struct live_job *)page->pdata[i])->number);
    return g_string_free(ids, FALSE);
}

json_t *view_jobs(const struct view *view, GError **error)
{
    static const char *const phases[PHASE_COUNT + 1] = {
        [PHASE_ACTIVE] = "active", [PHASE_WAITING] = "waiting", [PHASE_ENDED] = "ended"};
    guint phase = PHASE_WAITING;
    struct window window;
    guint total = 0;
    g_autofree char *ids =
        view_choice(view, "phase", phases, &phase, error) && view_window(view, &window, error)
            ? ids_on_page(view, phase, window, &total, error)
            : NULL;
    json_t *jobs = ids ? view_named_jobs(view, ids, error) : NULL;

    return jobs ? paged_document(window, total, "jobs", jobs) : NULL;
}

static json_t *members_of(const struct object_status *job, const char *name)
{
    json_t *object = json_object();

    ATTRS_FOREACH (each, &job->attributes)
        if (attrs_member_of(each.name, name))
            json_object_set_new(object, attrs_member_of(each.name, name), json_text(each.value));
    return object;
}

static json_t *history_of(const struct object_status *job)
{
    g_autoptr(GArray) lines = trace_of(&job->attributes, g_get_real_time() / 1000);
    json_t *history = json_array();

    for (guint i = 0; i < lines->len; i++) {
        const struct trace_line *line = &g_array_index(lines, struct trace_line, i);

        if (line->source != SOURCE_ACCOUNTING)
            json_array_append_new(history,
                                  json_pack("{sI so}", "time_ms", (json_int_t)line->time_ms, "text",
                                            json_text(line->text)));
    }
    return history;
}

/* The history is searched only for a job that has left the server's memory. */
static GPtrArray *fetch_one(const struct view *view, GError **error)
{
    g_auto(GStrv) wanted = g_strsplit(FULL_ATTRIBUTES, ",", -1);
    struct status_args query = {OBJECT_JOB, (char *)view->name, {g_strv_length(wanted), wanted}};
    g_auto(JobSet) present = job_set_new();

    if (!job_id_is_valid(view->name) || strchr(view->name, '@')) {
        fail(error, PBSE_IVALREQ, "'%s' is not the id of a job of this server", view->name);
        return NULL;
    }
    return client_list(view->client, query, job_set_add, &present, NULL)
             ? g_ptr_array_ref(present.jobs)
             : list_with_history(view->client, query, 0, error);
}

json_t *view_job(const struct view *view, GError **error)
{
    g_autoptr(GPtrArray) jobs = fetch_one(view, error);

    if (jobs && !jobs->len)
        refuse(error, PBSE_UNKJOBID, "There is no job %s, nor any record of one", view->name);
    if (!jobs || !jobs->len)
        return NULL;

    const struct object_status *job = jobs->pdata[0];
    g_auto(Attrs) forecasts = forecasts_for(view, jobs);
    json_t *document = describe_job(job, &forecasts);

    json_object_update_new(document, json_pack("{so so so so so so so so}", "group",
                                               json_attribute_text(job, "egroup"), "account",
                                               json_attribute_text(job, "Account_Name"), "hosts",
                                               json_attribute_text(job, "exec_host"), "depend",
                                               json_attribute_text(job, "depend"), "remedy",
                                               json_attribute_text(job, "wait_remedy"), "requested",
                                               members_of(job, "Resource_List"), "used",
                                               members_of(job, "resources_used"), "history",
                                               history_of(job)));
    return document;
}
