/* The objects that are only a name and attributes: users, groups, accounts, QOS levels,
 * reservations, parallel environments, resource plans and the site's own resources; and PBS Pro's
 * schedulers and hooks, which are kept and do nothing. */
#pragma once

#include "lib/model/amounts.h"
#include "lib/model/attribute.h"
#include "lib/wire/protocol.h"
#include "server/world/world.h"

#define CATALOGUE_KINDS (OBJECT_PLAN - OBJECT_RESOURCE + 1)

struct catalogue {
    GTree *objects[CATALOGUE_KINDS];  /* names to struct attrs */
    struct attribute_table resources; /* a row for each of the site's own */
    struct metrics metrics;           /* those of them that have a scope */
};

void catalogue_init(struct catalogue *catalogue);
void catalogue_clear(struct catalogue *catalogue);
/* Takes a record of the settings table, if it is one of the catalogue's. */
void catalogue_load(struct catalogue *catalogue, const char *key, struct attrs *attributes);

static inline GTree *catalogue_objects(const struct catalogue *catalogue, enum object_kind kind)
{
    return catalogue->objects[kind - OBJECT_RESOURCE];
}

static inline bool catalogue_is_of_people(enum object_kind kind)
{
    return kind >= OBJECT_USER && kind <= OBJECT_ACCOUNT;
}

const struct attrs *catalogue_find(const struct catalogue *catalogue, enum object_kind kind,
                                   const char *name, GError **error);
bool catalogue_check_name(enum object_kind kind, const char *name, GError **error);
/* Takes over an object's new attributes, and makes the object if there is none. */
bool catalogue_set(struct catalogue *catalogue, struct batch *batch, enum object_kind kind,
                   const char *name, struct attrs *attributes, GError **error);
void catalogue_delete(struct catalogue *catalogue, struct batch *batch, enum object_kind kind,
                      const char *name);

/* Whether a resource with this definition is a quantity that jobs use up. */
bool resource_is_consumable(const struct attrs *definition);

/* The attribute table of a kind of object, with the site's own resources. */
struct attribute_table catalogue_table(const struct catalogue *catalogue, enum object_kind kind);
