/* The store: LMDB files in one folder. Its calls block. The daemon makes them from one thread at a
 * time: its main thread while it starts, and the store thread from then on.
 *
 * No damaged record is ever handed out, and nothing is written until store_verify() has passed. */
#pragma once

#include "lib/base/pbs_error.h"
#include "server/world/batch.h"

#define STORE_FORMAT 1
#define STORE_DATA_FILE "data.mdb"
/* The code of an error that says so. */
#define STORE_DAMAGED PBSE_INTERNAL

struct store;

/* Whether the folder has one, or what is left of one. */
bool store_exists(const char *folder);
/* Makes a store that holds the batch's writes. It appears whole or not at all. */
bool store_create(const char *folder, struct batch *first, GError **error);
/* Renames a store's folder, durably. Setting one aside gives its new name, or NULL. */
bool store_move(const char *from, const char *to, GError **error);
char *store_set_aside(const char *folder, GError **error);

/* Refuses, untouched, a store that is missing, is a backup, or has a newer format. */
struct store *store_open(const char *folder, GError **error);
/* Opens a backup's file, or a snapshot of a folder that a server may be using. The process is
 * killed if it then reads nothing of such a snapshot for `patience_s`, unless that is 0. */
struct store *store_open_to_read(const char *path, int patience_s, GError **error);
void store_close(struct store *store);

/* Differs between any two stores, but for a backup and its original. */
uint64_t store_incarnation(const struct store *store);
/* When a backup was made, in seconds since the epoch; else 0. */
int64_t store_copied_at(const struct store *store);

typedef bool store_visitor(void *context, enum table table, GBytes *key, GBytes *value,
                           GError **error);
/* Visits a table in the order of its keys, until `visit` fails, and checks that it is whole. The
 * bytes are only lent. A visitor's error counts as damage. */
bool store_load(struct store *store, enum table table, store_visitor *visit, void *context,
                GError **error);
/* Checks the structure of the file, and the tables that a server does not load. store_open() begins
 * that beside the caller, so call it after loading. */
bool store_verify(struct store *store, GError **error);
/* Fails with STORE_DAMAGED, and says how it is. */
bool store_refuse(const struct store *store, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Commits the batch's writes in one synced transaction, and fills in its reads. */
bool store_commit(struct store *store, struct batch *batch, GError **error);
/* The bytes that new jobs may take before the reserve is reached. Any thread may ask. */
int64_t store_room(const struct store *store);

enum copy_kind {
    COPY_BACKUP,  /* which no server will open */
    COPY_RESTORED /* a store again, with a new incarnation */
};

/* Copies a store that is open to be read into a file that is empty or missing, and closes it,
 * before the copy is synced. Errors call the copy `name`. */
bool store_copy_and_close(struct store *store, const char *file, const char *name,
                          enum copy_kind kind, GError **error);

typedef struct store Store;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
