/* The checksum that ends each stored value, and covers its key too. LMDB has none of its own.
 * Private to server/store. */
#pragma once

#include <lmdb.h>
#include <stdbool.h>
#include <stdint.h>

#include "server/world/batch.h"

#define SEAL_SIZE sizeof(uint64_t)
#define META_FORMAT "format"

/* All are but the store's format, which every version must be able to read. */
bool is_sealed(enum table table, MDB_val key);
uint64_t seal_of(MDB_val key, MDB_val value);
/* The seal that a stored value ends with, right or wrong. */
uint64_t seal_on(MDB_val stored);
/* Takes the seal off a stored value. False if it is not the right one. */
bool unseal(MDB_val key, MDB_val *value);
