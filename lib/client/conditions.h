/* The conditions by which jobs are selected, as a GArray of struct condition. Each function adds
 * some, and says whether the value suits the attribute. */
#pragma once

#include "lib/wire/message.h"

GArray *conditions_new(void);
bool conditions_add(GArray *conditions, const char *name, enum comparison test, const char *value);
/* In any of the states, such as "QH". */
bool conditions_add_states(GArray *conditions, const char *letters);
/* Of any of the users, in a list of USER and USER@HOST. */
bool conditions_add_users(GArray *conditions, const char *list);
