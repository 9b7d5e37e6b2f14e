#include "lib/model/slots.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/fault.h"
#include "lib/model/request_parts.h"

#define LONGEST_NAME 32
#define VALUE_BOUND (9999999 * AMOUNT_ONE)
#define KILOBYTES_IN_MEGABYTE 1024

static const char *const built_in[FIRST_SITE_METRIC] = {
    [METRIC_CPUS] = "ncpus", [METRIC_MEMORY] = "maxmem", [METRIC_GPUS] = "ngpus"};

bool slot_name_is_valid(const char *name)
{
    return text_is_word(name, "_-") && *name != '-' && strlen(name) <= LONGEST_NAME;
}

bool slot_value_parse(const char *text, int64_t *hundredths)
{
    const char *point = strchr(text, '.');
    int64_t millionths;

    if (text[strspn(text, "0123456789.")] || (point && strlen(point + 1) > 2)
        || !parse_decimal(text, &millionths))
        return false;
    *hundredths = millionths / MILLIONTHS_IN_AMOUNT;
    return *hundredths < VALUE_BOUND;
}

static enum metric built_in_named(const char *name)
{
    for (enum metric metric = 0; metric < FIRST_SITE_METRIC; metric++)
        if (g_ascii_strcasecmp(built_in[metric], name) == 0)
            return metric;
    return g_ascii_strcasecmp(name, "gpus") == 0 ? METRIC_GPUS : NO_METRIC;
}

static bool add_item(GString *vector, GHashTable *seen, const char *item, char **fault)
{
    g_auto(GStrv) pair = g_strsplit(item, "=", 2);
    int64_t value;

    if (!pair[0] || !pair[1] || !text_is_word(g_strstrip(pair[0]), "_-"))
        return malformed(fault, "'%.50s' is not METRIC=VALUE", item);

    enum metric metric = built_in_named(pair[0]);
    const char *name = metric < FIRST_SITE_METRIC ? built_in[metric] : pair[0];

    if (g_ascii_strcasecmp(name, "mem") == 0)
        return malformed(fault, "memory is maxmem there, in MB");
    if (!slot_value_parse(g_strstrip(pair[1]), &value))
        return malformed(fault, "%.50s takes " SLOT_VALUE_RULE, name);
    if (metric == METRIC_GPUS && value % AMOUNT_ONE)
        return malformed(fault, "GPUs are given whole");
    if (!g_hash_table_add(seen, g_ascii_strdown(name, -1)))
        return malformed(fault, "it gives %.50s twice", name);

    g_autofree char *figure = format_decimal(value * MILLIONTHS_IN_AMOUNT);

    g_string_append_printf(vector, "%s%s=%s", vector->len ? ":" : "", name, figure);
    return true;
}

char *vector_canonical(const char *text, char **fault)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) items = g_strsplit(text, ":", -1);
    g_autoptr(GString) vector = g_string_new(NULL);

    for (char **item = items; *item; item++)
        if (!add_item(vector, seen, *item, fault))
            return NULL;
    return vector->len ? g_strdup(vector->str) : NULL;
}

char *slot_canonical(const char *text, char **fault)
{
    g_autofree char *vector = vector_canonical(text, fault);
    g_auto(GStrv) items = g_strsplit(vector ?: "", ":", -1);

    for (char **item = items; *item; item++)
        if (!g_str_has_suffix(*item, "=0"))
            return g_steal_pointer(&vector);
    if (vector)
        malformed(fault, "a slot must take some of one metric");
    return NULL;
}

char *vector_read(const struct metrics *metrics, const char *text, struct amounts *amounts)
{
    g_auto(GStrv) words = g_strsplit_set(text, ":=", -1);
    char *unknown = NULL;
    int64_t value;

    for (char **name = words; name[0] && name[1] && slot_value_parse(name[1], &value); name += 2) {
        enum metric metric = MIN(built_in_named(*name), site_metric_named(metrics, *name));

        if (metric != NO_METRIC)
            amounts->of[metric] =
                value * (metric_is_size(metrics, metric) ? KILOBYTES_IN_MEGABYTE : 1);
        else if (!unknown)
            unknown = g_strdup(*name);
    }
    return unknown;
}

GStrv vector_site_names(const char *text)
{
    g_auto(GStrv) items = g_strsplit(text, ":", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (char **item = items; *item; item++)
        if (built_in_named(g_strdelimit(*item, "=", '\0')) == NO_METRIC)
            g_strv_builder_add(names, *item);
    return g_strv_builder_end(names);
}

bool slots_parse(const char *text, int64_t *count, const char **name)
{
    const char *colon = strchrnul(text, ':');
    g_autofree char *number = g_strndup(text, (gsize)(colon - text));

    *name = *colon ? colon + 1 : NULL;
    return parse_integer(number, 1, MOST_PIECES, count) && (!*name || slot_name_is_valid(*name));
}
