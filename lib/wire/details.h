/* The names used in the options of job requests and in the details of run notes. They are part of
 * the protocol. A request with an option that the server does not know is refused; an unknown
 * detail is passed over, so that a newer peer can add one. */
#pragma once

/* MSG_DELETE. */
#define OPTION_DELAY "delay" /* seconds between SIGTERM and SIGKILL */
#define OPTION_MESSAGE "message"
#define OPTION_PURGE "purge"
/* MSG_HOLD and MSG_RELEASE. */
#define OPTION_HOLDS "holds"
/* MSG_RUN. */
#define OPTION_HOSTS "hosts"
/* MSG_SIGNAL, and the detail of MSG_ORDER_SIGNAL. */
#define OPTION_SIGNAL "signal"

/* MSG_ORDER_START's job and MSG_ORDER_STOP: seconds between SIGTERM and SIGKILL. */
#define DETAIL_KILL_DELAY "kill_delay"
/* MSG_ORDER_STOP and MSG_RUN_END: why the run ends, for people. */
#define DETAIL_REASON "reason"
/* MSG_ORDER_STOP: the exit status to give the run. MSG_RUN_END: the one that it has. */
#define DETAIL_EXIT_STATUS "exit_status"
/* MSG_ORDER_STOP and MSG_RUN_END: the job is to run again, so its output is set aside. */
#define DETAIL_RERUN "rerun"
/* MSG_RUN_PROGRESS: the script has ended, and the keeper is cleaning up. */
#define DETAIL_EXITING "exiting"
/* MSG_RUN_PROGRESS and MSG_RUN_END carry these job attributes too. */
#define DETAIL_SESSION "session_id"
#define DETAIL_USED "resources_used"
