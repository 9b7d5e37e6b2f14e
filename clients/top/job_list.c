#include "clients/top/job_list.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "clients/live/tasks.h"
#include "clients/policy/workload.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

enum column {
    COLUMN_JOB,
    COLUMN_USER,
    COLUMN_QUEUE,
    COLUMN_NAME,
    COLUMN_STATE,
    COLUMN_CPUS,
    COLUMN_TIME,
    COLUMN_LIMIT,
    COLUMN_REMARK,
    COLUMN_COUNT
};

/* A column is as wide as its longest text, up to a fraction of the screen. */
static const struct {
    const char *heading;
    int most_percent;
    bool is_figure;
    int least_screen; /* that has room for it */
} columns[COLUMN_COUNT] = {
    [COLUMN_JOB] = {"JOB", 100},
    [COLUMN_USER] = {"USER", 12},
    [COLUMN_QUEUE] = {"QUEUE", 10, .least_screen = 60},
    [COLUMN_NAME] = {"NAME", 18},
    [COLUMN_STATE] = {"S", 100},
    [COLUMN_CPUS] = {"CPUS", 100, true},
    [COLUMN_TIME] = {"TIME", 100, true},
    [COLUMN_LIMIT] = {"LIMIT", 100, true, 100},
    [COLUMN_REMARK] = {"WHERE OR WHY", 100},
};

struct entry {
    char *texts[COLUMN_COUNT];
    enum style style; /* of its state */
};

void job_list_count(struct job_list *list, const struct mirror *mirror)
{
    for (enum job_phase phase = 0; phase < PHASE_COUNT; phase++)
        g_ptr_array_unref(mirror_page(mirror, phase, &list->filter, 0, 0, &list->totals[phase]));
}

int64_t job_list_length(const struct job_list *list)
{
    return (int64_t)list->totals[PHASE_ACTIVE] + list->totals[PHASE_WAITING]
         + (list->shows_ended ? list->totals[PHASE_ENDED] : 0);
}

static bool is_array(const struct object_status *job)
{
    return object_text(job, "array_state_count", NULL) != NULL;
}

static char *describe_tasks(const struct object_status *array, enum job_phase phase)
{
    struct task_counts tasks = task_counts_of(array);
    const char *reason = object_text(array, "wait_reason", NULL);
    GString *text = g_string_new(NULL);

    if (phase == PHASE_WAITING) {
        g_string_printf(text, "%" PRId64 " task%s%s%s", tasks.waiting, plural(tasks.waiting),
                        reason ? ": " : "", reason ?: "");
        return g_string_free(text, FALSE);
    }
    if (tasks.running)
        g_string_printf(text, "%" PRId64 " running, ", tasks.running);
    g_string_append_printf(text, "%" PRId64 " done", tasks.done);
    if (tasks.failed)
        g_string_append_printf(text, ", %" PRId64 " failed", tasks.failed);
    return g_string_free(text, FALSE);
}

static char *describe_hosts(const struct object_status *job)
{
    const char *hosts = object_text(job, "exec_host", "");
    int count = 1;

    for (const char *at = hosts; (at = strchr(at, '+')); at++)
        count++;
    if (count <= 4)
        return g_strdup(hosts);
    return g_strdup_printf("%.*s and %d more", (int)strcspn(hosts, "/"), hosts, count - 1);
}

static char *remark_on(const struct object_status *job, enum job_phase phase)
{
    const char *status = object_text(job, "exit_status", NULL);

    if (is_array(job))
        return describe_tasks(job, phase);
    if (phase == PHASE_ACTIVE)
        return describe_hosts(job);
    if (phase == PHASE_WAITING)
        return g_strdup(object_text(job, "wait_reason", ""));
    return status ? g_strconcat("exit status ", status, NULL) : g_strdup("never ran");
}

/* For how long it has run, or waited. */
static char *time_of(const struct object_status *job, enum job_phase phase)
{
    int64_t from = object_number(job, phase == PHASE_WAITING ? "qtime" : "start_time", 0);
    int64_t to = phase == PHASE_ENDED ? object_number(job, "comp_time", 0) : time(NULL);

    return from ? g_strdup(span_cell(MAX(to - from, 0)).text) : NULL;
}

