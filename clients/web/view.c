#include "clients/web/view.h"

#include <string.h>

#include "clients/policy/workload.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define USUAL_LIMIT 50

bool view_number(const struct view *view, const char *name, guint min, guint max, guint *value,
                 GError **error)
{
    const char *text = attrs_get(view->parameters, name);
    int64_t number = *value;

    if (text && !parse_integer(text, min, max, &number))
        return fail(error, PBSE_IVALREQ, "%s takes a whole number from %u to %u, not '%s'", name,
                    min, max, text);
    *value = (guint)number;
    return true;
}

bool view_choice(const struct view *view, const char *name, const char *const *words, guint *index,
                 GError **error)
{
    const char *text = attrs_get(view->parameters, name) ?: words[*index];

    for (*index = 0; words[*index]; ++*index)
        if (text_equal(text, words[*index]))
            return true;

    g_autofree char *all = g_strjoinv(", ", (char **)words);

    return fail(error, PBSE_IVALREQ, "%s takes one of %s; not '%s'", name, all, text);
}

bool view_window(const struct view *view, struct window *window, GError **error)
{
    *window = (struct window){0, USUAL_LIMIT};
    return view_number(view, "offset", 0, G_MAXINT, &window->offset, error)
        && view_number(view, "limit", 0, MOST_LISTED, &window->limit, error);
}

json_t *paged_document(struct window window, guint total, const char *name, json_t *list)
{
    return json_pack("{sI sI so}", "total", (json_int_t)total, "offset", (json_int_t)window.offset,
                     name, list);
}

json_t *json_text(const char *text)
{
    g_autofree char *printable = text ? text_printable(text) : NULL;

    return printable ? json_string(printable) : json_null();
}

json_t *json_attribute_text(const struct object_status *object, const char *name)
{
    return json_text(object_text(object, name, NULL));
}

static json_t *parsed(const char *text, bool (*parse)(const char *text, int64_t *value))
{
    int64_t value;

    return text && parse(text, &value) ? json_integer(value) : json_null();
}

static bool parse_any_integer(const char *text, int64_t *value)
{
    return parse_integer(text, INT64_MIN, INT64_MAX, value);
}

json_t *json_attribute_number(const struct object_status *object, const char *name)
{
    return parsed(object_text(object, name, NULL), parse_any_integer);
}

json_t *json_attribute_seconds(const struct object_status *object, const char *name)
{
    return parsed(object_text(object, name, NULL), parse_duration);
}

json_t *json_attribute_bytes(const struct object_status *object, const char *name)
{
    return parsed(object_text(object, name, NULL), parse_size);
}

/* Jansson makes nothing of a number that is not finite. */
json_t *json_attribute_real(const struct object_status *object, const char *name)
{
    return (object_text(object, name, NULL) ? json_real(object_real(object, name)) : NULL)
             ?: json_null();
}

json_t *json_attribute_items(const struct object_status *object, const char *name)
{
    g_auto(GStrv) items = object_items(object, name);
    json_t *list = json_array();

    for (char **item = items; *item; item++)
        json_array_append_new(list, json_text(*item));
    return list;
}

json_t *json_state_counts(const char *counts)
{
    static const struct attr states[] = {
        {"queued", "Queued:"},   {"held", "Held:"},       {"waiting", "Waiting:"},
        {"running", "Running:"}, {"exiting", "Exiting:"}, {"completed", "Complete:"},
    };

    if (!counts)
        return json_null();

    json_t *object = json_object();

    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        json_object_set_new(object, states[i].name,
                            json_integer(state_count(counts, states[i].value)));
    return object;
}
