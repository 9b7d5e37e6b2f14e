#include "clients/policy/objects.h"

#include "clients/common/servers.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/wire/details.h"

struct object_status *object_copy(const struct object_status *object)
{
    struct object_status copy = {g_strdup(object->name), attrs_copy(&object->attributes)};

    return g_memdup2(&copy, sizeof copy);
}

void object_free(struct object_status *object)
{
    object_status_clear(object);
    g_free(object);
}

static GPtrArray *objects_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)object_free);
}

static void collect(const struct object_status *object, void *objects)
{
    struct object_status *copy = g_new0(struct object_status, 1);

    copy->name = text_printable(object->name);
    ATTRS_FOREACH (each, &object->attributes) {
        g_autofree char *value = text_printable(each.value);

        attrs_append(&copy->attributes, each.name, value);
    }
    g_ptr_array_add(objects, copy);
}

GPtrArray *objects_fetch(struct client *client, struct status_args query, const char *wanted,
                         GError **error)
{
    g_autoptr(GPtrArray) objects = objects_new();
    g_auto(GStrv) names = g_strsplit(wanted, ",", -1);

    query.wanted.wanted_len = g_strv_length(names);
    query.wanted.wanted_val = names;
    return client_list(client, query, collect, objects, error) ? g_steal_pointer(&objects) : NULL;
}

GPtrArray *objects_fetch_named(struct client *client, enum object_kind kind, const char *names,
                               const char *wanted, GError **error)
{
    g_auto(Attrs) options = {0};

    attrs_set(&options, OPTION_NAMES, names);
    return objects_fetch(client, (struct status_args){kind, .options = options}, wanted, error);
}

GPtrArray *objects_request(struct client *client, enum message_type type, const void *arguments,
                           GError **error)
{
    g_auto(status_page) page = {0};

    if (!call_server(client, type, arguments, &page, error))
        return NULL;

    GPtrArray *objects = objects_new();

    for (u_int i = 0; i < page.objects.objects_len; i++)
        collect(&page.objects.objects_val[i], objects);
    return objects;
}

struct object_status *object_fetch(struct client *client, enum object_kind kind, const char *name,
                                   const char *wanted, GError **error)
{
    g_autoptr(GPtrArray) objects =
        objects_fetch(client, (struct status_args){kind, (char *)name}, wanted, error);

    if (objects && objects->len == 1)
        return g_ptr_array_steal_index(objects, 0);
    if (objects)
        fail(error, PBSE_IVALREQ, "'%s' does not name one %s", name, attributes_of(kind)->object);
    return NULL;
}

const struct object_status *objects_find(const GPtrArray *objects, const char *name)
{
    for (guint i = 0; i < objects->len; i++) {
        const struct object_status *object = objects->pdata[i];

        if (g_ascii_strcasecmp(object->name, name) == 0)
            return object;
    }
    return NULL;
}

double object_real(const struct object_status *object, const char *name)
{
    return g_ascii_strtod(object_text(object, name, "0"), NULL);
}

int64_t object_megabytes(const struct object_status *object, const char *name)
{
    int64_t bytes;

    return parse_size(object_text(object, name, ""), &bytes) ? bytes >> 20 : 0;
}

int64_t object_seconds(const struct object_status *object, const char *name, int64_t fallback)
{
    int64_t seconds;

    return parse_duration(object_text(object, name, ""), &seconds) ? seconds : fallback;
}

GStrv object_items(const struct object_status *object, const char *name)
{
    return g_strsplit(object_text(object, name, ""), ",", -1);
}

struct object_status object_pairs(const struct object_status *object, const char *name)
{
    g_auto(GStrv) items = object_items(object, name);
    struct object_status pairs = {0};

    for (char **item = items; *item; item++) {
        g_auto(GStrv) pair = g_strsplit(*item, "=", 2);

        if (pair[0] && pair[1])
            attrs_set(&pairs.attributes, pair[0], pair[1]);
    }
    return pairs;
}
