/* A bar on standard error that follows an array's tasks. */
#pragma once

#include "lib/client/servers.h"

/* If standard error is a terminal and the operand names a whole array, shows that until it has
 * completed. It reports no failure, and may return early: it only precedes the real wait. */
void progress_follow(struct servers *servers, const char *operand);
