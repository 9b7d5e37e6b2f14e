/* Disk space held back for job exits, deletions and purging. Private to server/store.
 *
 * The reserve is blocks allocated past the end of the data file. Whatever else fills the disk, the
 * file can still grow into them, so a full disk stops admission without failing a commit. On a file
 * system that cannot allocate ahead, the reserve is only a margin of free space. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

struct reserve {
    int file;
    int64_t wanted;
    int64_t map_size;
    int64_t allocated_end;
    _Atomic int64_t used_end;
    _Atomic int64_t held;
};

void reserve_init(struct reserve *reserve, int file, int64_t map_size);
/* Tops the reserve up, after the file has come to use `used_end` bytes. */
void reserve_renew(struct reserve *reserve, int64_t used_end);
int64_t reserve_room(const struct reserve *reserve);
