/* Carrying out qmgr's statements. */
#pragma once

#include "clients/common/servers.h"

struct manager {
    struct servers servers;
    GPtrArray *active[OBJECT_PLAN + 1]; /* for each kind, what a statement without names is for */
    bool interactive;
    bool echo;
    bool check_only;
    bool quiet;
    bool stop_at_error;
    bool failed;    /* a statement has */
    bool cut_short; /* the rest of the input could not be tried */
    bool in_import; /* the lines up to an empty one are a hook's script */
    bool done;
};

/* Carries out the statements of a line, and reports their errors. */
void manager_execute(struct manager *manager, const char *line);
void manager_clear(struct manager *manager);

typedef struct manager Manager;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Manager, manager_clear)
