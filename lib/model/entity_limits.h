/* PBS Pro's lists of limits, each for one entity: [o:PBS_ALL=4000],[u:PBS_GENERIC=300],[g:chem=50].
 * The kinds of entity are o for all jobs together, u for a user and g for a group. */
#pragma once

#include "lib/model/attribute.h"

#define ENTITY_ALL "PBS_ALL"
/* Each user, or each group, that has no limit of its own. */
#define ENTITY_GENERIC "PBS_GENERIC"

/* The canonical spelling of a list whose limits are values of the row. Of two limits for one entity
 * the later counts, and a bare value is for all jobs. NULL, with `fault` set, if it is not valid.
 */
char *entity_limits_parse(const struct attribute *row, const char *text, char **fault);
/* The limit that a canonical list puts on the entity, or NULL. */
char *entity_limit(const char *list, char kind, const char *name);
/* The list without the entities of `unwanted`, where limits may be left out: [u:ann]. */
char *entity_limits_without(const char *list, const char *unwanted);
