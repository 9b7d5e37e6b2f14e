/* From a PBS home on disk to a server's core in memory. */
#pragma once

#include "server/requests/server.h"
#include "server/store/store.h"

/* Tells somebody who starts a first server here if this host belongs to another's cluster. */
void startup_point_to_other_server(const char *home);
/* A store that exists is replaced only with `force`, or after a yes at a terminal. It may ask, so
 * call it before leaving the terminal. */
bool startup_may_create(const char *home, bool force, GError **error);
/* Makes a new store. One that exists is moved, and `aside` then says where to. */
bool startup_create_store(const char *home, const char *server_name, char **aside, GError **error);
/* For a server that could not start on its new store. */
void startup_undo_create(const char *home, const char *aside);
/* Loads the store, and applies and commits server_priv/nodes. */
struct server *startup_load(struct store *store, const char *home, GError **error);
