/* The switch for what TORQUE and PBS Pro do differently, and no spelling can tell apart. */
#pragma once

#include <stdbool.h>

/* Whether PBS_DIALECT is pro. A value that is neither that nor torque gets one warning. */
bool dialect_is_pro(void);
