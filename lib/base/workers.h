/* Threads beside an event loop, for work that may block. The result comes back as an event. */
#pragma once

#include <event2/event.h>
#include <glib.h>

struct workers;
typedef void work_function(void *task);

/* With one thread, tasks run and finish in the order given. */
struct workers *workers_new(struct event_base *loop, int threads);
/* Runs `work` on a thread, and then `done` on the loop's. */
void workers_run(struct workers *workers, work_function *work, work_function *done, void *task);
/* Waits for the tasks that were given, and calls their `done`, which must give no more. */
void workers_free(struct workers *workers);
