/* What is set aside: the periods of operators' reservations, and the stays of the next jobs. */
#include <inttypes.h>

#include "clients/policy/bookings.h"
#include "clients/policy/workload.h"
#include "clients/web/view.h"

struct entry {
    const struct object_status *object;
    bool is_job;
    struct period period;
};

static gboolean add_id(void *job, void *unused, void *ids)
{
    g_string_append_printf(ids, "%s%" PRIu64, ((GString *)ids)->len ? "," : "",
                           ((const struct live_job *)job)->number);
    return FALSE;
}

/* There are no more of them than reservation_depth. */
static char *reserved_ids(const struct view *view, GError **error)
{
    const struct mirror *mirror;
    g_autoptr(GMutexLocker) held = feed_hold(view->feed, &mirror, error);

    if (!held)
        return NULL;

    GString *ids = g_string_new(NULL);

    g_tree_foreach(mirror->reserved, add_id, ids);
    return g_string_free(ids, FALSE);
}

static int compare_starts(const void *a, const void *b)
{
    int64_t x = ((const struct entry *)a)->period.start;
    int64_t y = ((const struct entry *)b)->period.start;

    return (x > y) - (x < y);
}

static GArray *entries_of(const GPtrArray *reservations, const GPtrArray *jobs)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));

    for (guint i = 0; i < reservations->len; i++) {
        g_auto(GStrv) periods = object_items(reservations->pdata[i], "periods");

        for (char **period = periods; *period; period++)
            g_array_append_vals(
                entries, &(struct entry){reservations->pdata[i], false, period_parse(*period)}, 1);
    }
    for (guint i = 0; i < jobs->len; i++) {
        struct entry entry = {jobs->pdata[i], true, job_period(jobs->pdata[i], 0)};

        if (entry.period.start)
            g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_starts);
    return entries;
}

static json_t *describe_entry(const struct entry *entry)
{
    const struct object_status *object = entry->object;

    return json_pack("{ss so so so so sI so}", "kind", entry->is_job ? "job" : "reservation", "id",
                     json_text(object->name), "title",
                     json_attribute_text(object, entry->is_job ? "Job_Name" : "comment"), "users",
                     json_attribute_items(object, entry->is_job ? "euser" : "acl_users"), "cpus",
                     json_attribute_number(object, entry->is_job ? "cpu_count" : "assigned_cpus"),
                     "start_time", (json_int_t)entry->period.start, "end_time",
                     entry->period.end == ENDLESS ? json_null() : json_integer(entry->period.end));
}

json_t *view_reservations(const struct view *view, GError **error)
{
    struct window window;
    g_autofree char *ids = view_window(view, &window, error) ? reserved_ids(view, error) : NULL;
    g_autoptr(GPtrArray) jobs =
        ids ? objects_fetch_named(view->client, OBJECT_JOB, ids,
                                  "Job_Name,euser,cpu_count,reserved_start,Resource_List.walltime",
                                  error)
            : NULL;
    g_autoptr(GPtrArray) reservations =
        jobs ? objects_fetch(view->client, (struct status_args){OBJECT_RESERVATION},
                             "periods,comment,acl_users,assigned_cpus", error)
             : NULL;

    if (!reservations)
        return NULL;

    g_autoptr(GArray) entries = entries_of(reservations, jobs);
    json_t *list = json_array();

    for (guint i = window.offset; i < entries->len && i - window.offset < window.limit; i++)
        json_array_append_new(list, describe_entry(&g_array_index(entries, struct entry, i)));
    return paged_document(window, entries->len, "reservations", list);
}
