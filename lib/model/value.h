/* Values of attributes: what each type accepts, and how it is spelt and compared. */
#pragma once

#include "lib/model/attribute.h"

/* The canonical spelling, or NULL. `fault` may then say what in particular is wrong. */
char *value_parse(const struct attribute *row, const char *text, char **fault);
/* What the row accepts, as a phrase: "true or false". */
char *value_rule(const struct attribute *row);

/* A quantity as a number: seconds, bytes, millionths or a count. False if the type is not a
 * quantity. */
bool value_magnitude(const struct attribute *row, const char *text, int64_t *number);
/* Orders two values by magnitude where they have one, else as text. */
int value_compare(const struct attribute *row, const char *a, const char *b);
/* Whether the type is a comma-separated list. */
bool value_is_list(const struct attribute *row);
/* `current` (which may be NULL) with `operand` added, or taken away, as qmgr's += and -= do. NULL
 * if the type allows neither. The result still has to be parsed. */
char *value_combine(const struct attribute *row, const char *current, const char *operand,
                    bool add);
