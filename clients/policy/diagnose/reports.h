#pragma once

#include "clients/policy/command.h"

/* diagnose -p. */
bool report_priorities(const struct command *command, GError **error);
/* diagnose -f. */
bool report_shares(const struct command *command, GError **error);
