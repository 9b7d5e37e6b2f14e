/* qmgr statements, carried out by the core's own handler of requests. */
#pragma once

#include "lib/qmgr/statement.h"
#include "server/requests/server.h"

struct script;

struct script *script_new(void);
void script_free(struct script *script);
/* These add statements. `origin` names the text in errors, beside a line's number. */
bool script_add_text(struct script *script, const char *origin, const char *text, GError **error);
bool script_add_file(struct script *script, const char *path, GError **error);

bool script_creates(const struct script *script, enum object_kind kind);
/* Forgets the statements about objects of a kind. */
void script_drop(struct script *script, enum object_kind kind);
/* Stops at the first statement that is refused. Each warning is said only on the first run. */
bool script_run(struct script *script, struct server *server, GError **error);

typedef struct script Script;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)
