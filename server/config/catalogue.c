#include "server/config/catalogue.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/message.h"

#define LONGEST_NAME 64

static int compare_names(const void *a, const void *b, void *kind)
{
    return GPOINTER_TO_INT(kind) >= OBJECT_USER ? strcmp(a, b) : g_ascii_strcasecmp(a, b);
}

static void free_attributes(void *attributes)
{
    attrs_clear(attributes);
    g_free(attributes);
}

void catalogue_init(struct catalogue *catalogue)
{
    *catalogue = (struct catalogue){.resources = {"resource"}};
    for (int i = 0; i < CATALOGUE_KINDS; i++)
        catalogue->objects[i] = g_tree_new_full(compare_names, GINT_TO_POINTER(OBJECT_RESOURCE + i),
                                                g_free, free_attributes);
}

void catalogue_clear(struct catalogue *catalogue)
{
    for (int i = 0; i < CATALOGUE_KINDS; i++)
        g_tree_unref(catalogue->objects[i]);
    g_free((void *)catalogue->resources.rows);
}

static gboolean add_resource_row(void *name, void *definition, void *rows)
{
    static const struct {
        const char *name;
        enum attribute_type type;
    } types[] = {{"boolean", TYPE_BOOLEAN},
                 {"long", TYPE_INTEGER},
                 {"float", TYPE_DECIMAL},
                 {"size", TYPE_SIZE},
                 {"string_array", TYPE_LIST}};
    struct attribute row = {
        name,
        TYPE_TEXT,
        ROLE_USER,
        "this version of Capstan keeps a site's own resources, but does not count them",
        .flags = ATTRIBUTE_INERT,
        .min = INT64_MIN / 4,
        .max = INT64_MAX / 4};

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (text_equal(types[i].name, attrs_get(definition, "type")))
            row.type = types[i].type;
    g_array_append_val(rows, row);
    return FALSE;
}

static void renew_resource_rows(struct catalogue *catalogue)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct attribute));

    g_tree_foreach(catalogue_objects(catalogue, OBJECT_RESOURCE), add_resource_row, rows);
    g_free((void *)catalogue->resources.rows);
    catalogue->resources.count = rows->len;
    catalogue->resources.rows = (void *)g_array_free(rows, FALSE);
}

static void adopt(struct catalogue *catalogue, enum object_kind kind, const char *name,
                  struct attrs *attributes)
{
    struct attrs *kept = g_new0(struct attrs, 1);

    attrs_move(kept, attributes);
    g_tree_insert(catalogue_objects(catalogue, kind), g_strdup(name), kept);
    renew_resource_rows(catalogue);
}

/* An object's name keeps the case that it was created with. */
static char *key_of(const struct catalogue *catalogue, enum object_kind kind, const char *name)
{
    GTreeNode *known = g_tree_lookup_node(catalogue_objects(catalogue, kind), name);

    return g_strjoin(".", attributes_of(kind)->object, known ? g_tree_node_key(known) : name, NULL);
}

void catalogue_load(struct catalogue *catalogue, const char *key, struct attrs *attributes)
{
    for (enum object_kind kind = OBJECT_RESOURCE; kind <= OBJECT_PE; kind++) {
        const char *name = attrs_member_of(key, attributes_of(kind)->object);

        if (name)
            adopt(catalogue, kind, name, attributes);
    }
}

const struct attrs *catalogue_find(const struct catalogue *catalogue, enum object_kind kind,
                                   const char *name, GError **error)
{
    const struct attrs *found = g_tree_lookup(catalogue_objects(catalogue, kind), name);
    const char *object = attributes_of(kind)->object;

    if (!found && error) {
        fail(error, kind == OBJECT_RESOURCE ? PBSE_UNKRESC : PBSE_IVALREQ, "Unknown %s", object);
        explain(error, "Make it with: create %s %s", object, name);
    }
    return found;
}

static bool check_name(enum object_kind kind, const char *name, GError **error)
{
    const char *punctuation = kind < OBJECT_USER ? "-_" : "-_.";

    if (catalogue_is_of_people(kind))
        return (*name && strlen(name) <= LONGEST_NAME && text_is_word(name, "-_.@$/:+\\"))
            || refuse(error, PBSE_IVALREQ, "The name of a%s %s is one word of up to %d bytes",
                      kind == OBJECT_ACCOUNT ? "n" : "", attributes_of(kind)->object, LONGEST_NAME);
    return ((kind == OBJECT_PE ? g_ascii_isalnum(*name) : g_ascii_isalpha(*name))
            && text_is_word(name, punctuation) && strlen(name) <= LONGEST_NAME)
        || refuse(error, PBSE_IVALREQ,
                  "A %s's name is a letter, then up to %d letters, digits or any of %s",
                  attributes_of(kind)->object, LONGEST_NAME - 1, punctuation);
}

bool catalogue_set(struct catalogue *catalogue, struct batch *batch, enum object_kind kind,
                   const char *name, struct attrs *attributes, GError **error)
{
    if (!check_name(kind, name, error))
        return false;

    g_autofree char *key = key_of(catalogue, kind, name);

    batch_put_record(batch, TABLE_SETTINGS, key_from_text(key), &(struct record){*attributes});
    adopt(catalogue, kind, name, attributes);
    return true;
}

void catalogue_delete(struct catalogue *catalogue, struct batch *batch, enum object_kind kind,
                      const char *name)
{
    g_autofree char *key = key_of(catalogue, kind, name);

    batch_delete(batch, TABLE_SETTINGS, key_from_text(key));
    g_tree_remove(catalogue_objects(catalogue, kind), name);
    renew_resource_rows(catalogue);
}

struct attribute_table catalogue_table(const struct catalogue *catalogue, enum object_kind kind)
{
    struct attribute_table table = *attributes_of(kind);

    table.site_resources = &catalogue->resources;
    return table;
}
