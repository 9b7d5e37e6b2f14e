#include "clients/user/qsub/dry_run.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/wire/details.h"

GStrv dry_run_strip(char *const *words)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

    for (bool options_ended = false; *words; words++) {
        options_ended |= text_equal(*words, "--");
        if (options_ended || !text_equal(*words, "--dry-run"))
            g_strv_builder_add(kept, *words);
    }
    return g_strv_builder_end(kept);
}

static void print_start(int64_t start)
{
    int64_t wait_s = start - time(NULL);
    g_autofree char *wait = format_duration(MAX(wait_s, 0));
    g_autofree char *date = format_date(start);

    if (wait_s > 0)
        printf("It would start in %s, at %s", wait, date);
    else
        printf("It would start now");
}

void dry_run_report(const struct object_status *forecast)
{
    const struct attrs *job = &forecast->attributes;
    const char *walltime = attrs_get(job, "Resource_List.walltime");
    int64_t cpus = attrs_get_number(job, "cpu_count", 0);
    g_autofree char *reason = text_printable(attrs_get(job, "wait_reason") ?: "");

    printf("The job would be accepted into queue %s, for %" PRId64 " CPU%s and %s%s.\n",
           attrs_get(job, "queue") ?: "", cpus, plural(cpus),
           walltime ? "a walltime of " : "no walltime", walltime ?: "");
    if (attrs_get(job, FORECAST_START)) {
        print_start(attrs_get_number(job, FORECAST_START, 0));
        printf(", on %s.\n", attrs_get(job, FORECAST_HOSTS) ?: "");
    } else {
        printf("No start can be foreseen: %s.\n", reason);
    }
}
