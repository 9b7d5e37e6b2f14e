#include "clients/policy/workload.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

#define ACTIVE_STATES "R,S,E"
/* The server's clock and this one may be either side of a second. */
#define TICK_S 1

static bool is_array(const struct object_status *job)
{
    return object_text(job, "array_state_count", NULL) != NULL;
}

bool job_is_active(const struct object_status *job)
{
    return !is_array(job) && list_contains(ACTIVE_STATES, object_text(job, "job_state", ""));
}

/* Maui calls a job idle even while a limit blocks it. */
static const char *queued_state(const struct object_status *job)
{
    return list_contains("unfit,deferred", object_text(job, "eligibility", "")) ? "Deferred"
                                                                                : "Idle";
}

const char *job_maui_state(const struct object_status *job)
{
    static const struct attr states[] = {{"R", "Running"}, {"S", "Suspended"}, {"E", "Exiting"},
                                         {"H", "Hold"},    {"W", "Hold"},      {"C", "Completed"}};

    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        if (text_equal(states[i].name, object_text(job, "job_state", NULL)))
            return states[i].value;
    return queued_state(job);
}

int64_t job_walltime(const struct object_status *job)
{
    return object_seconds(job, "Resource_List.walltime", 0) ?: ENDLESS;
}

int64_t job_time_left(const struct object_status *job)
{
    return object_number(job, "Walltime.Remaining", ENDLESS);
}

struct period job_period(const struct object_status *job, int64_t now)
{
    bool active = job_is_active(job);
    int64_t start = object_number(job, active ? "start_time" : "reserved_start", 0);
    int64_t end = time_after(start, job_walltime(job));

    if (!active || end == ENDLESS)
        return (struct period){start, end};

    double share = object_real(job, "gang_share");
    int64_t delayed_end = MAX(now, object_number(job, "resume_by", now))
                        + (int64_t)((double)job_time_left(job) / (share > 0 ? share : 1));

    return (struct period){start, delayed_end > end + TICK_S ? delayed_end : end};
}

int64_t state_count(const char *counts, const char *heading)
{
    const char *at = strstr(counts, heading);

    return at ? g_ascii_strtoll(at + strlen(heading), NULL, 10) : 0;
}

int64_t job_tasks(const struct object_status *array, const char *heading)
{
    return state_count(object_text(array, "array_state_count", ""), heading);
}

struct attrs hosts_parse(const char *hosts)
{
    g_auto(GStrv) parts = g_strsplit(hosts, "+", -1);
    struct attrs cpus = {0};

    for (char **part = parts; *part; part++) {
        g_autofree char *name = g_strndup(*part, strcspn(*part, "/:"));
        const char *rest = *part + strlen(name);
        g_autoptr(GArray) indices = *rest == '/' ? ranges_parse(rest + 1) : NULL;
        int64_t count = indices           ? indices->len
                      : strchr(rest, '=') ? g_ascii_strtoll(strchr(rest, '=') + 1, NULL, 10)
                                          : 1;

        attrs_set_number(&cpus, name, attrs_get_number(&cpus, name, 0) + count);
    }
    return cpus;
}

static void free_row(void *data)
{
    struct row *row = data;

    object_free(row->job);
    g_free(row->name);
    g_free(row);
}

static void add_row(struct workload *workload, enum section section,
                    const struct object_status *job, const char *state, int64_t count)
{
    if (!count)
        return;

    struct cell name = job_cell(job->name);
    struct row row = {object_copy(job),
                      is_array(job) ? g_strdup_printf("%s(%" PRId64 ")", name.text, count)
                                    : g_strdup(name.text),
                      state, count};

    g_ptr_array_add(workload->sections[section], g_memdup2(&row, sizeof row));
}

static void add_job(struct workload *workload, const struct object_status *job)
{
    bool eligible = text_equal(object_text(job, "eligibility", NULL), "eligible");

    add_row(workload,
            job_is_active(job) ? SECTION_ACTIVE
            : eligible         ? SECTION_IDLE
                               : SECTION_BLOCKED,
            job, job_maui_state(job), 1);
}

