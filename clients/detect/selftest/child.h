/* Running a test program so that it can always clean up. It has a process group of its own, and
 * gets SIGTERM when its time is up, when we are interrupted, and when we die. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct ending {
    int status; /* as a shell gives it */
    bool timed_out;
};

/* From now on, SIGHUP, SIGINT, SIGQUIT, SIGTERM and SIGPIPE wait to be asked for. */
void interruptions_defer(void);
/* The first of those signals that has come, or 0. */
int interruption(void);
/* Dies of that signal, if there is one, so that the calling shell sees what happened. */
void interruptions_obey(void);

/* Runs a program in a folder, with both its streams going to `log`, and waits until it has ended.
 */
bool child_run(char **command, char **environment, const char *folder, int log, gint64 limit_s,
               struct ending *ending, GError **error);
