#include "clients/admin/appreg/profile.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/slots.h"

#define LONGEST_PLAN_NAME 64

struct reader {
    const char *path;
    struct application *application;
    GString *place; /* the open elements, in lower case: /profile/mds */
    int line;       /* of the last one that was opened */
    int passed_over_depth;

    char *slot; /* the name of the open definition */
    int slot_line;
    GString *vector; /* its metrics so far, and then the name of the open one */
    GString *value;
    struct attrs references; /* the line of each session type that names a slot */
    char *priority;          /* of the first session type */
};

/* The attributes of an element, by their names in lower case. Those that are read are taken out. */
typedef bool element_reader(struct reader *reader, struct attrs *given, GError **error);

#define fail_at(reader, line, error, format, ...)                                                  \
    fail(error, PBSE_IVALREQ, "%s:%d: " format, (reader)->path, line, ##__VA_ARGS__)
#define warn(reader, format, ...)                                                                  \
    g_ptr_array_add(                                                                               \
        (reader)->application->warnings,                                                           \
        g_strdup_printf("%s:%d: " format, (reader)->path, (reader)->line, ##__VA_ARGS__))

static char *take(struct attrs *given, const char *name)
{
    char *value = g_strdup(attrs_get(given, name));

    attrs_set(given, name, NULL);
    return value;
}

static bool read_nothing(struct reader *reader, struct attrs *given, GError **error)
{
    attrs_clear(given);
    return true;
}

static bool read_consumer(struct reader *reader, struct attrs *given, GError **error)
{
    struct application *application = reader->application;
    g_autofree char *allocation = take(given, "resourceallocationtype");
    g_autofree char *consumer = take(given, "consumerid");

    if (application->name)
        return fail_at(reader, reader->line, error, "a profile has only one Consumer");
    application->line = reader->line;
    if (!(application->name = take(given, "applicationname")))
        return fail_at(reader, reader->line, error, "Consumer lacks an applicationName");
    attrs_setf(&application->settings, "comment", "Symphony application%s%s",
               consumer ? " of the consumer " : "", consumer ?: "");
    return g_ascii_strcasecmp(allocation ?: "", "MDS") == 0
        || fail_at(reader, reader->line, error,
                   "Consumer must have resourceAllocationType=\"MDS\"");
}

static bool read_plan(struct reader *reader, struct attrs *given, GError **error)
{
    g_autofree char *plan = take(given, "planname");

    if (attrs_get(&reader->application->settings, "resource_plan"))
        return fail_at(reader, reader->line, error, "a profile has only one MDS section");
    attrs_set(&reader->application->settings, "resource_plan", plan);
    return (plan && text_is_word(plan, "-_") && strlen(plan) <= LONGEST_PLAN_NAME)
        || fail_at(reader, reader->line, error,
                   "MDS needs a planName of 1 to %d letters, digits, '_' or '-'",
                   LONGEST_PLAN_NAME);
}

static bool check_name(const struct reader *reader, const char *name, GError **error)
{
    return slot_name_is_valid(name ?: "")
        || fail_at(reader, reader->line, error, "'%s' is not a name of " SLOT_NAME_RULE,
                   name ?: "");
}

/* One of IBM's own examples marks three as the default. */
static bool read_definition(struct reader *reader, struct attrs *given, GError **error)
{
    struct attrs *settings = &reader->application->settings;
    g_autofree char *mark = take(given, "default");
    bool is_default = false;

    g_free(reader->slot);
    reader->slot = take(given, "name");
    reader->slot_line = reader->line;
    g_string_truncate(reader->vector, 0);
    if (!check_name(reader, reader->slot, error))
        return false;
    if (attrs_get_member(settings, "slot_definition", reader->slot))
        return fail_at(reader, reader->line, error, "the slot %s is defined twice", reader->slot);
    if (mark && !parse_boolean(mark, &is_default))
        return fail_at(reader, reader->line, error, "default takes true or false, not '%s'", mark);
    if (is_default && attrs_get(settings, "default_slot"))
        warn(reader, "%s is the default already, and stays so",
             attrs_get(settings, "default_slot"));
    else if (is_default)
        attrs_set(settings, "default_slot", reader->slot);
    return true;
}

static bool read_metric(struct reader *reader, struct attrs *given, GError **error)
{
    g_autofree char *name = take(given, "name");

    g_string_append_printf(reader->vector, "%s%s=", reader->vector->len ? ":" : "", name ?: "");
    g_string_truncate(reader->value, 0);
    return text_is_word(name ?: "", "-_")
        || fail_at(reader, reader->line, error, "Metric needs a name, such as ncpus or maxmem");
}

static bool close_metric(struct reader *reader, GError **error)
{
    struct attrs *metrics = &reader->application->metrics;
    const char *value = g_strstrip(reader->value->str);
    g_autofree char *fault = NULL;

    if (!slot_value_parse(value, &(int64_t){0}))
        return fail_at(reader, reader->line, error, "'%s' is not " SLOT_VALUE_RULE, value);

    g_autofree char *vector = vector_canonical(g_string_append(reader->vector, value)->str, &fault);
    g_auto(GStrv) names = vector_site_names(vector ?: "");

    for (char **name = names; *name; name++)
        attrs_set_number(metrics, *name, attrs_get_number(metrics, *name, reader->line));
    return vector
        || fail_at(reader, reader->line, error, "in the slot %s, %s", reader->slot, fault);
}

static bool close_definition(struct reader *reader, GError **error)
{
    g_autofree char *fault = NULL;
    g_autofree char *slot = slot_canonical(reader->vector->str, &fault);

    attrs_set_member(&reader->application->settings, "slot_definition", reader->slot, slot);
    return slot
        || fail_at(reader, reader->slot_line, error, "the slot %s must take some of one Metric",
                   reader->slot);
}

static bool read_session_type(struct reader *reader, struct attrs *given, GError **error)
{
    g_autofree char *name = take(given, "name");
    g_autofree char *slot = take(given, "slotdefinitionname");
    g_autofree char *priority = take(given, "priority");

    reader->priority = reader->priority ?: g_strdup(priority);
    if (priority && !text_equal(priority, reader->priority))
        warn(reader, "a session type's priority has no effect; jobs can have one with qsub -p");
    if (!slot)
        return true;
    if (!check_name(reader, name, error))
        return false;
    if (attrs_get(&reader->references, name))
        return fail_at(reader, reader->line, error, "the session type %s is given a slot twice",
                       name);
    attrs_set_number(&reader->references, name, reader->line);
    attrs_set_member(&reader->application->settings, "session_type", name, slot);
    return true;
}

static const struct element {
    const char *place;
    element_reader *open;
    bool (*close)(struct reader *reader, GError **error);
} elements[] = {
    {"/profile", read_nothing},
    {"/profile/consumer", read_consumer},
    {"/profile/mds", read_plan},
    {"/profile/mds/slotdefinitions", read_nothing},
    {"/profile/mds/slotdefinitions/slotdefinition", read_definition, close_definition},
    {"/profile/mds/slotdefinitions/slotdefinition/metric", read_metric, close_metric},
    {"/profile/sessiontypes", read_nothing},
    {"/profile/sessiontypes/type", read_session_type},
};

static const struct element *open_element(const struct reader *reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        if (text_equal(elements[i].place, reader->place->str))
            return &elements[i];
    return NULL;
}

/* After a tag that ends its line, the parser has counted the newline already. */
static int line_just_read(GMarkupParseContext *context)
{
    int line;
    int column;

    g_markup_parse_context_get_position(context, &line, &column);
    return MAX(line - (column <= 1), 1);
}

static void on_start(GMarkupParseContext *context, const char *name, const char **names,
                     const char **values, void *data, GError **error)
{
    struct reader *reader = data;
    g_autofree char *lower = g_ascii_strdown(strchr(name, ':') ? strchr(name, ':') + 1 : name, -1);
    bool is_root = !reader->place->len;
    g_auto(Attrs) given = {0};

    reader->line = line_just_read(context);
    g_string_append_printf(reader->place, "/%s", lower);
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *key = g_ascii_strdown(names[i], -1);

        attrs_set(&given, key, values[i]);
    }
    if (is_root && !open_element(reader))
        fail_at(reader, reader->line, error, "the outermost element must be Profile, not %s", name);
    else if (!open_element(reader) && !reader->passed_over_depth++)
        warn(reader, "the element %s has no effect", name);
    if (!open_element(reader) || !open_element(reader)->open(reader, &given, error))
        return;
    ATTRS_FOREACH (each, &given)
        warn(reader, "%s of %s has no effect", each.name, name);
}

static void on_end(GMarkupParseContext *context, const char *name, void *data, GError **error)
{
    struct reader *reader = data;
    const struct element *element = open_element(reader);

    if (!element)
        reader->passed_over_depth--;
    else if (element->close)
        element->close(reader, error);
    g_string_truncate(reader->place,
                      (gsize)(strrchr(reader->place->str, '/') - reader->place->str));
}

static void on_text(GMarkupParseContext *context, const char *text, gsize size, void *data,
                    GError **error)
{
    struct reader *reader = data;

    if (open_element(reader))
        g_string_append_len(reader->value, text, (gssize)size);
}

static bool parse(struct reader *reader, const char *text, gsize size, GError **error)
{
    static const GMarkupParser parser = {on_start, on_end, on_text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, reader, NULL);
    g_autoptr(GError) cause = NULL;
    /* GLib's parser goes astray on a CDATA section that is not UTF-8. */
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)size);
    bool parsed = g_markup_parse_context_parse(context, valid, -1, &cause)
               && g_markup_parse_context_end_parse(context, &cause);

    reader->line = line_just_read(context);
    if (!parsed && cause->domain == G_MARKUP_ERROR)
        return fail_at(reader, reader->line, error, "it is not well-formed XML: %s",
                       strstr(cause->message, ": ") ? strstr(cause->message, ": ") + 2
                                                    : cause->message);
    if (!parsed)
        g_propagate_error(error, g_steal_pointer(&cause));
    return parsed;
}

