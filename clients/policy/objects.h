/* Listings, fetched whole. All their text has been made printable. */
#pragma once

#include "lib/client/client.h"

/* An array of struct object_status. `wanted` is a comma-separated list of attributes. */
GPtrArray *objects_fetch(struct client *client, struct status_args query, const char *wanted,
                         GError **error);
/* The same for jobs or nodes whose names commas part. Those that are gone are left out. */
GPtrArray *objects_fetch_named(struct client *client, enum object_kind kind, const char *names,
                               const char *wanted, GError **error);
/* The same for a request that is answered with one page. */
GPtrArray *objects_request(struct client *client, enum message_type type, const void *arguments,
                           GError **error);
/* The one object that has the name, which is NULL for the server. */
struct object_status *object_fetch(struct client *client, enum object_kind kind, const char *name,
                                   const char *wanted, GError **error);
/* The object that has the name, in any case; or NULL. */
const struct object_status *objects_find(const GPtrArray *objects, const char *name);

struct object_status *object_copy(const struct object_status *object);
void object_free(struct object_status *object);

static inline const char *object_text(const struct object_status *object, const char *name,
                                      const char *fallback)
{
    return attrs_get(&object->attributes, name) ?: fallback;
}

static inline int64_t object_number(const struct object_status *object, const char *name,
                                    int64_t fallback)
{
    return attrs_get_number(&object->attributes, name, fallback);
}

/* These are 0, or the fallback, if it does not have the attribute. */
double object_real(const struct object_status *object, const char *name);
int64_t object_megabytes(const struct object_status *object, const char *name);
int64_t object_seconds(const struct object_status *object, const char *name, int64_t fallback);
/* The items of a comma-separated list. */
GStrv object_items(const struct object_status *object, const char *name);
/* The items of a list of NAME=VALUE. */
struct object_status object_pairs(const struct object_status *object, const char *name);

typedef struct object_status Object;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_free)
