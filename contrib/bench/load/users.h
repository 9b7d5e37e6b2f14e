/* Many users on one loop, each with an account and an open connection of their own. */
#pragma once

#include <event2/event.h>

#include "lib/client/address.h"

struct users {
    struct event_base *loop;
    const struct address *server;
    guint count;
    uid_t first_uid; /* the others follow it */
    guint nodes;     /* that their jobs must fit */
    struct user *each;
    int64_t unanswered;
    int64_t submitted;
    int64_t queried;
    GError *error; /* the first that any of them has met */
};

/* Connects those that are not connected, and blocks meanwhile. It takes root. */
bool users_connect(struct users *users, GError **error);
/* One of them sends so many requests in a row. */
void users_submit(struct users *users, int64_t count);
void users_query(struct users *users, int64_t count, int64_t last_job);
void users_clear(struct users *users);
