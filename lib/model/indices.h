/* Sets of an array's indices, and their text: 1-100:2,7,200-300. A set is a GArray of strides that
 * have no index in common, so what it costs does not depend on how many it holds. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define LAST_INDEX G_MAXINT32
#define NO_INDEX (-1)

/* NULL if it is malformed. `fault`, which may be NULL, then says how. */
GArray *indices_parse(const char *text, char **fault);
GArray *indices_of_one(int64_t index);
char *indices_format(const GArray *set);

int64_t indices_count(const GArray *set);
/* The lowest that is above `after`, which may be NO_INDEX; or NO_INDEX. */
int64_t indices_next(const GArray *set, int64_t after);
bool indices_have(const GArray *set, int64_t index);

/* Both give NULL if the result would be too intricate to write down. */
GArray *indices_common(const GArray *a, const GArray *b);
GArray *indices_without(const GArray *set, const GArray *unwanted);
/* The one stride that has the index. Taking it away never makes a set more intricate. */
GArray *indices_around(const GArray *set, int64_t index);

/* An array's request is INDICES[%LIMIT]. Parts it, and gives a limit of 0 where there is none. */
char *indices_split_request(const char *request, int64_t *limit, char **fault);
