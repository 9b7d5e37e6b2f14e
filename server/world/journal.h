/* Which jobs and nodes have changed, for the change stream. There is one journal for all who follow
 * it, and it is kept only while somebody does. It names an object once, at its latest change, and
 * forgets the oldest when it is full. So no follower, however slow, can make it grow. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/wire/protocol.h"

#define JOURNAL_LENGTH 65536

struct journal_entry {
    uint64_t serial; /* of its latest change; they count from 1 */
    enum object_kind kind;
    const char *user; /* whose job it is, or NULL */
    char name[];
};

struct journal {
    GTree *by_serial;
    GHashTable *entries;
    uint64_t latest;
    uint64_t forgotten; /* the serial of the last entry that has made way */
};

struct journal *journal_new(void);
void journal_free(struct journal *journal);

/* Does nothing if the journal is NULL. `user` must last as long as the journal. */
void journal_note(struct journal *journal, enum object_kind kind, const char *name,
                  const char *user);
/* The entry that follows a serial, or NULL. */
const struct journal_entry *journal_after(const struct journal *journal, uint64_t serial);
