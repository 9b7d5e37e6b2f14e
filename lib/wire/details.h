/* The names used in the options of job requests and in the details of run notes. They are part of
 * the protocol. A request with an option that the server does not know is refused; an unknown
 * detail is passed over, so that a newer peer can add one. */
#pragma once

/* MSG_STATUS of jobs. An array is listed as one job, or with OPTION_TASKS as its tasks instead;
 * with OPTION_BUNDLES as well, tasks that have been treated alike are one entry, as they always are
 * in the history. With OPTION_HISTORY the listing is of the jobs that are past keep_completed, and
 * of no others; and with OPTION_SINCE, a time, it may leave out those that ended before. */
#define OPTION_TASKS "tasks"
#define OPTION_BUNDLES "bundles"
#define OPTION_HISTORY "history"
#define OPTION_SINCE "since"
/* The same, for an external scheduler: no jobs in routing queues; sizes as nodes=; and only as many
 * of an array's tasks queued as its limit lets start, with the others held. */
#define OPTION_SCHEDULABLE "schedulable"
/* MSG_STATUS of jobs or of nodes, in place of a name: up to MOST_NAMES, parted by commas. Those
 * that do not exist, or that the caller may not see, are left out. It goes with no other option. */
#define OPTION_NAMES "names"
#define MOST_NAMES 4096
/* MSG_CHANGES: hold the reply back while there is nothing to tell; and tell of no job but this. */
#define OPTION_WAIT "wait"
#define OPTION_JOB "job"
/* Its reply: changes have been left out, so list everything; and there are more than it holds. */
#define DETAIL_LIST_AGAIN "list_again"
#define DETAIL_MORE "more"
/* Requests that can act on many tasks of an array: only on those with these indices. */
#define OPTION_RANGE "range"
/* MSG_ALTER: the most tasks of the array that may run at once. */
#define OPTION_SLOT_LIMIT "slot_limit"
/* MSG_MOVE. */
#define OPTION_QUEUE "queue"
/* MSG_SWAP: the other job's id. */
#define OPTION_OTHER "other"
/* MSG_SHUTDOWN: quick leaves jobs running, and immediate and delay requeue the rerunnable ones. */
#define OPTION_MANNER "manner"
/* MSG_DELETE. */
#define OPTION_DELAY "delay" /* seconds between SIGTERM and SIGKILL */
#define OPTION_MESSAGE "message"
#define OPTION_PURGE "purge"
/* MSG_HOLD and MSG_RELEASE. */
#define OPTION_HOLDS "holds"
/* MSG_RELEASE: also end its back-off after failed starts, and let it try the same nodes again. */
#define OPTION_DEFERRAL "deferral"
/* MSG_FORECAST and MSG_DRY_RUN answer with each job's queue and cpu_count, its
 * Resource_List.walltime if it has one, and these, supposing that all jobs run to their limits and
 * no others come. One that has no start has a wait_reason. An array has its first task's. */
#define FORECAST_START "start_time"
#define FORECAST_END "comp_time"
#define FORECAST_HOSTS "exec_host"
/* MSG_OPENINGS takes user, group, account, queue and qos: whom a job would run for, by default the
 * caller. It answers with each node that such a job could start on now. The value is a list of
 * CPUS:SECONDS, the most CPUs first: so many are free for so long, or with 0 for ever. */
#define OPENING_CPUS "cpus"
/* MSG_RUN. */
#define OPTION_HOSTS "hosts"
/* MSG_SIGNAL, and the detail of MSG_ORDER_SIGNAL. */
#define OPTION_SIGNAL "signal"
/* MSG_RERUN: do not wait for a node that is down. */
#define OPTION_FORCE "force"
/* MSG_MESSAGE and MSG_ORDER_MESSAGE, with OPTION_MESSAGE: o, e or both. */
#define OPTION_STREAMS "streams"
/* MSG_ATTACH. */
#define OPTION_PORT "port"         /* a random number by which the client is addressed */
#define OPTION_TERMINAL "terminal" /* it is the interactive job's user */
#define OPTION_FROM_RUN "from_run" /* wait until a run with at least this number has started */

/* MSG_ORDER_START's job: the node's index among the job's; the job's CPUs there, in hundredths,
 * and memory, in bytes; which of the node's CPUs and GPUs it has; and the node's np. */