static bool is_whole(const struct reader *reader, GError **error)
{
    const struct attrs *settings = &reader->application->settings;

    ATTRS_FOREACH (each, &reader->references) {
        const char *slot = attrs_get_member(settings, "session_type", each.name);

        if (!attrs_get_member(settings, "slot_definition", slot))
            return fail_at(reader, (int)attrs_get_number(&reader->references, each.name, 0), error,
                           "the session type %s names the slot '%s', which is not defined",
                           each.name, slot);
    }

    const char *missing = !reader->application->name            ? "a Consumer"
                        : !attrs_get(settings, "resource_plan") ? "an MDS section"
                        : !reader->slot                         ? "a SlotDefinition"
                                                                : NULL;

    return !missing || fail_at(reader, reader->line, error, "the profile ends without %s", missing);
}

bool application_read(const char *path, struct application *application, GError **error)
{
    g_autoptr(GString) place = g_string_new(NULL);
    g_autoptr(GString) vector = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    struct reader reader = {path, application, place, .vector = vector, .value = value};
    g_autofree char *text = NULL;
    gsize size;

    application->warnings = g_ptr_array_new_with_free_func(g_free);

    bool is_read = g_file_get_contents(path, &text, &size, error)
                && parse(&reader, text + text_bom_length(text), size - text_bom_length(text), error)
                && is_whole(&reader, error);

    attrs_clear(&reader.references);
    g_free(reader.priority);
    g_free(reader.slot);
    return is_read;
}

void application_clear(struct application *application)
{
    g_clear_pointer(&application->warnings, g_ptr_array_unref);
    attrs_clear(&application->settings);
    attrs_clear(&application->metrics);
    g_free(application->name);
}
