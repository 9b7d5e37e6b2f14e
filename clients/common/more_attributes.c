#include "clients/common/more_attributes.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/pasted.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"
#include "lib/model/depend.h"
#include "lib/model/extensions.h"
#include "lib/model/staging.h"

#define LONGEST_UMASK 4

typedef bool attribute_reader(struct attrs *attributes, const char *name, const char *value,
                              GError **error);

static bool add_to(struct attrs *attributes, const char *name, const char *separator,
                   const char *more)
{
    const char *before = attrs_get(attributes, name);

    attrs_setf(attributes, name, "%s%s%s", before ?: "", before ? separator : "", more);
    return true;
}

/* qsub prints an id with a newline, which some scripts leave in. */
static bool read_dependencies(struct attrs *attributes, const char *name, const char *value,
                              GError **error)
{
    g_autofree char *plain = pasted_mend(value, LOOKALIKE_ALL);
    g_auto(GStrv) parts = g_regex_split_simple("\\s*([:,])\\s*", plain, G_REGEX_RAW, 0);
    g_autofree char *tight = g_strjoinv("", parts);
    g_autofree char *fault = NULL;

    if (depend_is_well_formed(tight, &fault))
        return add_to(attributes, name, ",", tight);
    fail(error, PBSE_IVALREQ, "illegal -W dependency value: '%s'", value);
    return explain(error, "%s", fault);
}

static bool read_files(struct attrs *attributes, const char *name, const char *value,
                       GError **error)
{
    g_autofree char *fault = NULL;

    if (staging_is_well_formed(value, &fault))
        return add_to(attributes, name, ",", value);
    fail(error, PBSE_IVALREQ, "illegal -W value for %s", name);
    return explain(error, "%s", fault);
}

/* Only the server knows whether there is a scheduler that acts on the rest. */
static bool read_extensions(struct attrs *attributes, const char *name, const char *value,
                            GError **error)
{
    g_strfreev(extensions_read(value, attributes));
    return add_to(attributes, name, ";", value);
}

static bool read_umask(struct attrs *attributes, const char *name, const char *value,
                       GError **error)
{
    attrs_set(attributes, name, value);
    return strlen(value) <= LONGEST_UMASK
        || fail(error, PBSE_IVALREQ, "Invalid umask value, too many digits: %s", value);
}

static bool read_switch(struct attrs *attributes, const char *name, const char *value,
                        GError **error)
{
    bool on;

    if (!parse_boolean(value, &on))
        return refuse(error, PBSE_BADATVAL, "%s takes true or false, not '%s'", name, value);
    attrs_set(attributes, name, on ? "True" : "False");
    return true;
}

static bool read_count(struct attrs *attributes, const char *name, const char *value,
                       GError **error)
{
    int64_t count;

    attrs_set(attributes, name, value);
    return parse_integer(value, 1, G_MAXINT32, &count)
        || refuse(error, PBSE_BADATVAL, "%s takes a whole number from 1 up, not '%s'", name, value);
}

static const struct {
    const char *name;
    attribute_reader *read;
} readers[] = {
    {"depend", read_dependencies}, {"stagein", read_files},         {"stageout", read_files},
    {"x", read_extensions},        {"umask", read_umask},           {"block", read_switch},
    {"interactive", read_switch},  {"max_run_subjobs", read_count},
};

static bool read_item(struct attrs *attributes, const char *item, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(item, "=", 2);

    if (!pair[0] || !*g_strstrip(pair[0]) || !pair[1])
        return refuse(error, PBSE_BADATVAL, "'%s' is not ATTRIBUTE=VALUE", item);
    g_strstrip(pair[1]);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_ascii_strcasecmp(readers[i].name, pair[0]) == 0)
            return readers[i].read(attributes, readers[i].name, pair[1], error);
    attrs_set(attributes, pair[0], pair[1]);
    return true;
}

/* A value may be a list itself, so only a comma before NAME= parts two attributes. */
bool more_attributes_read(struct attrs *attributes, const char *list, GError **error)
{
    g_autofree char *plain = pasted_mend(list, LOOKALIKE_BLANKS);
    g_auto(GStrv) items = g_regex_split_simple(",\\s*(?=[\\w.]+\\s*=)", plain, G_REGEX_RAW, 0);

    for (char **item = items; *item; item++)
        if (!read_item(attributes, *item, error))
            return false;
    return true;
}
