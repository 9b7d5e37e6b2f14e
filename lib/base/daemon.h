/* Becoming a daemon. Whoever starts one gets its start-up errors and a true exit status: the first
 * process stays until the daemon is ready or has failed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#include "lib/base/cli.h"

enum daemon_manner {
    DAEMON_BACKGROUND,
    DAEMON_FOREGROUND, /* and logs to standard error */
    DAEMON_NOTIFYING   /* stays in the foreground too, and its starter is systemd */
};

struct daemon {
    int starter; /* the way to whoever waits until it is ready, or -1 */
    int log;
    bool has_afterword; /* the first process stays until daemon_afterword() */
    int listener;       /* the pipe to it then, or -1 */
};

/* The manner that -D and the flag for notifying ask for. Exits if both are given. */
enum daemon_manner daemon_manner_of(const struct program *program,
                                    const struct arguments *arguments, int notify_flag);
/* The log is under `home`. Call it before any thread starts. */
bool daemon_start(struct daemon *daemon, const char *home, const char *log,
                  enum daemon_manner manner, GError **error);
/* Takes a lock file under `home`, which then holds the process id. It gives the descriptor, or -1;
 * with PBSE_BADSTATE if another daemon has it. */
int daemon_lock(const char *home, const char *name, GError **error);
/* Lets the starter go on, and turns standard error to the log. */
void daemon_ready(struct daemon *daemon);
/* Lets a first process that has stayed exit, after it has given this warning, if any. Only the
 * first call counts. */
void daemon_afterword(struct daemon *daemon, const char *warning);
/* Allows as many descriptors as the hard limit does. */
void daemon_raise_file_limit(void);
/* The process that holds a lock file, or 0. It waits for one that is being killed. */
pid_t daemon_lock_holder(const char *path);
