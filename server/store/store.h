/* The store: LMDB files in one folder. Its calls block. The daemon makes them from one thread at a
 * time: its main thread while it starts, and the store thread from then on. */
#pragma once

#include "server/world/batch.h"

#define STORE_FORMAT 1

struct store;

bool store_exists(const char *folder);
/* Makes a store that holds the batch's writes. It appears whole or not at all. */
bool store_create(const char *folder, struct batch *first, GError **error);
/* Refuses, untouched, a store that is missing, damaged or of a newer format. */
struct store *store_open(const char *folder, GError **error);
void store_close(struct store *store);

/* Differs between any two stores. */
uint64_t store_incarnation(const struct store *store);
/* Visits a table in the order of its keys, until `visit` fails. The bytes are only lent. */
bool store_load(struct store *store, enum table table,
                bool (*visit)(void *context, enum table table, GBytes *key, GBytes *value,
                              GError **error),
                void *context, GError **error);
/* Commits the batch's writes in one synced transaction, and fills in its reads. */
bool store_commit(struct store *store, struct batch *batch, GError **error);
/* The bytes that new jobs may take before the reserve is reached. Any thread may ask. */
int64_t store_room(const struct store *store);

typedef struct store Store;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
