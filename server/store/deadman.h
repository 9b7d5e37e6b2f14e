/* While a reader holds a snapshot, the server can reuse no page, and its file grows. So a reader
 * that has stalled, or been stopped, has the kernel kill it. Private to server/store. */
#pragma once

#include <stdbool.h>

/* From now on this process gets SIGKILL after so long without deadman_feed(). */
bool deadman_arm(int patience_s);
/* These do nothing unless it is armed. */
void deadman_feed(void);
void deadman_disarm(void);
