#include "server/config/catalogue.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/message.h"

#define LONGEST_NAME 64
#define LARGEST_NUMBER (INT64_MAX / 4)
#define LARGEST_COUNT 999999999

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
    *catalogue =
        (struct catalogue){.resources = {"resource"}, .metrics.resources = &catalogue->resources};
    for (int i = 0; i < CATALOGUE_KINDS; i++)
        catalogue->objects[i] = g_tree_new_full(compare_names, GINT_TO_POINTER(OBJECT_RESOURCE + i),
                                                g_free, free_attributes);
}

void catalogue_clear(struct catalogue *catalogue)
{
    for (int i = 0; i < CATALOGUE_KINDS; i++)
        g_tree_unref(catalogue->objects[i]);
    for (int i = 0; i < MOST_SITE_METRICS; i++)
        g_free(catalogue->metrics.site[i].name);
    g_free((void *)catalogue->resources.rows);
}

/* In PBS Pro's flags, only n, f and q make it so. */
bool resource_is_consumable(const struct attrs *definition)
{
    return list_contains("long,float,size", attrs_get(definition, "type") ?: "float")
        && strpbrk(attrs_get(definition, "flag") ?: "q", "nfq");
}

static gboolean add_resource_row(void *name, void *definition, void *rows)
{
    static const struct {
        const char *name;
        enum attribute_type type;
    } types[] = {{NULL, TYPE_AMOUNT},     {"boolean", TYPE_BOOLEAN}, {"long", TYPE_INTEGER},
                 {"float", TYPE_DECIMAL}, {"size", TYPE_SIZE},       {"string_array", TYPE_LIST}};
    bool is_consumable = resource_is_consumable(definition);
    struct attribute row = {
        name,
        TYPE_TEXT,
        ROLE_USER,
        "of a site's own resources, Capstan acts only on those that jobs use up",
        .flags = !is_consumable                 ? ATTRIBUTE_INERT
               : attrs_get(definition, "scope") ? 0
                                                : ATTRIBUTE_UNCOUNTED,
        .min = is_consumable ? 0 : -LARGEST_NUMBER,
        .max = LARGEST_NUMBER};

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (text_equal(types[i].name, attrs_get(definition, "type")))
            row.type = types[i].type;
    if (row.type == TYPE_INTEGER && is_consumable)
        row.max = LARGEST_COUNT;
    g_array_append_val(rows, row);
    return FALSE;
}

/* A metric keeps its place for as long as it is counted, since amounts in memory refer to that. */
static void renew_metric(struct catalogue *catalogue, const char *name)
{
    GTreeNode *known = g_tree_lookup_node(catalogue_objects(catalogue, OBJECT_RESOURCE), name);
    const struct attrs *definition = known ? g_tree_node_value(known) : NULL;
    enum metric metric = site_metric_named(&catalogue->metrics, name);

    for (enum metric free = FIRST_SITE_METRIC; metric == NO_METRIC && free < METRIC_COUNT; free++)
        if (!metric_name(&catalogue->metrics, free))
            metric = free;
    if (metric == NO_METRIC)
        return;

    struct site_metric *place = &catalogue->metrics.site[metric - FIRST_SITE_METRIC];

    g_free(place->name);
    *place = definition && attrs_get(definition, "scope")
               ? (struct site_metric){g_strdup(g_tree_node_key(known)),
                                      text_equal(attrs_get(definition, "type"), "size"),
                                      text_equal(attrs_get(definition, "scope"), "cluster")}
               : (struct site_metric){0};
}

static void renew_resources(struct catalogue *catalogue, const char *changed)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct attribute));

    g_tree_foreach(catalogue_objects(catalogue, OBJECT_RESOURCE), add_resource_row, rows);
    g_free((void *)catalogue->resources.rows);
    catalogue->resources.count = rows->len;
    catalogue->resources.rows = (void *)g_array_free(rows, FALSE);
    renew_metric(catalogue, changed);
}

static void adopt(struct catalogue *catalogue, enum object_kind kind, const char *name,
                  struct attrs *attributes)
{
    struct attrs *kept = g_new0(struct attrs, 1);

    attrs_move(kept, attributes);
    g_tree_insert(catalogue_objects(catalogue, kind), g_strdup(name), kept);
    if (kind == OBJECT_RESOURCE)
        renew_resources(catalogue, name);
}

/* An object's name keeps the case that it was created with. */
static char *key_of(const struct catalogue *catalogue, enum object_kind kind, const char *name)
{
    GTreeNode *known = g_tree_lookup_node(catalogue_objects(catalogue, kind), name);

    return g_strjoin(".", attributes_of(kind)->object, known ? g_tree_node_key(known) : name, NULL);
}

void catalogue_load(struct catalogue *catalogue, const char *key, struct attrs *attributes)
{
    for (enum object_kind kind = OBJECT_RESOURCE; kind <= OBJECT_PLAN; kind++) {
        const char *name =
            attributes_of(kind) ? attrs_member_of(key, attributes_of(kind)->object) : NULL;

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

bool catalogue_check_name(enum object_kind kind, const char *name, GError **error)
{
    const char *punctuation = kind < OBJECT_USER ? "-_" : "-_.";

    if (catalogue_is_of_people(kind))
        return (*name && strlen(name) <= LONGEST_NAME && text_is_word(name, "-_.@$/:+\\"))
            || refuse(error, PBSE_IVALREQ, "The name of a%s %s is one word of up to %d bytes",
                      kind == OBJECT_ACCOUNT ? "n" : "", attributes_of(kind)->object, LONGEST_NAME);
    if (kind == OBJECT_PLAN)
        return (text_is_word(name, "-_") && strlen(name) <= LONGEST_NAME)
            || refuse(error, PBSE_IVALREQ, "A plan's name is 1 to %d letters, digits, '_' or '-'",
                      LONGEST_NAME);
    return ((kind == OBJECT_PE ? g_ascii_isalnum(*name) : g_ascii_isalpha(*name))
            && text_is_word(name, punctuation) && strlen(name) <= LONGEST_NAME)
        || refuse(error, PBSE_IVALREQ,
                  "A %s's name is a letter, then up to %d letters, digits or any of %s",
                  attributes_of(kind)->object, LONGEST_NAME - 1, punctuation);
}

bool catalogue_set(struct catalogue *catalogue, struct batch *batch, enum object_kind kind,
                   const char *name, struct attrs *attributes, GError **error)
{
    if (!catalogue_check_name(kind, name, error))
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
    if (kind == OBJECT_RESOURCE)
        renew_resources(catalogue, name);
}

struct attribute_table catalogue_table(const struct catalogue *catalogue, enum object_kind kind)
{
    struct attribute_table table = *attributes_of(kind);

    table.site_resources = &catalogue->resources;
    return table;
}
