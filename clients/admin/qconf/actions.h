/* What qconf's options do. Each gets as many operands as its row in main.c names. */
#pragma once

#include "clients/common/servers.h"

struct task {
    struct client *client;
    char *const *operands;
    const char *subject; /* for those that serve several options: manager, or operator */
    enum change_kind change;
};

typedef bool action(const struct task *task, GError **error);

/* pes.c */
action pe_add;
action pe_add_from_file;
action pe_modify;
action pe_modify_from_file;
action pe_delete;
action pe_show;
action pe_list;

/* roles.c */
action role_add;
action role_delete;
action role_list;

/* objects.c */
action queue_list;
action node_list;
action attribute_change;

/* Prints a line each. */
bool print_names(struct client *client, enum object_kind kind, const char *noun, GError **error);
/* The attributes of one object. */
bool fetch_object(struct client *client, enum object_kind kind, const char *name,
                  struct attrs *attributes, GError **error);
/* Prints Grid Engine's line for a change: ann@head added "smp" to parallel environment list. */
void announce(const char *verb, const char *name, const char *preposition, const char *list);
