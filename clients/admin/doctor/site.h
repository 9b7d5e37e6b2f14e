/* What this host is to its cluster, as far as its files tell. */
#pragma once

#include "clients/admin/doctor/daemons.h"
#include "clients/policy/objects.h"

/* What the checks before this one have found, and how long it may take. */
struct history {
    int limit_s;
    bool munge_failed;
    bool server_failed;
};

struct site {
    struct history history;
    char *home;
    bool is_personal;        /* pbs_local made it */
    struct client *client;   /* it tries to connect once; NULL if no server is named */
    GError *client_error;    /* why not */
    struct resident *server; /* NULL if it belongs on another host */
    GPtrArray *moms;         /* struct resident */
};

struct site *site_survey(struct history history);
void site_free(struct site *site);

/* The mom of this host that is that node, or NULL. */
const struct resident *site_mom(const struct site *site, const char *node);
/* Whether commands reach the server over TCP. */
bool site_is_remote(const struct site *site);
/* The host and port of the first server that is named. */
bool site_server_place(const struct site *site, char **host, char **port);
/* The server's objects of one kind, with the attributes in a comma-separated list. If they cannot
 * be had, the report says so and this gives NULL. */
GPtrArray *site_fetch(const struct site *site, enum object_kind kind, const char *wanted,
                      struct report *report);
/* An item of a node's status, or NULL. */
char *node_status_item(const struct object_status *node, const char *name);

typedef struct site Site;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)
