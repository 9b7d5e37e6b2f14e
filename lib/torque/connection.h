/* The connections behind pbs_connect()'s handles. Any thread may use any of them, and so may a
 * child after fork(), which gets a socket of its own.
 *
 * A call of the interface makes its requests through these, and ends with connection_conclude(). */
#pragma once

#include "lib/base/error.h"
#include "lib/client/client.h"

bool connection_call(int handle, enum message_type type, const void *arguments, void *result,
                     GError **error);
/* `visit` must not use the connection. */
bool connection_list(int handle, struct status_args query,
                     void (*visit)(const struct object_status *object, void *context),
                     void *context, GError **error);
/* The attributes of the one job, or node, with that name. */
bool connection_look_up(int handle, enum object_kind kind, const char *name, const char *wanted,
                        struct object_status *found, GError **error);

char *connection_server_name(int handle, GError **error);
/* Of NAME[@SERVER], which may be NULL, the NAME. It refuses another server's. */
char *connection_local_name(int handle, const char *given, GError **error);

/* Adds to what pbs_geterrmsg() gives if the call succeeds. */
void connection_warn(int handle, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same for an `extend` that the call makes nothing of, if there is one. */
void connection_pass_over(int handle, const char *extend);
/* Sets pbs_errno and the message from the call's error, or from NULL, and returns the former. */
int connection_conclude(int handle, const GError *error);
/* The same with a refusal. */
int connection_refuse(int handle, int code, const char *hint);
