/* A status request's choice of objects and of their attributes. */
#pragma once

#include "lib/model/attribute.h"
#include "lib/wire/protocol.h"

struct query {
    const struct attribute_table *table;
    GArray *fields; /* the attributes to show */
    GArray *tests;
    bool with_defaults;
    struct picker *picker;
};

/* An object's attributes: those that are stored, and those worked out, which come first. */
struct facts {
    const struct attrs *stored;
    const struct attrs *derived;
};

/* The query does not refer to the arguments afterwards. */
struct query *query_new(const struct attribute_table *table, const struct status_args *arguments,
                        enum role role, GError **error);
void query_free(struct query *query);

bool query_wants(const struct query *query, const char *name);
/* Whether all that it shows or tests is among these attributes, which commas part. */
bool query_keeps_to(const struct query *query, const char *names);
bool query_matches(const struct query *query, struct facts facts);
/* Whether its tests of one attribute let this value through. */
bool query_admits(const struct query *query, const char *name, const char *value);
/* The wanted attributes, in the table's order. */
struct attrs query_show(const struct query *query, struct facts facts, bool to_owner);

typedef struct query Query;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)
