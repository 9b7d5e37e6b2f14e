#include "clients/detect/component.h"

#include "clients/detect/folder.h"
#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define DATA_PREFIX "$datadir/"

static bool is_text(const char *value)
{
    return g_utf8_validate(value, -1, NULL) && !text_has_controls(value);
}

static bool is_word(const char *value)
{
    return text_is_word(value, "_-+.");
}

static bool is_number(const char *value)
{
    int64_t number;

    return parse_integer(value, 0, G_MAXINT, &number);
}

static const struct form {
    bool (*holds)(const char *value);
    const char *rule;
} text = {is_text, "UTF-8 text without control characters"},
  word = {is_word, "a word of letters, digits and _-+."}, number = {is_number, "a whole number"};

static const struct {
    const char *name;
    const struct form *form;
    bool optional;
} keys[KEY_COUNT] = {
    [KEY_NAME] = {"name", &text},
    [KEY_PKG] = {"pkg", &word},
    [KEY_MAJOR] = {"major", &number},
    [KEY_MINOR] = {"minor", &number},
    [KEY_TEST] = {"test", &text},
    [KEY_JOBSCRIPT] = {"jobscript", &word},
    [KEY_GUI] = {"gui", &text, .optional = true},
};

const char *component_key_name(enum component_key key)
{
    return keys[key].name;
}

bool component_key_is_number(enum component_key key)
{
    return keys[key].form == &number;
}

bool component_key_find(const char *name, enum component_key *key, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (*key = 0; *key < KEY_COUNT; (*key)++) {
        if (text_equal(name, keys[*key].name))
            return true;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", keys[*key].name);
    }
    return fail(error, PBSE_IVALREQ, "'%s' is none of the keys %s", name, known->str);
}

static bool take_line(struct component *component, const char *line, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(line, "=", 2);
    enum component_key key;

    if (!sides[1])
        return fail(error, PBSE_IVALREQ, "'%s' is not of the form KEY = VALUE", line);
    if (!component_key_find(g_strstrip(sides[0]), &key, error))
        return false;
    if (component->values[key])
        return fail(error, PBSE_IVALREQ, "%s is given twice", keys[key].name);

    const char *value = g_strstrip(sides[1]);

    if (!*value)
        return true;
    if (!keys[key].form->holds(value))
        return fail(error, PBSE_IVALREQ, "%s must be %s, not '%s'", keys[key].name,
                    keys[key].form->rule, value);
    component->values[key] = g_strdup(value);
    return true;
}

static bool take_lines(struct component *component, GError **error)
{
    g_auto(GStrv) lines = text_read_lines(component->path, error);

    for (int i = 0; lines && lines[i]; i++)
        if (*lines[i] && !take_line(component, lines[i], error)) {
            g_prefix_error(error, "%s:%d: ", component->path, i + 1);
            return false;
        }
    return lines != NULL;
}

static bool check_whole(const struct component *component, GError **error)
{
    g_autoptr(GString) missing = g_string_new(NULL);

    for (enum component_key key = 0; key < KEY_COUNT; key++)
        if (!component->values[key] && !keys[key].optional)
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", keys[key].name);
    return !missing->len || component_is_none(component)
        || fail(error, PBSE_IVALREQ, "%s has no value for %s", component->path, missing->str);
}

static void resolve_test(struct component *component)
{
    g_autofree char *test = component->values[KEY_TEST];
    g_autofree char *folder = g_path_get_dirname(component->path);

    if (test && g_str_has_prefix(test, DATA_PREFIX))
        component->values[KEY_TEST] = data_path(test + strlen(DATA_PREFIX));
    else if (test)
        component->values[KEY_TEST] = g_canonicalize_filename(test, folder);
}

struct component *component_read(const char *path, GError **error)
{
    g_autoptr(Component) component = g_new0(struct component, 1);

    component->path = g_strdup(path);
    if (!file_is_readable(path, error) || !take_lines(component, error)
        || !check_whole(component, error))
        return NULL;
    resolve_test(component);
    return g_steal_pointer(&component);
}

void component_free(struct component *component)
{
    for (enum component_key key = 0; key < KEY_COUNT; key++)
        g_free(component->values[key]);
    g_free(component->path);
    g_free(component);
}

bool component_is_none(const struct component *component)
{
    return text_equal(component->values[KEY_NAME], "None");
}
