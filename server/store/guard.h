/* LMDB trusts its file, so a damaged one makes it fault or fail an assertion. A guard turns either
 * into an error code. Private to server/store. */
#pragma once

#include <lmdb.h>

/* Codes beside LMDB's own. */
enum {
    CODE_FAULT = -31000,
    CODE_BAD_SEAL,
    CODE_BAD_SUM,
    CODE_OUT_OF_ORDER,
    CODE_NO_TABLE,
    CODE_NO_META,
};

/* A fault outside guarded() still does what it did before. */
int guard_install(MDB_env *env);
/* What `work` returns, or CODE_FAULT. Its clean-ups are then skipped. */
int guarded(int (*work)(void *context), void *context);
