#include "server/store/seal.h"

#include <string.h>

#define WORD sizeof(uint64_t)
#define LANES 4

/* One to one in each argument, so that a change within one word always shows. */
static inline uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 32;
}

static inline uint64_t word_at(const char *bytes, size_t size)
{
    uint64_t word = 0;

    memcpy(&word, bytes, size);
    return GUINT64_FROM_LE(word);
}

/* Every start sums the whole store, and libsodium's quickest hash takes several times as long. The
 * lanes let the processor overlap its multiplications. */
static uint64_t absorb(uint64_t state, MDB_val bytes)
{
    const char *at = bytes.mv_data;
    size_t left = bytes.mv_size;
    uint64_t lanes[LANES] = {1, 2, 3, 4};

    for (; left >= LANES * WORD; left -= LANES * WORD, at += LANES * WORD) {
        lanes[0] = mix(lanes[0], word_at(at, WORD));
        lanes[1] = mix(lanes[1], word_at(at + WORD, WORD));
        lanes[2] = mix(lanes[2], word_at(at + 2 * WORD, WORD));
        lanes[3] = mix(lanes[3], word_at(at + 3 * WORD, WORD));
    }
    for (int lane = 0; lane < LANES; lane++)
        state = mix(state, lanes[lane]);
    for (; left >= WORD; left -= WORD, at += WORD)
        state = mix(state, word_at(at, WORD));
    return mix(mix(state, word_at(at, left)), bytes.mv_size);
}

bool is_sealed(enum table table, MDB_val key)
{
    return table != TABLE_META || key.mv_size != strlen(META_FORMAT)
        || memcmp(key.mv_data, META_FORMAT, key.mv_size) != 0;
}

uint64_t seal_of(MDB_val key, MDB_val value)
{
    return absorb(absorb(0, key), value);
}

uint64_t seal_on(MDB_val stored)
{
    return stored.mv_size < SEAL_SIZE
             ? 0
             : word_at((const char *)stored.mv_data + stored.mv_size - SEAL_SIZE, SEAL_SIZE);
}

bool unseal(MDB_val key, MDB_val *value)
{
    uint64_t seal = seal_on(*value);

    if (value->mv_size < SEAL_SIZE)
        return false;
    value->mv_size -= SEAL_SIZE;
    return seal == seal_of(key, *value);
}
