#include "clients/user/tracejob/trace.h"

#include <string.h>

#include "clients/common/past_jobs.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/accounting.h"

#define DELETION "Job deleted at request of "
#define REQUEUE "requeued: "

struct tracer {
    const struct attrs *job;
    GArray *lines;
    int64_t time_ms; /* of the next line */
};

static void clear_line(void *line)
{
    g_free(((struct trace_line *)line)->text);
}

static G_GNUC_PRINTF(4, 5) void add(struct tracer *tracer, enum source source,
                                    enum event_class class, const char *format, ...)
{
    struct trace_line line = {tracer->time_ms, source, class, FORMAT_ARGUMENTS(format)};

    g_array_append_val(tracer->lines, line);
}

static void add_record(struct tracer *tracer, enum account_type type)
{
    g_autofree char *text = accounting_text(type, tracer->job);

    add(tracer, SOURCE_ACCOUNTING, CLASS_NONE, "%s", g_strchomp(text));
}

static const char *fact(const struct tracer *tracer, const char *name)
{
    return attrs_get(tracer->job, name);
}

/* Attributes have whole seconds, and events milliseconds. Time never runs backwards for that. */
static void advance_to(struct tracer *tracer, const char *attribute)
{
    tracer->time_ms = MAX(tracer->time_ms, attrs_get_number(tracer->job, attribute, 0) * 1000);
}

static char *first_queue(const struct tracer *tracer)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\d+ (?:routed|moved) from queue (\\S+)",
                             fact(tracer, "events") ?: "", G_REGEX_RAW | G_REGEX_MULTILINE, 0);

    return g_strdup(parts[0] && parts[1] ? parts[1] : fact(tracer, "queue"));
}

static void add_submission(struct tracer *tracer)
{
    g_autofree char *queue = first_queue(tracer);

    advance_to(tracer, "ctime");
    add(tracer, SOURCE_SERVER, CLASS_JOB, "enqueuing into %s, state 1 hop 1", queue);
    add(tracer, SOURCE_SERVER, CLASS_JOB,
        "Job Queued at request of %s, owner = %s, job name = %s, queue = %s",
        fact(tracer, "Job_Owner"), fact(tracer, "Job_Owner"), fact(tracer, "Job_Name"), queue);
    add(tracer, SOURCE_ACCOUNTING, CLASS_NONE, "queue=%s", queue);
}

static void add_start(struct tracer *tracer)
{
    advance_to(tracer, "start_time");
    add(tracer, SOURCE_SCHEDULER, CLASS_SCHED, "Job Run");
    add(tracer, SOURCE_SERVER, CLASS_JOB, "Job Run on %s", fact(tracer, "exec_host"));
    add_record(tracer, ACCOUNT_STARTED);
    if (fact(tracer, "session_id"))
        add(tracer, SOURCE_MOM, CLASS_JOB, "Started, pid = %s", fact(tracer, "session_id"));
}

static void add_event(struct tracer *tracer, int64_t time_ms, const char *text)
{
    tracer->time_ms = MAX(tracer->time_ms, time_ms);
    add(tracer, SOURCE_SERVER, CLASS_JOB, "%s", text);
    if (g_str_has_prefix(text, DELETION))
        add(tracer, SOURCE_ACCOUNTING, CLASS_NONE, "requestor=%s", text + strlen(DELETION));
}

/* Within the second of the start, only the kind of event tells. */
static bool follows_start(const struct tracer *tracer, int64_t time_ms, const char *text)
{
    int64_t start = attrs_get_number(tracer->job, "start_time", 0);

    return time_ms / 1000 > start
        || (time_ms / 1000 == start
            && (g_str_has_prefix(text, DELETION) || text_equal(text, "suspended")));
}

/* The attributes tell only of the last run. */
static bool requeue_is_ahead(char **events)
{
    for (; *events; events++)
        if (g_str_has_prefix(*events + strspn(*events, "0123456789 "), REQUEUE))
            return true;
    return false;
}

static void add_course(struct tracer *tracer)
{
    g_auto(GStrv) events = g_strsplit(fact(tracer, "events") ?: "", "\n", -1);
    bool start_is_due = fact(tracer, "exec_host") != NULL;

    for (char **event = events; *event && **event; event++) {
        char *text;
        int64_t time_ms = g_ascii_strtoll(*event, &text, 10);

        text += *text == ' ';
        if (start_is_due && follows_start(tracer, time_ms, text) && !requeue_is_ahead(event)) {
            add_start(tracer);
            start_is_due = false;
        }
        add_event(tracer, time_ms, text);
    }
    if (start_is_due)
        add_start(tracer);
}

static void add_end(struct tracer *tracer)
{
    g_autofree char *outcome = accounting_outcome(tracer->job);

    advance_to(tracer, "comp_time");
    if (job_last_words(tracer->job))
        add(tracer, SOURCE_SERVER, CLASS_JOB, "%s", job_last_words(tracer->job));
    if (fact(tracer, "exit_status"))
        add(tracer, SOURCE_SERVER, CLASS_JOB_USAGE, "%s", outcome);
    if (fact(tracer, "exec_host"))
        add_record(tracer, ACCOUNT_ENDED);
}

GArray *trace_of(const struct attrs *job, int64_t now_ms)
{
    struct tracer tracer = {job, g_array_new(FALSE, FALSE, sizeof(struct trace_line))};

    g_array_set_clear_func(tracer.lines, clear_line);
    add_submission(&tracer);
    add_course(&tracer);
    if (fact(&tracer, "comp_time")) {
        add_end(&tracer);
    } else if (job_last_words(job)) {
        tracer.time_ms = MAX(tracer.time_ms, now_ms);
        add(&tracer, SOURCE_SCHEDULER, CLASS_SCHED, "%s", job_last_words(job));
    }
    return tracer.lines;
}
