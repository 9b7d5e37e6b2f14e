/* The Standard Workload Format: a job a line, in 18 numbers, of which -1 means unknown. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/sim/formats.h"

/* 1 January 2000, for a trace that does not say. To the core, a time of 0 means none. */
#define DEFAULT_ORIGIN_S 946684800

enum swf_field {
    SWF_NUMBER,
    SWF_SUBMIT_TIME,
    SWF_RUN_TIME = 3,
    SWF_CPUS_GIVEN,
    SWF_CPUS_ASKED = 7,
    SWF_ESTIMATE,
    SWF_USER = 11,
    SWF_GROUP,
    SWF_FIELDS = 18
};

/* Standing reservations and fair share's windows go by the calendar. */
static void read_comment(struct trace *trace, char *comment)
{
    static const char heading[] = "UnixStartTime:";

    if (g_str_has_prefix(g_strchug(comment), heading))
        parse_integer(g_strchug(comment + strlen(heading)), 0, LATEST_TIME_S, &trace->origin_s);
}

/* Some converters write fractions. */
static bool read_fields(char *line, int64_t *fields, GError **error)
{
    int count = 0;

    for (char *word, *end; (word = strtok_r(line, " \t", &line)); count++) {
        double value = (double)strtoll(word, &end, 10);

        if (*end)
            value = g_ascii_strtod(word, &end);
        if (*end || !isfinite(value))
            return fail(error, PBSE_IVALREQ, "field %d, '%.40s', is not a number", count + 1, word);
        if (count < SWF_FIELDS)
            fields[count] = llround(CLAMP(value, -1, LATEST_TIME_S));
    }
    if (count < SWF_FIELDS)
        return fail(error, PBSE_IVALREQ, "it has %d field%s, and SWF has %d", count, plural(count),
                    SWF_FIELDS);
    return fields[SWF_SUBMIT_TIME] >= 0
        || fail(error, PBSE_IVALREQ, "field 2, the time of submission, is negative");
}

static char *name_of(const char *kind, int64_t number)
{
    return number < 0 ? g_strdup(kind) : g_strdup_printf("%s%" PRId64, kind, number);
}

bool swf_read_line(struct trace *trace, char *line, GError **error)
{
    int64_t fields[SWF_FIELDS];

    if (*line == ';') {
        read_comment(trace, line + 1);
        return true;
    }
    if (!read_fields(line, fields, error))
        return false;

    int64_t cpus = fields[fields[SWF_CPUS_ASKED] > 0 ? SWF_CPUS_ASKED : SWF_CPUS_GIVEN];

    if (fields[SWF_RUN_TIME] <= 0 || cpus <= 0) {
        trace->dropped++;
        return true;
    }

    g_autofree char *id = g_strdup_printf("%" PRId64, fields[SWF_NUMBER]);
    g_autofree char *user = name_of("user", fields[SWF_USER]);
    g_autofree char *group = name_of("group", fields[SWF_GROUP]);
    struct trace_job job = {id, user, group, .submit_s = fields[SWF_SUBMIT_TIME],
                            .run_s = fields[SWF_RUN_TIME]};

    trace->origin_s = trace->origin_s ?: DEFAULT_ORIGIN_S;
    attrs_set_number(&job.wishes, "Resource_List.procs", cpus);
    trace_add(trace, job, fields[SWF_ESTIMATE]);
    return true;
}
