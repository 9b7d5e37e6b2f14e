/* The accounting log, a file for each day in server_priv/accounting.
 *
 * A record is committed to the store with the change that it tells of, appended to the file after
 * that, and deleted from the store once the file is synced. So after a crash the store has every
 * record that the file may lack. The file then ends with the first so many bytes of those, and the
 * rest is added: each is written exactly once. */
#pragma once

#include "server/world/batch.h"

struct ledger;

struct ledger *ledger_new(const char *folder);
void ledger_free(struct ledger *ledger);

/* Takes a record that was in the store at the start. It is a visitor for store_load(). */
bool ledger_recover(void *ledger, enum table table, GBytes *key, GBytes *value, GError **error);
/* Appends the records of a batch that has been committed, and any that are still owed. What cannot
 * be written is logged, and tried again. */
void ledger_append(struct ledger *ledger, const struct batch *batch);
/* Whether it has records that are still in the store. */
bool ledger_is_behind(const struct ledger *ledger);
/* Syncs the files, and returns the keys of the records that the store no longer needs. It also
 * removes files that are older than `keep_days`, unless that is 0. */
GPtrArray *ledger_sync(struct ledger *ledger, int64_t keep_days);
