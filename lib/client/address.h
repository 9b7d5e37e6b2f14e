/* Which server a program talks to. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct address {
    char *text;   /* a socket's path, or HOST[:PORT] */
    char *remedy; /* what to do if nothing answers there */
    bool has_uid; /* whether the server's user is configured; else root and our own are trusted */
    uid_t uid;
};

/* Resolves a name, or with NULL finds the default server: $PBS_DEFAULT, else the server_name file
 * or the socket in `home`, else the caller's personal cluster. A name for this host gives the
 * socket in `home`, if there is one. */
bool address_find(const char *name, const char *home, struct address *address, GError **error);

static inline bool address_is_socket(const struct address *address)
{
    return *address->text == '/';
}

void address_clear(struct address *address);
typedef struct address Address;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Address, address_clear)
