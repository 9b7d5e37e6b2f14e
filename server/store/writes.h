/* Carrying out a batch within a transaction. Private to server/store. */
#pragma once

#include <lmdb.h>

#include "server/world/batch.h"

struct transaction {
    MDB_txn *txn;
    const MDB_dbi *tables;
};

/* These return LMDB's error code. */
int transaction_write(const struct transaction *transaction, const struct write *write);
int transaction_read(const struct transaction *transaction, struct read *read);
