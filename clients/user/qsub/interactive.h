/* The user's end of an interactive job. */
#pragma once

#include "clients/common/servers.h"

/* The script for -x: its operands, as one shell command. */
GString *interactive_command(char *const *words);
/* Waits for the job, joins our terminal to its own, and returns the status to exit with. */
int interactive_attend(struct client *client, const char *id, bool quiet);
