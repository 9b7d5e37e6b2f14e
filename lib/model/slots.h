/* Slots: named vectors of metrics, such as ncpus=0.5:maxmem=4000, of which a job asks for a number.
 * In each function, `fault` may be NULL. */
#pragma once

#include "lib/model/amounts.h"

#define SLOT_NAME_RULE "1 to 32 letters, digits, '_' or '-', with no '-' at the start"
#define SLOT_VALUE_RULE "a number from 0 to below 9999999, with at most two decimals"

bool slot_name_is_valid(const char *name);
/* In hundredths. */
bool slot_value_parse(const char *text, int64_t *hundredths);
/* METRIC=VALUE:METRIC=VALUE in its canonical spelling, or NULL. Any metric's name will do. */
char *vector_canonical(const char *text, char **fault);
/* The same for one that can be a slot. */
char *slot_canonical(const char *text, char **fault);
/* Sets the amounts that a canonical vector names; sizes there are in MB. Returns the first name
 * that is no metric, or NULL. */
char *vector_read(const struct metrics *metrics, const char *text, struct amounts *amounts);
/* The names in it that are not built in. */
GStrv vector_site_names(const char *text);

/* COUNT or COUNT:NAME. `name` points into the text, or is NULL. */
bool slots_parse(const char *text, int64_t *count, const char **name);
