/* The switch for what TORQUE, PBS Pro and Grid Engine do differently, and no spelling can tell
 * apart. A value of PBS_DIALECT that is not torque, pro or sge gets one warning. */
#pragma once

#include <stdbool.h>

bool dialect_is_pro(void);
bool dialect_is_sge(void);
