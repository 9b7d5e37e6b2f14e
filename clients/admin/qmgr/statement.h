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
void statement_clear(struct statement *statement);

typedef struct statement Statement;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Statement, statement_clear)
