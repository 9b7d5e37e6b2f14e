/* The task manager: starting and watching processes on a job's nodes, from inside the job. Link
 * with -ltorque. The names, numbers and layouts are TORQUE's; tm(3) describes the calls.
 *
 * A call that takes an event only asks. Its results are there once tm_poll() has returned that
 * event, and what it was given for them must last until then. No two threads may call at once. */
#ifndef TM_H
#define TM_H

#include "tm_.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tm_roots {
    tm_task_id tm_me;
    tm_task_id tm_parent; /* TM_NULL_TASK for the job's script */
    int tm_nnodes;        /* the job's CPUs */
    int tm_ntasks;
    int tm_taskpoolid;
    tm_task_id *tm_tasklist;
};

typedef struct tm_whattodo {
    int tm_todo;
    tm_task_id tm_what;
    tm_node_id tm_where;
} tm_whattodo_t;

int tm_init(void *info, struct tm_roots *roots);
int tm_finalize(void);
int tm_poll(tm_event_t poll_event, tm_event_t *result_event, int wait, int *tm_errno);

int tm_nodeinfo(tm_node_id **list, int *nnodes);
int tm_rescinfo(tm_node_id node, char *resource, int len, tm_event_t *event);
int tm_taskinfo(tm_node_id node, tm_task_id *list, int lsize, int *ntasks, tm_event_t *event);
int tm_atnode(tm_task_id tid, tm_node_id *node);

int tm_spawn(int argc, char *argv[], char *envp[], tm_node_id where, tm_task_id *tid,
             tm_event_t *event);
int tm_kill(tm_task_id tid, int sig, tm_event_t *event);
int tm_obit(tm_task_id tid, int *obitval, tm_event_t *event);

int tm_publish(char *name, void *info, int nbytes, tm_event_t *event);
int tm_subscribe(tm_task_id tid, char *name, void *info, int len, int *amount, tm_event_t *event);

/* It is called instead of tm_init(), and may be called from outside the job. */
int tm_adopt(char *id, int adoptCmd, pid_t pid);

/* As in TORQUE, these return TM_ENOTIMPLEMENTED. */
int tm_notify(int tm_signal);
int tm_alloc(char *resources, tm_event_t *event);
int tm_dealloc(tm_node_id node, tm_event_t *event);
int tm_create_event(tm_event_t *event);
int tm_destroy_event(tm_event_t *event);
int tm_register(tm_whattodo_t *what, tm_event_t *event);

#ifdef __cplusplus
}
#endif

#endif
