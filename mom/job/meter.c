#include "mom/job/meter.h"

#include <inttypes.h>

#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/job_id.h"

/* A young job is sampled often, so that a short one gets figures too. */
#define FIRST_INTERVAL_MS 250
#define LONGEST_INTERVAL_S 10
#define MEMORY_INTERVAL_MS 1000
/* The server sums the CPU time of a job's nodes, and so learns of a breach this part late. */
#define SHARED_CPUT_SAMPLES 20

static int64_t children_cpu_ms(const struct rusage *children)
{
    return (children->ru_utime.tv_sec + children->ru_stime.tv_sec) * 1000
         + (children->ru_utime.tv_usec + children->ru_stime.tv_usec) / 1000;
}

void meter_run_clock(struct meter *meter, bool running)
{
    gint64 now = g_get_monotonic_time();

    if (meter->running_since_us)
        meter->earlier_us += now - meter->running_since_us;
    meter->running_since_us = running ? now : 0;
    meter->usage.wall_ms = meter->earlier_us / 1000;
}

void meter_discount_children(struct meter *meter)
{
    struct rusage children;

    getrusage(RUSAGE_CHILDREN, &children);
    meter->outside_cpu_ms = children_cpu_ms(&children);
}

/* Its resident memory, with each shared page divided among those who share it. */
static int64_t proportional_bytes(const struct process *process)
{
    g_autofree char *text = process_read(process->pid, "smaps_rollup");

    return text ? text_figure(text, "Pss:") << 10 : process->resident_bytes;
}

void meter_sample(struct meter *meter, const struct job *job, bool alive)
{
    g_autoptr(GArray) processes = alive ? process_descendants() : NULL;
    struct cell_usage counted = cell_measure(&job->cell);
    struct usage *usage = &meter->usage;
    struct usage sum = {0};
    struct rusage children;

    getrusage(RUSAGE_CHILDREN, &children);
    for (guint i = 0; processes && i < processes->len; i++) {
        const struct process *process = &g_array_index(processes, struct process, i);

        sum.cpu_ms += process->cpu_ms;
        sum.virtual_bytes += process->virtual_bytes;
        if (counted.memory_bytes < 0)
            sum.memory_bytes += proportional_bytes(process);
    }
    meter->sampled_bytes = sum.memory_bytes;
    usage->resident_bytes = counted.resident_bytes < 0 ? sum.memory_bytes : counted.resident_bytes;
    meter->oom_kills = MAX(meter->oom_kills, counted.oom_kills);
    if (counted.cpu_ms < 0)
        counted.cpu_ms = sum.cpu_ms + children_cpu_ms(&children) - meter->outside_cpu_ms;
    if (counted.memory_bytes < 0)
        counted.memory_bytes = MAX(sum.memory_bytes, (int64_t)children.ru_maxrss << 10);
    meter_run_clock(meter, meter->running_since_us);
    usage->cpu_ms = MAX(usage->cpu_ms, counted.cpu_ms);
    usage->memory_bytes = MAX(usage->memory_bytes, counted.memory_bytes);
    usage->virtual_bytes =
        MAX(MAX(usage->virtual_bytes, sum.virtual_bytes), (int64_t)children.ru_maxrss << 10);
}

bool meter_has_new_oom_kill(const struct meter *meter, const struct job *job)
{
    return job_memory_limit(job) && cell_measure(&job->cell).oom_kills > meter->oom_kills;
}

static char *memory_breach(const struct meter *meter, const struct job *job)
{
    int64_t limit = job_memory_limit(job);
    int64_t peak = meter->usage.memory_bytes;
    g_autofree char *size = format_size(limit);

    if (!limit || (meter->sampled_bytes <= limit && !meter->oom_kills))
        return NULL;
    /* The kernel charges memory in batches, so a peak at the limit may stay a little below it. */
    if (peak < limit - limit / 10 - (4 << 20))
        return g_strdup_printf("node %s ran out of memory, with the job at %" PRId64
                               " bytes of its %s",
                               job_node(job), peak, size);
    return g_strdup_printf("mem %" PRId64 " exceeded limit %" PRId64 " (%s on %s)",
                           MAX(peak, limit), limit, size, job_node(job));
}

char *meter_breach(const struct meter *meter, const struct job *job, int *exit_status)
{
    struct usage enforced = {
        .wall_ms = job_limit(job, "walltime") ? meter->usage.wall_ms : 0,
        .cpu_ms = job_limit(job, "cput") ? meter->usage.cpu_ms : 0,
        .virtual_bytes = job_limit(job, "vmem") ? meter->usage.virtual_bytes : 0,
    };

    *exit_status = JOB_EXIT_OVER_MEMORY;
    return memory_breach(meter, job)
             ?: usage_breach(&enforced, &job->spooled.order.job, exit_status);
}

int64_t meter_next_sample_ms(const struct meter *meter, const struct job *job)
{
    const struct usage *usage = &meter->usage;
    int64_t longest_s =
        attrs_get_number(&job->spooled.settings, SETTING_CHECK_POLL_TIME, LONGEST_INTERVAL_S);
    int64_t delay = MIN(usage->wall_ms, longest_s * 1000);
    int64_t walltime = job_limit(job, "walltime");
    int64_t cput = job_limit(job, "cput");

    if (job_memory_limit(job) && meter->sampled_bytes)
        delay = MIN(delay, MEMORY_INTERVAL_MS);
    if (cput && job_has_sisters(job))
        delay = MIN(delay, cput * 1000 / layout_slot_count(job->layout) / SHARED_CPUT_SAMPLES);
    if (cput)
        delay = MIN(delay, (cput * 1000 - usage->cpu_ms) / g_get_num_processors());
    delay = MAX(delay, FIRST_INTERVAL_MS);
    /* A clock that stands may run again at any moment. */
    return walltime ? MIN(delay, MAX(walltime * 1000 - usage->wall_ms,
                                     meter->running_since_us ? 10 : FIRST_INTERVAL_MS))
                    : delay;
}
