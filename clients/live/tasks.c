#include "clients/live/tasks.h"

#include "clients/policy/workload.h"

struct task_counts task_counts_of(const struct object_status *job)
{
    struct task_counts counts = {
        .waiting = job_tasks(job, "Queued:") + job_tasks(job, "Held:") + job_tasks(job, "Waiting:"),
        .running = job_tasks(job, "Running:") + job_tasks(job, "Exiting:"),
        .failed = object_number(job, "array_failed_count", 0),
    };

    counts.done = job_tasks(job, "Complete:") - counts.failed;
    counts.all = counts.waiting + counts.running + counts.done + counts.failed;
    return counts;
}