#define DETAIL_SHARE_INDEX "share.index"
#define DETAIL_SHARE_CPUS "share.ncpus"
#define DETAIL_SHARE_MEMORY "share.mem"
#define DETAIL_SHARE_CPU_INDICES "share.cpu_indices"
#define DETAIL_SHARE_GPU_INDICES "share.gpu_indices"
#define DETAIL_SHARE_NP "share.np"
/* With select=: the threads of a rank on this node; and the ranks on each node, between commas. */
#define DETAIL_SHARE_THREADS "share.threads"
#define DETAIL_RANKS "ranks"

/* MSG_ORDER_START's job and MSG_ORDER_STOP: seconds between SIGTERM and SIGKILL. */
#define DETAIL_KILL_DELAY "kill_delay"
/* MSG_ORDER_STOP, MSG_ORDER_SIGNAL and MSG_RUN_END: why the run ends, for people. */
#define DETAIL_REASON "reason"
/* MSG_ORDER_STOP: the exit status to give the run. MSG_RUN_END: the one that it has. */
#define DETAIL_EXIT_STATUS "exit_status"
/* MSG_ORDER_STOP and MSG_RUN_END: the job is to run again, so its output is set aside. */
#define DETAIL_RERUN "rerun"
/* MSG_RUN_END: the start failed for a cause that is the node's, and not the job's. The value is
 * FAULT_PROLOGUE or FAULT_NODE. */
#define DETAIL_FAULT "fault"
#define FAULT_PROLOGUE "prologue"
#define FAULT_NODE "node"
/* MSG_RUN_END, with JOB_EXIT_RETRY: its files could not be staged in, so the job waits long. */
#define DETAIL_STAGE_IN_FAILED "stage_in_failed"
/* MSG_RUN_END: output or staged files could not be delivered. The reason says where they are. */
#define DETAIL_UNDELIVERED "undelivered"
/* MSG_ORDER_LIMITS, besides Resource_List and Rerunable: the job is to stand still. */
#define DETAIL_SUSPENDED "suspended"
/* MSG_RUN_PROGRESS and MSG_RUN_END: root's prologue has let the job pass; and so has all else. */
#define DETAIL_PROLOGUE_PASSED "prologue_passed"
#define DETAIL_READY "ready"
/* MSG_RUN_PROGRESS, the job has a limit on the sum over its nodes, so the figures are not to wait
 * for the node's next report. */
#define DETAIL_LIMITED "limited"
/* MSG_RUN_PROGRESS and MSG_ORDER_STOP: the script has ended, and the rest is cleaning up. */
#define DETAIL_EXITING "exiting"
/* MSG_RUN_PROGRESS and MSG_RUN_END: the script's process id. They also have the names of
 * lib/model/usage.h. MSG_ORDER_CONCLUDE has those for the other nodes together, and the exit status
 * and the reason if one of them ended the job. */
#define DETAIL_SESSION "session_id"
#define DETAIL_USED "resources_used"

/* MSG_ORDER_START's job and MSG_ORDER_TURNS: when a time-shared job runs; see lib/model/turns.h. */
#define DETAIL_TURNS "gang.turns"
/* MSG_ORDER_TURNS: the server has new turns in mind. Once the keeper knows the server's clock, it
 * gives this number back in MSG_RUN_PROGRESS. */
#define DETAIL_QUESTION "gang.question"
#define DETAIL_ANSWER "gang.answer"
/* MSG_RUN_PROGRESS: the mean time from the edge of a slot to the end of the switch. */
#define DETAIL_SWITCH_TIME "gang.switch_us"
/* MSG_ORDER_CLOCK: the server's time less the node's monotonic time. */
#define DETAIL_CLOCK_OFFSET "gang.clock_offset_us"

/* MSG_ORDER_START's job: for how long the run may go on after its node has sent a report that the
 * server answered. MSG_ORDER_LEASE: when the last was sent, by the node's monotonic clock. */
#define DETAIL_LEASE "lease_ms"
#define DETAIL_LEASE_FROM "lease_from_us"

/* A node's status: down or busy if it wants no jobs, what its health check said, and how its CPUs
 * are grouped (see lib/model/cpu_groups.h). */
#define STATUS_STATE "state"
#define STATUS_MESSAGE "message"
#define STATUS_CPU_GROUPS "cpu_groups"
/* How far its time of day is ahead of the server's, and by how much that figure may be wrong. */
#define STATUS_CLOCK_OFFSET "clock_offset_us"
#define STATUS_CLOCK_ERROR "clock_error_us"
