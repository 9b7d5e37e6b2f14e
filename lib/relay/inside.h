/* How a program inside a job reaches the job's keeper on its node, and through it the others. */
#pragma once

#include "lib/model/layout.h"
#include "lib/relay/conduit.h"

/* The path of the keeper's socket for tasks. */
#define KEEPER_VARIABLE "PBS_KEEPER"
/* In a run's folder. The spool has a link to it, named by TASK_SOCKET_LINK and the job's id. */
#define TASK_SOCKET "tasks.socket"
#define TASK_SOCKET_LINK ".tasks."

/* The task that the job's script is. */
#define FIRST_TASK 1

struct inside {
    int socket; /* blocking */
    struct location location;
    struct layout *layout;
};

/* With no path, connects to this job's keeper. The error is PBSE_NOSERVER outside a job. */
bool inside_connect(const char *path, struct inside *inside, GError **error);
void inside_clear(struct inside *inside);

/* A task's id tells its node. `serial` counts that node's tasks from 0. */
static inline unsigned task_id_make(const struct layout *layout, unsigned node, unsigned serial)
{
    return FIRST_TASK + 1 + serial * layout->node_count + node;
}

static inline unsigned task_id_node(const struct layout *layout, unsigned task)
{
    return task <= FIRST_TASK ? 0 : (task - FIRST_TASK - 1) % layout->node_count;
}

/* The details that open a conduit for PURPOSE_SPAWN. Either list may be NULL. */
struct attrs spawn_details(unsigned slot, char *const *arguments, char *const *variables);
