/* The types and constants of tm.h. */
#ifndef TM__H
#define TM__H

#include <sys/types.h>

typedef int tm_host_id;
/* One of the job's CPUs: a line of $PBS_NODEFILE, from 0. */
typedef int tm_node_id;
typedef int tm_event_t;
typedef unsigned int tm_task_id;

#define TM_ERROR_NODE ((tm_node_id)-1)
#define TM_NULL_EVENT ((tm_event_t)0)
#define TM_ERROR_EVENT ((tm_event_t)-1)
#define TM_NULL_TASK ((tm_task_id)0)

#define TM_SUCCESS 0
#define TM_ESYSTEM 17000
#define TM_ENOEVENT 17001
#define TM_ENOTCONNECTED 17002
#define TM_EUNKNOWNCMD 17003
#define TM_ENOTIMPLEMENTED 17004
#define TM_EBADENVIRONMENT 17005
#define TM_ENOTFOUND 17006
#define TM_BADINIT 17007
#define TM_EPERM 17008

#define TM_POLL_NOWAIT 0
#define TM_POLL_WAIT 1

#define TM_ADOPT_ALTID 113
#define TM_ADOPT_JOBID 114

#define TM_TODO_NOP 5000
#define TM_TODO_CKPT 5001
#define TM_TODO_MOVE 5002
#define TM_TODO_QUIT 5003
#define TM_TODO_STOP 5004

#define TM_OKAY 0
#define TM_DONE 0
#define TM_ERROR 999

/* Several processes of a job may use it at once, and a spawn fails if its program cannot be run. */
#define TM_MULTIPLE_CONNS 1
#define TM_SPAWN_EXEC_ERROR 1

#endif
