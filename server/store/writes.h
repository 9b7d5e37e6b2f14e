/* Carrying out a batch within a transaction. Private to server/store. */
#pragma once

#include <lmdb.h>

#include "server/world/batch.h"

struct transaction {
    MDB_txn *txn;
    const MDB_dbi *tables;
    bool appends;                      /* each key that is put is its table's highest */
    uint64_t sum_changes[TABLE_COUNT]; /* see transaction_sum() */
};

extern const char *const table_names[TABLE_COUNT];

/* These return LMDB's error code, or one of guard.h. */
int transaction_write(struct transaction *transaction, const struct write *write);
int transaction_read(const struct transaction *transaction, struct read *read);
/* What the seals of a table's records add up to. It is kept in TABLE_META, and shows a record that
 * is lost or has gone back to an earlier value. Update the sums after the last write. */
int transaction_sum(const struct transaction *transaction, enum table table, uint64_t *sum);
int transaction_update_sums(struct transaction *transaction);
