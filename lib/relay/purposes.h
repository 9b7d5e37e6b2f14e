/* What a conduit to a keeper can be opened for, and the names in the details of its parcels. They
 * are part of the protocol. */
#pragma once

/* The channels of PARCEL_DATA are numbered like a process's descriptors. */
#define CHANNEL_COUNT 3

/* PARCEL_OPEN: one of the purposes below. */
#define OPEN_PURPOSE "purpose"

/* Starts a task. PARCEL_STARTED has its TASK_ID, and the result its TASK_STATUS. PARCEL_SIGNAL
 * sends it a TASK_SIGNAL. */
#define PURPOSE_SPAWN "spawn"
#define SPAWN_SLOT "slot"         /* its line in $PBS_NODEFILE, from 0 */
#define SPAWN_ARGUMENT "argument" /* once for each, the program first */
#define SPAWN_COMMAND "command"   /* or else a line for the user's shell */
#define SPAWN_VARIABLE "variable" /* once for each, as NAME=VALUE */
#define SPAWN_INPUT "input"       /* its input comes down the conduit, and is not empty */
#define SPAWN_OUTPUT "output"     /* its output goes up the conduit, and not to the job's */
#define SPAWN_DETACHED "detached" /* the result comes at its start, and has its TASK_ID */
#define SPAWN_PARENT "parent"

/* These name a TASK_ID on the node. */
#define PURPOSE_WAIT "wait"           /* the result has its TASK_STATUS */
#define PURPOSE_SIGNAL "signal"       /* sends it a TASK_SIGNAL */
#define PURPOSE_PARENT "parent"       /* the result has the TASK_ID that started it */
#define PURPOSE_PUBLISH "publish"     /* keeps the parcel's data under a NOTICE_NAME */
#define PURPOSE_SUBSCRIBE "subscribe" /* the result has that data */
#define NOTICE_NAME "name"

#define PURPOSE_LIST "list"           /* the result has a TASK_ID for each that runs */
#define PURPOSE_RESOURCES "resources" /* the result's data describes the node and the job */
#define PURPOSE_ADOPT "adopt"         /* takes the process ADOPT_PID into the job */
#define ADOPT_PID "pid"

/* From another node's keeper to the first's: what its tasks write to the job's streams. */
#define PURPOSE_OUTPUT "output"

/* The only two that a client outside the job may ask for. */
#define PURPOSE_TERMINAL "terminal" /* PARCEL_RESIZE has the same details */
#define TERMINAL_ROWS "rows"        /* missing if the user has no terminal */
#define TERMINAL_COLUMNS "columns"
#define PURPOSE_PEEK "peek"
#define PEEK_ERRORS "errors"
#define PEEK_FOLLOW "follow"

#define TASK_ID "task"
#define TASK_SIGNAL "signal" /* by name */
#define TASK_STATUS "status" /* 0 to 255, or 256 plus a signal */

/* PARCEL_RESULT, if it failed: a PBS error number, and the cause. */
#define RESULT_CODE "code"
#define RESULT_MESSAGE "message"
