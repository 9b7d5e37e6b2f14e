#include "lib/base/ranges.h"
#include "lib/model/attribute.h"

#define NO_PORT "pbs_mom dials the server, and listens on no port"

static const struct attribute rows[] = {
    {"state", TYPE_LIST, ROLE_OPERATOR,
     "free, job-exclusive, busy, down or offline; only free and offline can be set"},
    {"power_state", TYPE_WORD, ROLE_NOBODY, "Always Running", "Running"},
    {"np", TYPE_INTEGER, ROLE_MANAGER,
     "The CPUs that jobs may use; when unset, what the mom reports", .min = 1,
     .max = RANGES_MAX_INDEX},
    {"properties", TYPE_LABELS, ROLE_MANAGER, "Names that a request can select the node by"},
    {"ntype", TYPE_CHOICE, ROLE_MANAGER, "The kind of node", "cluster", .choices = "cluster"},
    {"jobs", TYPE_TEXT, ROLE_NOBODY, "The jobs on the node, each after its CPUs"},
    {"gang_jobs", TYPE_TEXT, ROLE_NOBODY,
     "Its time-shared jobs, each as CPUS/JOB:ROW:SHARE:RUNS:TURNS. TURNS are the rows that its "
     "CPUs rotate through, and RUNS those of them in which it runs"},
    {"gang_switch_us", TYPE_COUNT, ROLE_NOBODY,
     "The microseconds from the edge of a slot until its slowest job has been stopped or started, "
     "as a running mean"},
    {"status", TYPE_TEXT, ROLE_NOBODY,
     "What the mom last reported: hardware, memory, load, confinement and health"},
    {"note", TYPE_TEXT, ROLE_OPERATOR, "A note for people"},
    {"gpus", TYPE_INTEGER, ROLE_MANAGER,
     "The GPUs that jobs may use; when unset, what the mom reports", .max = RANGES_MAX_INDEX},
    {"resources_available", TYPE_RESOURCES, ROLE_MANAGER,
     "The memory that jobs may use; when unset, what the mom reports", .choices = "mem"},
    {"mom_service_port", TYPE_COUNT, ROLE_MANAGER, NO_PORT, .flags = ATTRIBUTE_INERT},
    {"mom_manager_port", TYPE_COUNT, ROLE_MANAGER, NO_PORT, .flags = ATTRIBUTE_INERT},
};

const struct attribute_table node_attributes = {"node", rows, G_N_ELEMENTS(rows)};
