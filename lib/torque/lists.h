/* Between TORQUE's linked lists and Capstan's attributes. */
#pragma once

#include "lib/torque/pbs_ifl.h"
#include "lib/wire/message.h"

/* The two have one layout, and programs pass either for the other. */
#define LIST_FOREACH(each, list)                                                                   \
    for (const struct attrl *(each) = (const struct attrl *)(list); each; (each) = (each)->next)

/* NAME, or NAME.RESOURCE. */
char *list_item_name(const struct attrl *item);
/* With one entry for each CPU in exec_host and in a node's jobs. pbs_statfree() frees it. */
struct batch_status *status_from_object(enum object_kind kind, const struct object_status *object);
