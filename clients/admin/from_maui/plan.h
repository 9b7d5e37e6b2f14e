/* What is to be set, by object. A later value takes the place of an earlier one, as in Maui. */
#pragma once

#include "clients/admin/from_maui/settings.h"
#include "lib/wire/message.h"

#define ALL_OBJECTS "@default"

struct object {
    enum object_kind kind;
    char *name;
    struct attrs values;
    struct attrs additions; /* to lists that the server may have already */
    bool is_dropped;
};

struct plan {
    const GPtrArray *settings;
    GTree *objects; /* a set, in the order of output */
    struct object *server;
};

void plan_init(struct plan *plan, const GPtrArray *settings);
void plan_clear(struct plan *plan);
/* Makes the object if there is none. */
struct object *plan_object(struct plan *plan, enum object_kind kind, const char *name);
/* The QOS or reservation that Maui knows by an index, under a name that Capstan takes. */
struct object *plan_named_object(struct plan *plan, enum object_kind kind, const char *index);
void plan_print(const struct plan *plan);

/* These check the value as the server would. If it fails, `source` is lost. */
bool object_set(struct object *object, struct setting *source, const char *attribute,
                const char *value);
/* The same, but the value joins those of a list. */
bool object_append(struct object *object, struct setting *source, const char *attribute,
                   const char *value);
/* The same, and the server's own list is kept too. */
bool object_add(struct object *object, struct setting *source, const char *attribute,
                const char *value);

typedef struct plan Plan;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)
