/* An open LMDB environment, and what the parts of server/store do with one. Private to that. */
#pragma once

#include <lmdb.h>

#include "server/store/reserve.h"
#include "server/store/store.h"

#define META_INCARNATION "incarnation"
#define META_COPIED_AT "copied_at"

struct store {
    char *path;
    MDB_env *env;
    MDB_dbi tables[TABLE_COUNT];
    MDB_txn *snapshot; /* if it is open only to be read */
    bool is_draft;     /* it is being filled, with each table's keys in order */
    struct reserve reserve;
    uint64_t incarnation;
    int64_t copied_at;
    GThread *survey;
    GError *damage; /* that the survey found */
};

struct store *store_new(const char *path);
/* Turns a code, LMDB's or guard.h's, into an error. */
bool store_succeeded(const struct store *store, int code, const char *doing, GError **error);

/* These return such a code. */
int environment_open(struct store *store, const char *path, unsigned flags);
/* Opens the first so many, or with MDB_CREATE makes them. */
int environment_open_tables(struct store *store, int count, unsigned flags);
int environment_carry_out(struct store *store, struct batch *batch);

int environment_file(const struct store *store);
int64_t environment_used_bytes(const struct store *store);
