/* How the server's descriptors are shared out among connections. Some are always left for the
 * store, the logs, MUNGE and name look-ups. */
#pragma once

#include <glib.h>

struct capacity {
    guint all;
    guint ordinary; /* those of moms and users; the rest are for administrators and handshakes */
    guint users;
    guint one_user;
    guint unproven; /* from one address, or over the UNIX socket from one uid */
};

/* It follows the limit on open files, also when prlimit changes that. */
struct capacity capacity_now(void);
