#include "mom/keeper/usage.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/base/process.h"
#include "lib/base/units.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"

/* A young job is sampled often, so that a short one gets figures too. */
#define FIRST_INTERVAL_MS 250
#define LONGEST_INTERVAL_MS 10000

static int64_t milliseconds(struct timeval time)
{
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

void usage_sample(struct usage *usage, bool alive)
{
    g_autoptr(GArray) processes = alive ? process_descendants() : NULL;
    struct process sum = {0};
    struct rusage reaped;

    getrusage(RUSAGE_CHILDREN, &reaped);
    for (guint i = 0; processes && i < processes->len; i++) {
        const struct process *process = &g_array_index(processes, struct process, i);

        sum.cpu_ms += process->cpu_ms;
        sum.resident_bytes += process->resident_bytes;
        sum.virtual_bytes += process->virtual_bytes;
    }
    sum.cpu_ms += milliseconds(reaped.ru_utime) + milliseconds(reaped.ru_stime);
    sum.resident_bytes = MAX(sum.resident_bytes, (int64_t)reaped.ru_maxrss * 1024);
    usage->wall_ms = (g_get_monotonic_time() - usage->started_us) / 1000;
    usage->cpu_ms = MAX(usage->cpu_ms, sum.cpu_ms);
    usage->peak_resident_bytes = MAX(usage->peak_resident_bytes, sum.resident_bytes);
    usage->peak_virtual_bytes =
        MAX(usage->peak_virtual_bytes, MAX(sum.virtual_bytes, sum.resident_bytes));
}

void usage_describe(const struct usage *usage, struct attrs *details)
{
    attrs_take(details, DETAIL_USED ".cput", format_duration(usage->cpu_ms / 1000));
    attrs_setf(details, DETAIL_USED ".mem", "%" PRId64 "kb", usage->peak_resident_bytes >> 10);
    attrs_setf(details, DETAIL_USED ".vmem", "%" PRId64 "kb", usage->peak_virtual_bytes >> 10);
    attrs_take(details, DETAIL_USED ".walltime", format_duration(usage->wall_ms / 1000));
}

char *usage_breach(const struct usage *usage, const struct job *job, int *exit_status)
{
    const struct {
        const char *resource;
        int64_t used;
        int exit_status;
    } limits[] = {
        {"walltime", usage->wall_ms / 1000, JOB_EXIT_OVER_WALLTIME},
        {"cput", usage->cpu_ms / 1000, JOB_EXIT_OVER_CPUT},
        {"vmem", usage->peak_virtual_bytes, JOB_EXIT_OVER_MEMORY},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        int64_t limit = job_resource(job, limits[i].resource);

        if (limit && limits[i].used >= limit) {
            *exit_status = limits[i].exit_status;
            return g_strdup_printf("%s %" PRId64 " exceeded limit %" PRId64, limits[i].resource,
                                   limits[i].used, limit);
        }
    }
    return NULL;
}

int64_t usage_next_sample_ms(const struct usage *usage, const struct job *job)
{
    int64_t delay = CLAMP(usage->wall_ms, FIRST_INTERVAL_MS, LONGEST_INTERVAL_MS);
    int64_t walltime = job_resource(job, "walltime");
    int64_t cput = job_resource(job, "cput");

    if (cput)
        delay = MIN(delay, MAX((cput * 1000 - usage->cpu_ms) / sysconf(_SC_NPROCESSORS_ONLN),
                               FIRST_INTERVAL_MS));
    if (walltime)
        delay = MIN(delay, MAX(walltime * 1000 - usage->wall_ms, 10));
    return delay;
}