static void add_details(struct entry *entry, const struct object_status *job, enum job_phase phase)
{
    const char *state = object_text(job, "job_state", "");
    int64_t limit = job_walltime(job);

    /* The tasks that wait, of an array that runs. */
    if (phase == PHASE_WAITING && is_array(job) && text_equal(state, "R"))
        state = job_tasks(job, "Queued:") ? "Q" : "H";
    entry->texts[COLUMN_STATE] = g_strdup(state);
    entry->texts[COLUMN_CPUS] = g_strdup(object_text(job, "cpu_count", NULL));
    entry->texts[COLUMN_TIME] = time_of(job, phase);
    entry->texts[COLUMN_LIMIT] = limit == ENDLESS ? NULL : g_strdup(span_cell(limit).text);
    entry->texts[COLUMN_REMARK] = remark_on(job, phase);
    entry->style = list_contains("H,S", state)               ? STYLE_NOTICE
                 : phase == PHASE_ACTIVE                     ? STYLE_USED
                 : object_number(job, "exit_status", 0) != 0 ? STYLE_TROUBLE
                                                             : STYLE_PLAIN;
}

static struct entry entry_of(const struct live_job *job, enum job_phase phase,
                             const struct object_status *details)
{
    struct entry entry = {{
        [COLUMN_JOB] =
            g_strdup_printf("%" PRIu64 "%s", job->number, details && is_array(details) ? "[]" : ""),
        [COLUMN_USER] = g_strdup(job->user),
        [COLUMN_QUEUE] = g_strdup(job->queue),
        [COLUMN_NAME] = text_printable(job->name),
    }};

    if (details)
        add_details(&entry, details, phase);
    return entry;
}

static void clear_entry(void *entry)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        g_free(((struct entry *)entry)->texts[column]);
}

static GArray *gather(const struct job_list *list, struct feed *feed)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    g_autoptr(GString) numbers = g_string_new(NULL);
    guint skip = (guint)list->offset;

    g_array_set_clear_func(entries, clear_entry);
    for (enum job_phase phase = 0; phase < (list->shows_ended ? PHASE_COUNT : PHASE_ENDED);
         phase++) {
        guint room = (guint)list->rows - entries->len;
        g_autoptr(GPtrArray) page =
            room && skip < list->totals[phase]
                ? mirror_page(feed->mirror, phase, &list->filter, skip, room, &(guint){0})
                : NULL;

        skip -= MIN(skip, list->totals[phase]);
        for (guint i = 0; page && i < page->len; i++) {
            const struct live_job *job = page->pdata[i];
            struct entry entry = entry_of(job, phase, feed_details(feed, job->number));

            g_array_append_val(entries, entry);
            g_string_append_printf(numbers, "%s%" PRIu64, numbers->len ? "," : "", job->number);
        }
    }
    feed_set_page(feed, numbers->str);
    return entries;
}

/* 0 for a column that is left out. Bytes are counted, which are never fewer than columns. */
static int width_of(enum column column, const GArray *entries, int screen_width)
{
    int least = (int)strlen(columns[column].heading);
    int most = MAX(screen_width * columns[column].most_percent / 100, least);
    int width = least;

    for (guint i = 0; i < entries->len; i++)
        width =
            MAX(width, (int)strlen(g_array_index(entries, struct entry, i).texts[column] ?: ""));
    if (screen_width < columns[column].least_screen)
        return 0;
    return columns[column].is_figure ? -width : MIN(width, most);
}

void job_list_draw(struct screen *screen, struct job_list *list, struct feed *feed, int rows)
{
    int widths[COLUMN_COUNT];

    list->rows = CLAMP(rows - 1, 0, MOST_NAMES);
    list->offset = CLAMP(list->offset, 0, MAX(job_list_length(list) - list->rows, 0));

    g_autoptr(GArray) entries = gather(list, feed);

    if (rows < 1)
        return;
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        if ((widths[column] = width_of(column, entries, screen->columns)))
            screen_field(screen, STYLE_BAR, widths[column], columns[column].heading);
    screen_repeat(screen, STYLE_BAR, ' ', screen->columns);
    screen_end_line(screen);
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);

        for (enum column column = 0; column < COLUMN_COUNT; column++)
            if (widths[column])
                screen_field(screen, column == COLUMN_STATE ? entry->style : STYLE_PLAIN,
                             widths[column], entry->texts[column] ?: "");
        screen_end_line(screen);
    }
}
