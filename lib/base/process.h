/* Processes, as /proc shows them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct process {
    pid_t pid;
    pid_t parent;
    pid_t group;
    gint64 cpu_ms; /* its own, and that of the children it has waited for */
    gint64 resident_bytes;
    gint64 virtual_bytes;
};

/* Every process on the host, as struct process. */
GArray *process_all(void);
/* The calling process's children, theirs and so on, as struct process, parents first. A caller that
 * is a child subreaper loses none of them to init. */
GArray *process_descendants(void);
/* The id that the host last gave to a process or a thread; or 0. */
pid_t process_newest(void);
/* The text of a file in a process's folder, such as status; or NULL. */
char *process_read(pid_t pid, const char *file);
void process_signal_descendants(int signal);
/* Gives the calling process the signal mask and actions that a new program expects. */
void process_reset_signals(void);
/* What a shell would report for a status from wait(2). */
int process_shell_status(int wait_status);
