/* PBS Pro's JSON documents, written one object at a time. Whatever the values hold, the result is
 * valid, and has no key twice. */
#pragma once

#include <jansson.h>

#include "lib/wire/message.h"

/* Zeroed, it has not been begun. */
struct document {
    GHashTable *names;
};

void document_begin(struct document *document, const char *server);
/* Takes over the value, and adds it under the section, which is the same for the whole document. A
 * name that it has already is passed over. */
void document_add(struct document *document, const char *section, const char *name, json_t *value);
void document_end(struct document *document);
/* Frees what it holds, whether or not it was ended. */
void document_clear(struct document *document);

/* An object of attributes, with A.B nested. Counts are numbers, times are dates, and all else is
 * strings. `rename`, which may be NULL, gives the name to show. */
json_t *json_of_attributes(const struct attribute_table *table, const struct attrs *attributes,
                           const char *(*rename)(const char *name));
/* A string, whatever the encoding of the text; or for NULL, null. */
json_t *json_of_text(const char *text);
/* As json_dumps(), but with every control character in a string escaped. */
char *json_printable(const json_t *value, size_t flags);
