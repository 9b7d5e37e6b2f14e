/* A node that momctl or pbs_doctor is asked about. A mom listens on no port, so there are two
 * sources: the server, and on the node itself the mom's home. Either may be missing. */
#pragma once

#include "lib/client/client.h"

struct subject {
    char *name;
    char *home;              /* NULL if its mom is not on this host */
    pid_t pid;               /* of that mom, or 0 if it is not running */
    bool in_local_cluster;   /* one of pbs_local's */
    struct attrs attributes; /* from the server */
    struct attrs status;     /* the items of the attribute of that name */
    GError *server_error;    /* why there are none */
};

/* The PBS home on this host. `client` may be NULL. */
char *subjects_site(const struct client *client);
/* The nodes of a cluster of pbs_local's, else this host. */
GStrv subjects_here(const char *site);

void subject_find_home(struct subject *subject, const char *site, const char *name);
void subject_ask_server(struct subject *subject, struct client *client);
/* As the server sees it. */
bool subject_has_state(const struct subject *subject, const char *state);
void subject_clear(struct subject *subject);

typedef struct subject Subject;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)
