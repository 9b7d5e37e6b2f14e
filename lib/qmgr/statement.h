/* One statement of qmgr's language: VERB OBJECT [NAME,...] [ATTRIBUTE [OPERATOR VALUE],...]. */
#pragma once

#include "lib/wire/message.h"

enum verb {
    VERB_ACTIVE,
    VERB_CREATE,
    VERB_DELETE,
    VERB_HELP,
    VERB_IMPORT, /* or export, of a hook's script */
    VERB_LIST,
    VERB_PRINT,
    VERB_QUIT,
    VERB_SET,
    VERB_UNSET
};

struct statement {
    enum verb verb;
    enum object_kind kind;
    GPtrArray *names; /* empty for the active objects */
    GArray *changes;  /* struct change; for list and print only the names matter */
};

bool statement_parse(const char *text, struct statement *statement, GError **error);
/* Whether the lines after it, up to an empty one, are a hook's script. */
bool statement_begins_import(const struct statement *statement, const char *text);
/* What a create, delete, set or unset asks of one object. It points into both arguments. */
struct manage_args statement_request(const struct statement *statement, const char *name);
void statement_clear(struct statement *statement);

typedef struct statement Statement;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Statement, statement_clear)
