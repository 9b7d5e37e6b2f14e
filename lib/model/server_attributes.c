#include "lib/model/attribute.h"

#define NO_POLLING "Capstan acts on events, and polls nothing"
#define NO_MAIL "this version of Capstan sends no mail"
#define ONE_LOG "Capstan writes one log at one level; rotate it with logrotate's copytruncate"
#define ANY_HOST "any host that has the MUNGE key may submit; acl_hosts restricts that"
#define NOT_NEEDED "it tunes a part of TORQUE that Capstan does not have"

/* Names that TORQUE prints in every dump. None of them restricts users. */
#define INERT(name, type, why)                                                                     \
    {                                                                                              \
        name, type, ROLE_MANAGER, why, .flags = ATTRIBUTE_INERT                                    \
    }

static const struct attribute rows[] = {
    {"server_state", TYPE_WORD, ROLE_NOBODY, "Active while scheduling is on, else Idle"},
    {"scheduling", TYPE_BOOLEAN, ROLE_OPERATOR, "Whether the server starts jobs by itself",
     "False"},
    {"max_running", TYPE_COUNT, ROLE_OPERATOR, "The most jobs that may run at once; 0 is no limit"},
    {"max_user_run", TYPE_COUNT, ROLE_OPERATOR,
     "The most jobs that one user may have running; 0 is no limit"},
    {"max_group_run", TYPE_COUNT, ROLE_OPERATOR,
     "The most jobs that one group may have running; 0 is no limit"},
    {"max_user_queuable", TYPE_COUNT, ROLE_OPERATOR,
     "The most unfinished jobs that one user may have; 0 is no limit"},
    {"total_jobs", TYPE_COUNT, ROLE_NOBODY, "The number of jobs, completed ones included"},
    {"state_count", TYPE_TEXT, ROLE_NOBODY, "The number of jobs in each state"},
    {"acl_host_enable", TYPE_BOOLEAN, ROLE_MANAGER,
     "Whether only acl_hosts and the server's own host may send commands", "False"},
    {"acl_hosts", TYPE_LIST, ROLE_MANAGER,
     "Hosts that may send commands; * is a wildcard, and a leading - denies"},
    {"acl_user_enable", TYPE_BOOLEAN, ROLE_MANAGER,
     "Whether only acl_users, operators and managers may send commands", "False"},
    {"acl_users", TYPE_LIST, ROLE_MANAGER,
     "Users that may send commands, as USER[@HOST]; a leading - denies"},
    {"acl_roots", TYPE_LIST, ROLE_MANAGER,
     "Where root may submit jobs from, as root[@HOST]; when unset, nowhere"},
    {"managers", TYPE_LIST, ROLE_MANAGER,
     "Managers, as USER@HOST, besides root and the server's user on its own host"},
    {"operators", TYPE_LIST, ROLE_MANAGER, "Operators, as USER@HOST"},
    {"default_queue", TYPE_WORD, ROLE_OPERATOR, "The queue for jobs that name none"},
    {"query_other_jobs", TYPE_BOOLEAN, ROLE_MANAGER, "Whether users see other users' jobs",
     "False"},
    {"resources_available", TYPE_RESOURCES, ROLE_OPERATOR,
     "nodect is the most nodes that a request may name; the others cap what running jobs use "
     "together",
     .choices = "nodect,ncpus,procs,procct,mem,gpus"},
    {"resources_default", TYPE_RESOURCES, ROLE_OPERATOR,
     "Resources for jobs that, like their queue, name none"},
    {"resources_max", TYPE_RESOURCES, ROLE_OPERATOR,
     "The most that one job may ask for, where its queue sets no maximum"},
    {"resources_assigned", TYPE_RESOURCES, ROLE_NOBODY, "What running jobs use together"},
    {"node_match_policy", TYPE_CHOICE, ROLE_MANAGER,
     "How a job's chunks share nodes: on distinct nodes where they can, doubled up first, or never "
     "doubled up",
     "flexible", .choices = "flexible,pack,exactnode"},
    {"node_check_rate", TYPE_SECONDS, ROLE_MANAGER,
     "How long a node may be silent before it is marked down", "60", .min = 3},
    {"down_on_error", TYPE_BOOLEAN, ROLE_MANAGER,
     "Whether a node is down while its health check reports an error", "True"},
    {"prologue_failure_limit", TYPE_COUNT, ROLE_MANAGER,
     "How often in a row a node's prologue may fail before the node is taken offline; 0 is never",
     "3"},
    {"comment", TYPE_TEXT, ROLE_OPERATOR, "A note for people"},
    {"pbs_version", TYPE_TEXT, ROLE_NOBODY,
     "The version of TORQUE that is matched, and Capstan's own"},
    {"owner_purge", TYPE_BOOLEAN, ROLE_MANAGER,
     "Whether users may purge their own jobs with qdel -p", "False"},
    {"kill_delay", TYPE_SECONDS, ROLE_OPERATOR,
     "The time between SIGTERM and SIGKILL, where the queue sets none", "2"},
    {"keep_completed", TYPE_SECONDS, ROLE_OPERATOR,
     "How long qstat shows a completed job, where the queue does not say", "3600"},
    {"job_history_duration", TYPE_DURATION, ROLE_MANAGER,
     "How long the store keeps the record of a completed job", "720:00:00"},
    {"next_job_number", TYPE_INTEGER, ROLE_MANAGER,
     "The number that the next job gets; it can only be raised", .max = INT64_C(999999999999)},
    INERT("scheduler_iteration", TYPE_COUNT, NO_POLLING),
    INERT("job_stat_rate", TYPE_COUNT, NO_POLLING),
    INERT("poll_jobs", TYPE_BOOLEAN, NO_POLLING),
    INERT("node_ping_rate", TYPE_COUNT, NO_POLLING),
    INERT("mail_from", TYPE_WORD, NO_MAIL),
    INERT("mail_domain", TYPE_WORD, NO_MAIL),
    INERT("log_events", TYPE_COUNT, ONE_LOG),
    INERT("log_level", TYPE_COUNT, ONE_LOG),
    INERT("log_file_max_size", TYPE_COUNT, ONE_LOG),
    INERT("log_file_roll_depth", TYPE_COUNT, ONE_LOG),
    INERT("log_keep_days", TYPE_COUNT, ONE_LOG),
    INERT("submit_hosts", TYPE_LIST, ANY_HOST),
    INERT("allow_node_submit", TYPE_BOOLEAN, ANY_HOST),
    INERT("node_pack", TYPE_BOOLEAN,
          "jobs always go to the fullest nodes that hold them; see also node_match_policy"),
    INERT("auto_node_np", TYPE_BOOLEAN,
          "a node always has the CPUs that its mom reports, unless its np is set"),
    INERT("tcp_timeout", TYPE_COUNT, NOT_NEEDED),
    INERT("note_append_on_error", TYPE_BOOLEAN, NOT_NEEDED),
    INERT("mom_job_sync", TYPE_BOOLEAN, NOT_NEEDED),
    INERT("job_start_timeout", TYPE_COUNT, NOT_NEEDED),
    INERT("moab_array_compatible", TYPE_BOOLEAN, NOT_NEEDED),
    INERT("nppcu", TYPE_COUNT, NOT_NEEDED),
    INERT("timeout_for_job_delete", TYPE_COUNT, NOT_NEEDED),
    INERT("timeout_for_job_requeue", TYPE_COUNT, NOT_NEEDED),
};

const struct attribute_table server_attributes = {"server", rows, G_N_ELEMENTS(rows)};
