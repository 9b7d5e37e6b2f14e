/* Becoming a daemon. Whoever starts one gets its start-up errors and a true exit status: the first
 * process stays until the daemon is ready or has failed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct daemon {
    int starter; /* a pipe to the waiting first process, or -1 in the foreground */
    int log;
    bool has_afterword; /* the first process stays until daemon_afterword() */
    int listener;       /* the pipe to it then, or -1 */
};

/* Goes into the background, unless asked not to. The log is under `home`. Call it before any thread
 * starts. */
bool daemon_start(struct daemon *daemon, const char *home, const char *log, bool foreground,
                  GError **error);
/* Takes a lock file under `home`, which then holds the process id. It gives the descriptor, or -1;
 * with PBSE_BADSTATE if another daemon has it. */
int daemon_lock(const char *home, const char *name, GError **error);
/* Lets the first process exit with success, and turns standard error to the log. */
void daemon_ready(struct daemon *daemon);
/* Lets a first process that has stayed exit, after it has given this warning, if any. Only the
 * first call counts. */
void daemon_afterword(struct daemon *daemon, const char *warning);
/* Allows as many descriptors as the hard limit does. */
void daemon_raise_file_limit(void);
/* The process that holds a lock file, or 0. It waits for one that is being killed. */
pid_t daemon_lock_holder(const char *path);
