#include "mom/config.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/ranges.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "mom/spool/spool.h"

static bool take_server(struct mom_config *config, const char *name, char **values)
{
    if (config->server)
        say_warning("$pbsserver %s has no effect: a mom dials only the first server named",
                    values[0]);
    else
        config->server = g_strdup(values[0]);
    return true;
}

static bool take_cpuset(struct mom_config *config, const char *name, char **values)
{
    g_clear_pointer(&config->cpuset, g_array_unref);
    return (config->cpuset = ranges_parse(values[0])) != NULL;
}

static bool take_count(struct mom_config *config, const char *name, char **values)
{
    int64_t count;

    if (!parse_integer(values[0], text_equal(name, "ncpus"), RANGES_MAX_INDEX, &count))
        return false;
    attrs_set_number(&config->reported, name, count);
    return true;
}

static bool take_memory(struct mom_config *config, const char *name, char **values)
{
    int64_t bytes;

    if (!parse_size(values[0], &bytes) || bytes < 1 << 20)
        return false;
    attrs_setf(&config->reported, name, "%" PRId64 "kb", bytes >> 10);
    return true;
}

static bool take_word(struct mom_config *config, const char *name, char **values)
{
    attrs_set(&config->reported, name, values[0]);
    return text_is_word(values[0], "-_.");
}

static bool take_usecp(struct mom_config *config, const char *name, char **values)
{
    g_autofree char *rule = g_strjoinv(" ", values);

    attrs_append(&config->for_keepers, SETTING_USECP, rule);
    return strstr(values[0], ":/") && *values[1] == '/';
}

static const struct key {
    const char *name; /* without its $ */
    guint values;
    const char *form;
    bool (*take)(struct mom_config *config, const char *name, char **values);
} keys[] = {
    {"pbsserver", 1, "HOST[:PORT]", take_server},
    {"usecp", 2, "HOST:/FROM /TO", take_usecp},
    {"cpuset", 1, "a rising list of CPUs, such as 0-3,8", take_cpuset},
    {"ncpus", 1, "a number of CPUs", take_count},
    {"ngpus", 1, "a number of GPUs", take_count},
    {"physmem", 1, "a size of at least 1mb, such as 64gb", take_memory},
    {"arch", 1, "a word", take_word},
    {"opsys", 1, "a word", take_word},
};

static const struct key *find_key(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_ascii_strcasecmp(keys[i].name, word + (*word == '$')) == 0)
            return &keys[i];
    return NULL;
}

bool mom_config_read(const char *path, struct mom_config *config, GError **error)
{
    g_auto(GStrv) lines = text_read_lines(path, error);

    for (size_t i = 0; lines && lines[i]; i++) {
        g_auto(GStrv) words = text_words(lines[i]);
        const struct key *key = words[0] ? find_key(words[0]) : NULL;

        if (words[0] && !key)
            say_warning(
                "%s, line %zu: %s has no effect: this version does not know it (see man pbs_mom)",
                path, i + 1, words[0]);
        if (key
            && (g_strv_length(words + 1) != key->values
                || !key->take(config, key->name, words + 1))) {
            fail(error, PBSE_IVALREQ, "%s, line %zu: cannot make sense of '%s'", path, i + 1,
                 lines[i]);
            return explain(error, "%s takes %s", words[0], key->form);
        }
    }
    return lines != NULL;
}

void mom_config_clear(struct mom_config *config)
{
    g_free(config->server);
    g_clear_pointer(&config->cpuset, g_array_unref);
    attrs_clear(&config->reported);
    attrs_clear(&config->for_keepers);
}
