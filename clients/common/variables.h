/* The environment that a job is submitted with. */
#pragma once

#include "lib/model/attrs.h"

/* Takes the list of -v: NAME=VALUE, or NAME for its present value. Quotes protect commas. */
bool variables_parse(struct attrs *given, const char *list, GError **error);
/* The PBS_O_ variables, then those that were given, then with `everything` all the caller's others.
 */
struct attrs variables_gather(const struct attrs *given, bool everything, const char *work_folder,
                              const char *start_folder);
