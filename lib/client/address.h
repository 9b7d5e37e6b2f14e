/* Which server a program talks to. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* One of the places where the server may be. */
struct endpoint {
    char *name;   /* as it was given */
    char *text;   /* a socket's path, or HOST[:PORT] */
    char *socket; /* where its socket would be, if the server is known to be on this host */
};

struct address {
    char *text; /* that of each endpoint, parted by commas */
    struct endpoint *endpoints;
    guint count;
    int *latest;  /* the index of the one that last answered; any thread may set it */
    char *remedy; /* what to do if nothing answers there */
    bool has_uid; /* whether the server's user is configured; else root and our own are trusted */
    uid_t uid;
};

/* Resolves a name, or with NULL finds the default server: $PBS_DEFAULT, else the server_name file
 * or the socket in `home`, else the caller's personal cluster. A name for this host gives the
 * socket in `home`, if there is one.
 *
 * A name may be a list, parted by commas, of a server and its standbys. Any name in the default
 * list stands for all of it. */
bool address_find(const char *name, const char *home, struct address *address, GError **error);
/* Whether one of its endpoints has that name. */
bool address_has(const struct address *address, const char *name);

static inline bool endpoint_is_socket(const struct endpoint *endpoint)
{
    return *endpoint->text == '/';
}

static inline bool address_is_socket(const struct address *address)
{
    return address->count == 1 && endpoint_is_socket(address->endpoints);
}

/* Whether a server that does not answer is unlikely to be restarting: its host has no address, or
 * it belongs on this host and has left no socket. A server leaves its socket, however it ends. */
bool address_is_deserted(const struct address *address);
/* Says that of the server of a PBS home, until it next starts. */
bool address_desert(const char *home, GError **error);

void address_clear(struct address *address);
typedef struct address Address;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Address, address_clear)
