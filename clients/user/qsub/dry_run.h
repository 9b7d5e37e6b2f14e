/* qsub --dry-run. */
#pragma once

#include "lib/wire/message.h"

/* The words of a command line without that flag, as the real submission would have them. */
GStrv dry_run_strip(char *const *words);
/* Says what the answer to MSG_DRY_RUN says. */
void dry_run_report(const struct object_status *forecast);
