#include "server/jobs/settle.h"

#include "server/jobs/depends.h"
#include "server/jobs/external.h"
#include "server/jobs/gang.h"
#include "server/jobs/loading.h"
#include "server/jobs/routing.h"
#include "server/jobs/schedule.h"

/* A start may meet a dependency, and a job that routing ends may defeat one. */
void jobs_settle(struct jobs *jobs)
{
    jobs_end_loading(jobs);
    world_ring_alarms(jobs->world);
    jobs->effort = 0;
    do {
        depends_settle(jobs);
        routing_settle(jobs);
        jobs_schedule(jobs);
    } while (g_hash_table_size(jobs->to_reconsider) || waitlist_has_untried(jobs->unrouted));
    gang_settle(jobs);
    external_settle(jobs);
    principals_store(&jobs->principals);
    world_store(jobs->world);
}
