/* Which of the causes of a run's end stands. A result is the details of MSG_RUN_END, and is empty
 * until there is a cause. */
#pragma once

#include "lib/model/attrs.h"

void verdict_set(struct attrs *result, int exit_status, bool rerun, const char *reason);
/* The run is being stopped. The first cause stands, unless that was only to run it again. A sister
 * that is only told to stop has no cause. */
void verdict_stop(struct attrs *result, int exit_status, bool rerun, const char *cause);
/* The same for the details of MSG_ORDER_STOP. */
void verdict_take_stop(struct attrs *result, const struct attrs *details, bool is_first);
/* Takes the details of MSG_ORDER_CONCLUDE. */
void verdict_take_conclusion(struct attrs *result, const struct attrs *details);