/* An array's own eligibility is that of its first waiting tasks. If those are held, that says
 * nothing against the ones that are queued. */
static void add_waiting_tasks(struct workload *workload, const struct object_status *array)
{
    bool eligible = list_contains("eligible,held", object_text(array, "eligibility", "eligible"));

    add_row(workload, eligible ? SECTION_IDLE : SECTION_BLOCKED, array, queued_state(array),
            job_tasks(array, "Queued:"));
    add_row(workload, SECTION_BLOCKED, array, "Hold",
            job_tasks(array, "Held:") + job_tasks(array, "Waiting:"));
}

static bool add_active_tasks(struct workload *workload, struct client *client,
                             const struct object_status *array, const char *wanted, GError **error)
{
    struct condition active = {"job_state", COMPARE_IN, ACTIVE_STATES};
    g_auto(Attrs) options = {0};
    g_autoptr(GError) cause = NULL;

    attrs_set(&options, OPTION_TASKS, "True");

    g_autoptr(GPtrArray) tasks =
        objects_fetch(client,
                      (struct status_args){OBJECT_JOB, array->name, .conditions = {1, &active},
                                           .options = options},
                      wanted, &cause);

    for (guint i = 0; tasks && i < tasks->len; i++)
        add_job(workload, tasks->pdata[i]);
    /* It may have ended since it was listed. */
    if (tasks || cause->code == PBSE_UNKJOBID)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static const struct object_status *job_at(const void *element)
{
    return (*(const struct row *const *)element)->job;
}

static int compare_time_left(const void *a, const void *b)
{
    int64_t x = job_time_left(job_at(a));
    int64_t y = job_time_left(job_at(b));

    return (x > y) - (x < y);
}

static int compare_descending(const void *a, const void *b, const char *attribute)
{
    double x = object_real(job_at(a), attribute);
    double y = object_real(job_at(b), attribute);

    return (x < y) - (x > y);
}

static int compare_priorities(const void *a, const void *b)
{
    return compare_descending(a, b, "priority_tier") ?: compare_descending(a, b, "start_priority");
}

bool workload_fetch(struct workload *workload, struct client *client, const char *users,
                    const char *wanted, GError **error)
{
    struct condition conditions[] = {{"job_state", COMPARE_NE, "C"},
                                     {"euser", COMPARE_IN, (char *)users}};
    g_autoptr(GPtrArray) jobs = objects_fetch(
        client, (struct status_args){OBJECT_JOB, .conditions = {users ? 2 : 1, conditions}}, wanted,
        error);

    if (!jobs)
        return false;
    for (enum section section = 0; section < SECTION_COUNT; section++)
        workload->sections[section] = g_ptr_array_new_with_free_func(free_row);
    for (guint i = 0; i < jobs->len; i++) {
        const struct object_status *job = jobs->pdata[i];

        (is_array(job) ? add_waiting_tasks : add_job)(workload, job);
        if (job_tasks(job, "Running:") + job_tasks(job, "Exiting:")
            && !add_active_tasks(workload, client, job, wanted, error))
            return false;
    }
    g_ptr_array_sort(workload->sections[SECTION_ACTIVE], compare_time_left);
    g_ptr_array_sort(workload->sections[SECTION_IDLE], compare_priorities);
    return true;
}

int64_t workload_count(const struct workload *workload, enum section section)
{
    int64_t count = 0;

    for (guint i = 0; i < workload->sections[section]->len; i++)
        count += ((const struct row *)workload->sections[section]->pdata[i])->count;
    return count;
}

void workload_clear(struct workload *workload)
{
    for (enum section section = 0; section < SECTION_COUNT; section++)
        g_clear_pointer(&workload->sections[section], g_ptr_array_unref);
}
