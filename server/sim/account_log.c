/* TORQUE's and Capstan's accounting logs: DATE TIME;TYPE;ID;NAME=VALUE... An E record has all that
 * a replay needs. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/accounting.h"
#include "lib/model/job_id.h"
#include "lib/model/request.h"
#include "server/sim/formats.h"

enum record_part {
    PART_TIME,
    PART_TYPE,
    PART_ID,
    PART_TEXT,
    PART_COUNT
};

bool account_log_has_line(const char *line)
{
    return text_matches("?*/?*/?* ?*:?*:?*;?;*;*", line) && g_ascii_isdigit(*line);
}

/* TORQUE leaves blanks in values, so a word may have no name. */
static struct attrs read_fields(char *text)
{
    struct attrs fields = {0};

    for (char *word; (word = strtok_r(text, " ", &text));) {
        const char *name = strsep(&word, "=");

        if (word && *name && *word)
            attrs_append(&fields, name, word);
    }
    return fields;
}

/* What is missing is 0. */
static bool read_time(const struct attrs *fields, const char *name, int64_t *seconds,
                      GError **error)
{
    const char *text = attrs_get(fields, name) ?: "0";

    return (parse_duration(text, seconds) && *seconds <= LATEST_TIME_S)
        || fail(error, PBSE_IVALREQ, "%s=%.40s is not a time", name, text);
}

/* A job that was held, or waited for another, comes when it became eligible. */
static bool read_submission(const struct attrs *fields, int64_t *submit_s, GError **error)
{
    static const char *const names[] = {"etime", "qtime", "ctime"};

    for (size_t i = 0; i < G_N_ELEMENTS(names) && !*submit_s; i++)
        if (!read_time(fields, names[i], submit_s, error))
            return false;
    return *submit_s || fail(error, PBSE_IVALREQ, "the record has no etime, qtime or ctime");
}

/* The walltime used leaves out suspensions and other jobs' turns. */
static bool read_run_time(const struct attrs *fields, int64_t *run_s, GError **error)
{
    int64_t start_s;
    int64_t end_s;

    if (!read_time(fields, "start", &start_s, error) || !read_time(fields, "end", &end_s, error))
        return false;
    if (attrs_get(fields, "resources_used.walltime"))
        return read_time(fields, "resources_used.walltime", run_s, error);
    *run_s = start_s ? end_s - start_s : 0;
    return end_s || fail(error, PBSE_IVALREQ, "the record has no end");
}

static void copy_resource(const struct attrs *fields, const char *resource, struct attrs *wishes)
{
    attrs_set_member(wishes, "Resource_List", resource,
                     attrs_get_member(fields, "Resource_List", resource));
}

/* Servers derive some of these from others, so only the first form that a record has is taken. */
static struct attrs read_wishes(const struct attrs *fields)
{
    static const char *const forms[][6] = {
        {"select", "place"},
        {"nodes", "procs", "mem", "pmem", "gpus"},
        {"procs", "mem", "pmem"},
        {"ncpus", "mem", "pmem", "gpus", "ngpus"},
    };
    struct attrs wishes = {0};
    size_t form = 0;

    while (form < G_N_ELEMENTS(forms) - 1
           && !attrs_get_member(fields, "Resource_List", forms[form][0]))
        form++;
    for (const char *const *resource = forms[form]; *resource; resource++)
        copy_resource(fields, *resource, &wishes);
    /* Parallel environments and slots need definitions that the simulated site may lack. */
    if (!job_sizes_given(&wishes) && job_sizes_given(fields))
        attrs_set(&wishes, "Resource_List.procs", attrs_get(fields, "total_execution_slots"));
    copy_resource(fields, "qos", &wishes);
    attrs_set(&wishes, "Account_Name", attrs_get(fields, "account"));
    return wishes;
}

static bool read_end(struct trace *trace, const char *id, char *text, GError **error)
{
    g_auto(Attrs) fields = read_fields(text);
    struct trace_job job = {id, attrs_get(&fields, "user"), attrs_get(&fields, "group") ?: "group",
                            attrs_get(&fields, "queue")};
    int64_t estimate_s;

    if (!job.user)
        return fail(error, PBSE_IVALREQ, "the record has no user");
    if (!read_submission(&fields, &job.submit_s, error)
        || !read_run_time(&fields, &job.run_s, error)
        || !read_time(&fields, "Resource_List.walltime", &estimate_s, error))
        return false;
    if (job.run_s <= 0) {
        trace->dropped++;
        return true;
    }
    job.wishes = read_wishes(&fields);
    trace_add(trace, job, estimate_s);
    return true;
}

bool account_log_read_line(struct trace *trace, char *line, GError **error)
{
    if (!account_log_has_line(line))
        return fail(error, PBSE_IVALREQ, "it is not of the form DATE TIME;TYPE;ID;TEXT");

    g_auto(GStrv) parts = g_strsplit(line, ";", PART_COUNT);
    bool is_whole_array = job_id_names_array(parts[PART_ID]);

    return *parts[PART_TYPE] != ACCOUNT_ENDED || is_whole_array
        || read_end(trace, parts[PART_ID], parts[PART_TEXT], error);
}
