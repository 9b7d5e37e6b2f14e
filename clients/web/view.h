/* What the maker of a document is given, and the makers. They run on threads beside the loop, and
 * may call the server. doc/web.md describes the documents, which are kept for good: add members,
 * and change none. No maker asks for a job's variables or arguments. */
#pragma once

#include <jansson.h>

#include "clients/policy/objects.h"
#include "clients/web/forecaster.h"

struct view {
    struct feed *feed;
    struct forecaster *forecaster;
    struct client *client;
    const char *name; /* what follows the route in the path, or NULL */
    const struct attrs *parameters;
};

/* A part of a list, from the parameters `offset` and `limit`. */
struct window {
    guint offset;
    guint limit;
};

#define MOST_LISTED 500

/* Leaves `value` as it is if the parameter is not given. */
bool view_number(const struct view *view, const char *name, guint min, guint max, guint *value,
                 GError **error);
/* The same for one of some words, which NULL ends. `index` gets its place. */
bool view_choice(const struct view *view, const char *name, const char *const *words, guint *index,
                 GError **error);
bool view_window(const struct view *view, struct window *window, GError **error);
/* A document with `total`, `offset` and the list under its name. It takes over the list. */
json_t *paged_document(struct window window, guint total, const char *name, json_t *list);

/* Each of these is null for NULL, or for an attribute that the object lacks. */
json_t *json_text(const char *text);
json_t *json_attribute_text(const struct object_status *object, const char *name);
json_t *json_attribute_number(const struct object_status *object, const char *name);
json_t *json_attribute_real(const struct object_status *object, const char *name);
json_t *json_attribute_seconds(const struct object_status *object, const char *name);
json_t *json_attribute_bytes(const struct object_status *object, const char *name);
/* The items of a list, which may be empty. */
json_t *json_attribute_items(const struct object_status *object, const char *name);
/* Each state's number in state_count or array_state_count, by its name in the documents. */
json_t *json_state_counts(const char *counts);

json_t *view_summary(const struct view *view, GError **error);
json_t *view_map(const struct view *view, GError **error);
json_t *view_nodes(const struct view *view, GError **error);
json_t *view_node(const struct view *view, GError **error);
json_t *view_jobs(const struct view *view, GError **error);
json_t *view_job(const struct view *view, GError **error);
json_t *view_gang(const struct view *view, GError **error);
json_t *view_reservations(const struct view *view, GError **error);
json_t *view_shares(const struct view *view, GError **error);
/* The list of those jobs that exist and may be seen. Commas part the ids. */
json_t *view_named_jobs(const struct view *view, const char *ids, GError **error);
