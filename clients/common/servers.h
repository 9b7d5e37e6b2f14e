/* Calling a server from a command. */
#pragma once

#include "lib/client/servers.h"

/* The patience_s of struct servers for what -b says, which may be 0 for one try. */
static inline int patience_given(int64_t seconds)
{
    return seconds ? (int)seconds : -1;
}

void say_warnings(const GPtrArray *warnings);
/* Makes a request, and prints its warnings. */
bool call_server(struct client *client, enum message_type type, const void *arguments, void *result,
                 GError **error);
/* The names of the objects that a query selects. */
GPtrArray *list_names(struct client *client, struct status_args query, GError **error);
/* The status with which most commands report an error: its number modulo 256. */
int exit_status_for(const GError *error);
