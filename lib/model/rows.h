/* Rows that several tables have, and those for the names in dumps that Capstan does not act on. */
#pragma once

#include "lib/model/attribute.h"

/* Kept, with a warning. It must be one that restricts no user. */
#define INERT(name, type, why)                                                                     \
    {                                                                                              \
        name, type, ROLE_MANAGER, why, .flags = ATTRIBUTE_INERT                                    \
    }
/* The same, for NAME.RESOURCE. */
#define INERT_RESOURCES(name, why, resources)                                                      \
    {                                                                                              \
        name, TYPE_RESOURCES, ROLE_MANAGER, why, .flags = ATTRIBUTE_INERT, .choices = "",          \
                                                 .unheeded = (resources)                           \
    }
/* It would restrict users, so it takes only the values that do not. */
#define REFUSED(name, type, harmless, why)                                                         \
    {                                                                                              \
        name, type, ROLE_MANAGER, why, .flags = ATTRIBUTE_INERT | ATTRIBUTE_REFUSED,               \
                                       .choices = (harmless)                                       \
    }
/* A figure that the old server worked out, and printed as if it were a setting. */
#define DUMPED(name)                                                                               \
    {                                                                                              \
        name, TYPE_TEXT, ROLE_NOBODY, "Only in the dumps of other servers",                        \
            .flags = ATTRIBUTE_DUMPED                                                              \
    }

/* One of PBS Pro's quotas; see lib/model/entity_limits.h. */
#define QUOTA(name, help)                                                                          \
    {                                                                                              \
        name, TYPE_COUNT, ROLE_OPERATOR, help, .flags = ATTRIBUTE_BY_ENTITY                        \
    }
#define COUNTED_RESOURCES "nodect,nodes,ncpus,procs,procct,mem,gpus,ngpus"
#define RESOURCE_QUOTA(name, how, help)                                                            \
    {                                                                                              \
        name, TYPE_RESOURCES, ROLE_OPERATOR, help, .flags = (how), .choices = COUNTED_RESOURCES    \
    }

#define NO_POLLING "Capstan acts on events, and polls nothing"
#define NO_PREEMPTION                                                                              \
    "Capstan preempts by QOS; its soft limits are job_limit, cpu_limit and node_limit"
#define NO_CHECKPOINTS "Capstan takes no checkpoints"
#define NO_RESERVATIONS                                                                            \
    "in Capstan only operators make reservations; see pbs_reservation_attributes(7)"
#define NO_PROVISIONING "Capstan neither installs nodes nor manages their power"
#define NO_KERBEROS "Capstan knows users by MUNGE, and handles no other credentials"
#define ONE_POLICY                                                                                 \
    "Capstan has settings of its own for its policy; see the Scheduling page of its manual"
#define TORQUE_ONLY "it tunes a part of TORQUE that Capstan does not have"
#define PRO_ONLY "it tunes a part of PBS Pro that Capstan does not have"

/* The quotas that the server and a queue both have. */
#define QUOTA_ROWS                                                                                 \
    QUOTA("max_queued", "The most unfinished jobs"),                                               \
        RESOURCE_QUOTA("max_queued_res", ATTRIBUTE_BY_ENTITY,                                      \
                       "The most that unfinished jobs may ask for together"),                      \
        QUOTA("queued_jobs_threshold", "The most jobs that have yet to start"),                    \
        RESOURCE_QUOTA("queued_jobs_threshold_res", ATTRIBUTE_BY_ENTITY,                           \
                       "The most that those may ask for together"),                                \
        QUOTA("max_run", "The most jobs that may run at once"),                                    \
        RESOURCE_QUOTA("max_run_res", ATTRIBUTE_BY_ENTITY,                                         \
                       "The most that running jobs may use together"),                             \
        RESOURCE_QUOTA("max_user_res", 0,                                                          \
                       "The most that one user's running jobs may use together"),                  \
        RESOURCE_QUOTA("max_group_res", 0,                                                         \
                       "The most that one group's running jobs may use together"),                 \
        INERT("max_run_soft", TYPE_LIST, NO_PREEMPTION),                                           \
        INERT("max_user_run_soft", TYPE_COUNT, NO_PREEMPTION),                                     \
        INERT("max_group_run_soft", TYPE_COUNT, NO_PREEMPTION),                                    \
        {"max_run_res_soft", TYPE_RESOURCES, ROLE_MANAGER, NO_PREEMPTION,                          \
         .flags = ATTRIBUTE_INERT | ATTRIBUTE_BY_ENTITY},                                          \
        {"max_user_res_soft", TYPE_RESOURCES, ROLE_MANAGER, NO_PREEMPTION,                         \
         .flags = ATTRIBUTE_INERT},                                                                \
    {                                                                                              \
        "max_group_res_soft", TYPE_RESOURCES, ROLE_MANAGER, NO_PREEMPTION,                         \
            .flags = ATTRIBUTE_INERT                                                               \
    }

/* What users, groups, accounts, queues and QOS levels all have. */
#define SHARE_ROWS                                                                                 \
    {"fairshare_target", TYPE_TARGET, ROLE_OPERATOR, "Its due share of all usage"},                \
        {"job_limit", TYPE_LIMIT, ROLE_OPERATOR,                                                   \
         "The most of its jobs that may run at once. Past a soft limit they get only what no "     \
         "other job can use"},                                                                     \
        {"cpu_limit", TYPE_LIMIT, ROLE_OPERATOR, "The same for the CPUs that they have together"}, \
    {                                                                                              \
        "node_limit", TYPE_LIMIT, ROLE_OPERATOR,                                                   \
            "The same for the distinct nodes that they are on"                                     \
    }
#define QOS_ROWS                                                                                   \
    {"qos_default", TYPE_WORD, ROLE_MANAGER, "The QOS of its jobs that ask for none"},             \
    {                                                                                              \
        "qos_list", TYPE_LIST, ROLE_MANAGER, "Other QOS levels that its jobs may ask for"          \
    }
