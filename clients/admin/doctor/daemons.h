/* The daemons that belong on this host, and the shell commands that start them here. */
#pragma once

#include <sys/types.h>

#include "clients/admin/doctor/report.h"
#include "lib/base/paths.h"

struct resident {
    const char *name;
    char *home;
    char *node;   /* of a mom */
    pid_t pid;    /* 0 if it is not running */
    uid_t uid;    /* that it runs as, or would */
    GStrv words;  /* its command line, while it runs */
    bool is_unit; /* systemd starts it */
    char *start;  /* the command that does, with the options that it is known to need */
    char *admin;  /* who may run that */
};

/* `port` is NULL for the usual one. */
struct resident *resident_server(const char *home, const char *port);
/* `node` and `cluster` are NULL, unless it belongs to the personal cluster in that folder. */
struct resident *resident_mom(const char *home, const char *node, const char *cluster);
/* The private munged of a personal cluster. */
struct resident *resident_munged(const char *cluster);
void resident_free(struct resident *resident);

/* Whether a signal has stopped it. */
bool resident_is_paused(const struct resident *resident);
/* The command that ends it if it runs, and starts it. */
char *resident_restart(const struct resident *resident);
/* Adds the remedy for one that is not running, is paused or hangs. */
void resident_advise(const struct resident *resident, struct report *report);

bool systemd_is_running(void);
/* Whether the unit of that name is enabled, and would use that PBS home. */
bool unit_serves(const char *name, const char *home);

/* The text as one word for a shell. */
char *shell_word(const char *text);
/* One of Capstan's programs, with its path unless PATH leads to it. */
char *shell_program(enum program_kind kind, const char *name);

typedef struct resident Resident;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resident, resident_free)
