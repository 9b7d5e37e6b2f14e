#include "server/store/reserve.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/statvfs.h>

#define LARGEST_RESERVE (16 << 20)
#define STEP (1 << 20)

void reserve_init(struct reserve *reserve, int file, int64_t map_size)
{
    struct statvfs disk;

    *reserve = (struct reserve){.file = file, .wanted = LARGEST_RESERVE, .map_size = map_size};
    if (fstatvfs(file, &disk) == 0 && disk.f_blocks)
        reserve->wanted = MIN(LARGEST_RESERVE, (int64_t)(disk.f_blocks * disk.f_frsize / 8));
}

void reserve_renew(struct reserve *reserve, int64_t used_end)
{
    reserve->allocated_end = MAX(reserve->allocated_end, used_end);
    while (reserve->allocated_end < used_end + reserve->wanted
           && fallocate(reserve->file, FALLOC_FL_KEEP_SIZE, reserve->allocated_end, STEP) == 0)
        reserve->allocated_end += STEP;
    reserve->used_end = used_end;
    reserve->held = reserve->allocated_end - used_end;
}

int64_t reserve_room(const struct reserve *reserve)
{
    struct statvfs disk;
    int64_t room = reserve->map_size - reserve->used_end - reserve->wanted;

    if (fstatvfs(reserve->file, &disk) < 0 || !disk.f_blocks)
        return room;
    return MIN(room,
               (int64_t)(disk.f_bavail * disk.f_frsize) - MAX(reserve->wanted - reserve->held, 0));
}
