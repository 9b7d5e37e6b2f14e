#include "server/net/capacity.h"

#include <sys/resource.h>

#define OWN_DESCRIPTORS 256
#define FOR_ADMINISTRATORS 64
#define MOST_OF_ONE_USER 4096
/* All the moms of a large cluster may dial from one address, as through a gateway. */
#define MOST_UNPROVEN 16384

struct capacity capacity_now(void)
{
    struct rlimit files = {0};

    getrlimit(RLIMIT_NOFILE, &files);

    guint descriptors = (guint)MIN(files.rlim_cur, G_MAXINT);
    guint all = descriptors - MIN(descriptors / 2, OWN_DESCRIPTORS);

    return (struct capacity){
        .all = all,
        .ordinary = all - MIN(all / 8, FOR_ADMINISTRATORS),
        .users = all / 2,
        .one_user = MIN(all / 3, MOST_OF_ONE_USER),
        .unproven = MIN(all / 4 * 3, MOST_UNPROVEN),
    };
}
