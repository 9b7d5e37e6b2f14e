#include "lib/torque/lists.h"

#include <string.h>

#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/client/values.h"

char *list_item_name(const struct attrl *item)
{
    return g_strjoin(".", item->name ?: "",
                     item->resource && *item->resource ? item->resource : NULL, NULL);
}

/* Adds BEFORE, INDEX and AFTER for each index of some ranges. */
static void append_each(GString *text, const char *separator, const char *before,
                        const char *ranges, const char *after)
{
    g_autoptr(GArray) indices = ranges_parse(ranges);

    for (guint i = 0; indices && i < indices->len; i++)
        g_string_append_printf(text, "%s%s%u%s", text->len ? separator : "", before,
                               ranges_at(indices, i), after);
}

/* n1/0-1 becomes n1/0+n1/1. Maui would count the range as one CPU. */
static char *spell_out_hosts(const char *exec_host)
{
    g_auto(GStrv) shares = g_strsplit(exec_host, "+", -1);
    GString *text = g_string_new(NULL);

    for (char **share = shares; *share; share++) {
        const char *slash = strchr(*share, '/');
        g_autofree char *host = slash ? g_strndup(*share, (gsize)(slash + 1 - *share)) : NULL;

        if (host)
            append_each(text, "+", host, slash + 1, "");
    }
    return g_string_free(text, FALSE);
}

/* 0,2/ID,1/OTHER becomes 0/ID,2/ID,1/OTHER. */
static char *spell_out_jobs(const char *jobs)
{
    GString *text = g_string_new(NULL);

    for (const char *slash; (slash = strchr(jobs, '/'));) {
        const char *end = strchrnul(slash, ',');
        g_autofree char *cpus = g_strndup(jobs, (gsize)(slash - jobs));
        g_autofree char *id = g_strndup(slash, (gsize)(end - slash));

        append_each(text, ",", "", cpus, id);
        jobs = end + (*end == ',');
    }
    return g_string_free(text, FALSE);
}

static struct attrl *item_new(enum object_kind kind, struct attr attribute)
{
    struct attrl *item = g_new0(struct attrl, 1);
    const char *dot = strchrnul(attribute.name, '.');

    item->name = g_strndup(attribute.name, (gsize)(dot - attribute.name));
    item->resource = *dot ? g_strdup(dot + 1) : NULL;
    if (kind == OBJECT_JOB && text_equal(attribute.name, ATTR_exechost))
        item->value = spell_out_hosts(attribute.value);
    else if (kind == OBJECT_NODE && text_equal(attribute.name, ATTR_NODE_jobs))
        item->value = spell_out_jobs(attribute.value);
    else
        item->value = g_strdup(attribute.value);
    return item;
}

struct batch_status *status_from_object(enum object_kind kind, const struct object_status *object)
{
    g_auto(Attrs) values = display_values(attributes_of(kind), &object->attributes, false);
    struct batch_status *status = g_new0(struct batch_status, 1);
    struct attrl **end = &status->attribs;

    status->name = g_strdup(object->name);
    ATTRS_FOREACH (each, &values) {
        *end = item_new(kind, each);
        end = &(*end)->next;
    }
    return status;
}

void pbs_statfree(struct batch_status *list)
{
    while (list) {
        g_autofree struct batch_status *status = list;

        while (status->attribs) {
            g_autofree struct attrl *item = status->attribs;

            status->attribs = item->next;
            g_free(item->name);
            g_free(item->resource);
            g_free(item->value);
        }
        list = status->next;
        g_free(status->name);
        g_free(status->text);
    }
}
