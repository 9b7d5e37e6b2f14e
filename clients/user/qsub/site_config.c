#include "clients/user/qsub/site_config.h"

#include <string.h>

#include "clients/common/servers.h"
#include "lib/base/pasted.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

static bool read_filter(struct site_config *config, const char *unused, const char *value)
{
    g_free(config->filter);
    config->filter = g_strdup(value);
    return *value != '\0';
}

static bool read_default(struct site_config *config, const char *attribute, const char *value)
{
    bool on;

    if (!parse_boolean(value, &on))
        return false;
    attrs_set(&config->defaults, attribute, on ? "True" : "False");
    return true;
}

static bool read_patience(struct site_config *config, const char *unused, const char *value)
{
    int64_t seconds;

    if (!parse_integer(value, 0, G_MAXINT32, &seconds))
        return false;
    config->patience_s = patience_given(seconds);
    return true;
}

static bool read_path_check(struct site_config *config, const char *unused, const char *value)
{
    bool checks = true;
    bool valid = parse_boolean(value, &checks);

    config->trusts_folders = valid && !checks;
    return valid;
}

/* The server always checks a job's group. */
static bool read_group_check(struct site_config *config, const char *unused, const char *value)
{
    bool checks = true;

    return !*value || (parse_boolean(value, &checks) && checks);
}

static const struct key {
    const char *name;
    const char *takes;
    bool (*read)(struct site_config *config, const char *attribute, const char *value);
    const char *attribute;
} keys[] = {
    {"SUBMITFILTER", "the path of a program", read_filter},
    {"RERUNNABLEBYDEFAULT", "true or false", read_default, "Rerunable"},
    {"FAULT_TOLERANT_BY_DEFAULT", "true or false", read_default, "fault_tolerant"},
    {"CLIENTRETRY", "a number of seconds", read_patience},
    {"VALIDATEPATH", "true or false", read_path_check},
    {"VALIDATEGROUP", "only true, since the server always checks", read_group_check},
};

static const struct key *find_key(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_ascii_strcasecmp(keys[i].name, name) == 0)
            return &keys[i];
    return NULL;
}

static void read_line(struct site_config *config, const char *path, guint number, const char *line)
{
    size_t length = strcspn(line, " \t=");
    g_autofree char *name = g_strndup(line, length);
    g_autofree char *rest =
        pasted_mend(line + length + strspn(line + length, " \t="), LOOKALIKE_QUOTES);
    g_autofree char *unquoted = g_shell_unquote(rest, NULL);
    const struct key *key = find_key(name);

    if (!key)
        say_warning("%s, line %u: %s has no effect in Capstan", path, number, name);
    else if (!key->read(config, key->attribute, unquoted ?: rest))
        say_warning("%s, line %u has no effect: %s takes %s, not '%s'", path, number, key->name,
                    key->takes, rest);
}

bool site_config_read(struct site_config *config, GError **error)
{
    g_autofree char *path = g_build_filename(site_home(), "torque.cfg", NULL);

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    g_auto(GStrv) lines = text_read_lines(path, error);

    for (guint i = 0; lines && lines[i]; i++)
        if (*lines[i])
            read_line(config, path, i + 1, lines[i]);
    return lines != NULL;
}

void site_config_clear(struct site_config *config)
{
    g_clear_pointer(&config->filter, g_free);
    attrs_clear(&config->defaults);
}
