/* What pbsdsh and pbs_tmrsh share: starting tasks from inside a job, and seeing them through.
 *
 * A signal that the command gets is passed on to its tasks, unless the keeper sent it: then they
 * have had it too. A second signal to end is obeyed at once. */
#pragma once

#include "lib/relay/inside.h"

/* As ssh reports a failure that is not its command's, and a shell one that it cannot run. */
#define EXIT_TASK_LOST 255
#define EXIT_TASK_NOT_STARTED 127

struct runner;

struct runner_handlers {
    /* A task has started or ended, so there may be room for more. */
    void (*on_room)(void *context);
    /* `status` is 0 to 255, or 256 plus a signal. With an error it is one of the two above. */
    void (*on_end)(void *context, unsigned slot, int status, const GError *error);
};

struct runner *runner_open(const struct runner_handlers *handlers, void *context, GError **error);
void runner_close(struct runner *runner);

const struct inside *runner_inside(const struct runner *runner);
guint runner_count_starting(const struct runner *runner);
guint runner_count_unfinished(const struct runner *runner);
/* The signal that has asked it to end, or 0. */
int runner_ending_signal(const struct runner *runner);

/* `details` are from spawn_details(). SPAWN_INPUT and SPAWN_OUTPUT join the task to our own. */
bool runner_spawn(struct runner *runner, const struct attrs *details, GError **error);
/* Returns 0 when no task is left; or, if it had to give up, the status to exit with. */
int runner_run(struct runner *runner);
/* What a shell would report for a task's status. */
int task_shell_status(int status);

typedef struct runner Runner;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_close)
