#include "mom/config.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/error.h"
#include "lib/base/pasted.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "mom/confine/choose.h"

static bool take_server(struct mom_config *config, const char *name, char **values)
{
    g_autofree char *before = config->server;

    config->server = before ? g_strjoin(",", before, values[0], NULL) : g_strdup(values[0]);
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
    g_autofree char *rule = text_quote_words(values);

    attrs_append(&config->settings, SETTING_USECP, rule);
    return g_str_has_prefix(strchrnul(values[0], ':'), ":/") && *values[1] == '/';
}

static bool take_switch(struct mom_config *config, const char *name, char **values)
{
    bool on = true;

    if (values[0] && !parse_boolean(values[0], &on))
        return false;
    attrs_set(&config->settings, name, on ? "True" : "False");
    return true;
}

static bool take_number(struct mom_config *config, const char *name, char **values)
{
    int64_t number;

    attrs_set(&config->settings, name, values[0]);
    return parse_integer(values[0], 0, G_MAXINT32, &number);
}

static bool take_seconds(struct mom_config *config, const char *name, char **values)
{
    int64_t seconds;

    if (!parse_duration(values[0], &seconds) || seconds < 1 || seconds > G_MAXINT32)
        return false;
    attrs_set_number(&config->settings, name, seconds);
    return true;
}

static bool take_load(struct mom_config *config, const char *name, char **values)
{
    char *end;

    attrs_set(&config->settings, name, values[0]);
    return g_ascii_strtod(values[0], &end) >= 0 && !*end;
}

static bool take_path(struct mom_config *config, const char *name, char **values)
{
    attrs_take(&config->settings, name, g_canonicalize_filename(values[0], "/"));
    return *values[0] == '/';
}

/* Quotes may be around the whole command, and not only around a program with a blank in its name.
 */
static bool take_command(struct mom_config *config, const char *name, char **values)
{
    bool is_whole = !values[1] && !g_file_test(values[0], G_FILE_TEST_EXISTS);
    g_autofree char *line = is_whole ? g_strdup(values[0]) : text_quote_words(values);
    g_auto(GStrv) words = text_arguments(line);

    attrs_set(&config->settings, g_str_has_prefix(name, "rcp") ? SETTING_RCP : name, line);
    return words && words[0];
}

/* As in TORQUE, it is octal only with a 0 in front. */
static bool take_umask(struct mom_config *config, const char *name, char **values)
{
    char *end = "";
    guint64 mask =
        text_equal(values[0], "userdefault") ? 022 : g_ascii_strtoull(values[0], &end, 0);

    attrs_set_number(&config->settings, name, (int64_t)mask);
    return !*end && mask <= 0777;
}

static bool take_check_interval(struct mom_config *config, const char *name, char **values)
{
    g_auto(GStrv) items = g_strsplit(values[0], ",", -1);
    int64_t count = 0;

    for (char **item = items; *item; item++) {
        if (list_contains("jobstart,jobend", *item))
            attrs_set(&config->settings,
                      text_equal(*item, "jobend") ? SETTING_CHECK_AT_END : SETTING_CHECK_AT_START,
                      "True");
        else if (!parse_integer(*item, 0, G_MAXINT32, &count))
            return false;
    }
    attrs_set_number(&config->settings, name, count);
    return true;
}

static bool take_confinement(struct mom_config *config, const char *name, char **values)
{
    attrs_set(&config->settings, name, values[0]);
    return list_contains(CONFINEMENT_NAMES, values[0]);
}

static bool take_devices(struct mom_config *config, const char *name, char **values)
{
    struct stat status;

    g_strfreev(config->gpu_devices);
    config->gpu_devices = g_strdupv(values);
    for (; *values; values++)
        if (**values != '/' || stat(*values, &status) < 0 || !S_ISCHR(status.st_mode))
            return false;
    return true;
}

#define ANY G_MAXUINT
/* As `most_values`: one, in which case and blanks do not matter, as in 64 GB or 0-3, 8. */
#define FIGURE 0
#define SWITCH(name)                                                                               \
    {                                                                                              \
        name, 0, FIGURE, "true or false", take_switch                                              \
    }
#define SECONDS(name)                                                                              \
    {                                                                                              \
        name, 1, FIGURE, "a time, such as 90 or 5m", take_seconds                                  \
    }
#define PATH(name)                                                                                 \
    {                                                                                              \
        name, 1, 1, "an absolute path", take_path                                                  \
    }
#define COMMAND(name)                                                                              \
    {                                                                                              \
        name, 1, ANY, "a program and its first arguments", take_command                            \
    }

static const struct key {
    const char *name; /* without its $ */
    guint least_values;
    guint most_values;
    const char *form;
    bool (*take)(struct mom_config *config, const char *name, char **values);
} keys[] = {
    {"pbsserver", 1, 1, "HOST[:PORT]", take_server},
    {"usecp", 2, 2, "HOST:/FROM /TO", take_usecp},
    {"cpuset", 1, FIGURE, "a rising list of CPUs, such as 0-3,8", take_cpuset},
    {"ncpus", 1, FIGURE, "a number of CPUs", take_count},
    {"ngpus", 1, FIGURE, "a number of GPUs", take_count},
    {"gpu_devices", 1, ANY, "the paths of character devices that exist", take_devices},
    {"physmem", 1, FIGURE, "a size of at least 1mb, such as 64gb", take_memory},
    {"arch", 1, 1, "a word", take_word},
    {"opsys", 1, 1, "a word", take_word},
    {SETTING_CONFINEMENT, 1, FIGURE, "one of " CONFINEMENT_NAMES, take_confinement},
    {SETTING_FIRST_GPU, 1, FIGURE, "a number", take_number},
    {SETTING_CHECK_INTERVAL, 1, FIGURE, "a number, jobstart or jobend, joined by commas",
     take_check_interval},
    {SETTING_IDEAL_LOAD, 1, FIGURE, "a load average", take_load},
    {SETTING_MAX_LOAD, 1, FIGURE, "a load average", take_load},
    {SETTING_OUTPUT_UMASK, 1, FIGURE, "a umask such as 027, or userdefault", take_umask},
    COMMAND(SETTING_JOB_STARTER),
    COMMAND(SETTING_RCP),
    COMMAND("rcp_cmd"),
    PATH(SETTING_CGROUP_ROOT),
    PATH(SETTING_CHECK_SCRIPT),
    PATH(SETTING_TMPDIR),
    SECONDS(SETTING_CHECK_POLL_TIME),
    SECONDS(SETTING_PROLOGUE_ALARM),
    SECONDS(SETTING_STATUS_TIME),
    SWITCH(SETTING_BIND_CPUS),
    SWITCH(SETTING_DOWN_ON_ERROR),
    SWITCH(SETTING_IGNORE_CPUT),
    SWITCH(SETTING_IGNORE_MEM),
    SWITCH(SETTING_IGNORE_VMEM),
    SWITCH(SETTING_IGNORE_WALLTIME),
    SWITCH(SETTING_LOGIN_BATCH),
    SWITCH(SETTING_LOGIN_INTERACTIVE),
    SWITCH(SETTING_SPOOL_IN_PLACE),
};

static const struct key *find_key(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (text_equal(keys[i].name, name))
            return &keys[i];
    return NULL;
}

static const char *why_it_is_idle(const char *name)
{
    static const struct attr reasons[] = {
        {"clienthost,pbsclient,restricted,remote_reconfig", "a mom listens on no port"},
        {"logevent,loglevel,log_directory,log_file_max_size,log_file_roll_depth,log_file_suffix,"
         "log_keep_days",
         "a mom keeps one log, which logrotate can rotate"},
        {"cputmult,wallmult", "usage is counted as it is measured"},
        {"exec_with_exec", "the script always replaces the login shell"},
        {"cuda_visible_devices", "CUDA_VISIBLE_DEVICES is always set"},
        {"nospool_dir_list",
         "output is spooled unless $spool_as_final_name or qsub -k says otherwise"},
        {"checkpoint_interval,checkpoint_script,checkpoint_run_exe,restart_script,remote_"
         "checkpoint_dirs",
         "Capstan takes no checkpoints"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (list_contains(reasons[i].name, name))
            return reasons[i].value;
    return NULL;
}

static void warn_of_key(struct mom_config *config, const char *where, const char *written,
                        const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_ptr_array_add(names, (char *)keys[i].name);

    const char *nearest = text_nearest(name, names);
    g_autofree char *unknown =
        nearest ? g_strdup_printf("this version does not know it. Was $%s meant?", nearest)
                : g_strdup("this version does not know it (see man pbs_mom)");

    warnings_add(config->warnings, "%s: %s has no effect: %s", where, written,
                 why_it_is_idle(name) ?: unknown);
}

/* Blanks between two numbers stay, since 1 2 is not 12. */
static GStrv squeeze(GStrv words)
{
    g_autofree char *line = g_strjoinv(" ", words);
    g_autofree char *lower = g_ascii_strdown(line, -1);
    g_autoptr(GRegex) blank = g_regex_new("(?<![0-9]) | (?![0-9])", G_REGEX_RAW, 0, NULL);
    g_autofree char *squeezed = g_regex_replace_literal(blank, lower, -1, 0, "", 0, NULL);

    return text_words(squeezed);
}

/* NULL if a quote is open. A path may really have an odd dash in it. */
static GStrv split_values(const struct key *key, const char *text)
{
    g_auto(GStrv) words = text_arguments(text);

    for (char **word = words; word && *word; word++) {
        g_autofree char *pasted = *word;

        *word = pasted_mend(pasted, strchr(pasted, '/') ? 0 : LOOKALIKE_DASHES);
    }
    return words && key->most_values == FIGURE ? squeeze(words) : g_steal_pointer(&words);
}

static bool take_values(struct mom_config *config, const struct key *key, const char *text)
{
    g_auto(GStrv) values = split_values(key, text);
    guint count = values ? g_strv_length(values) : 0;

    return values && count >= key->least_values && count <= MAX(key->most_values, 1)
        && key->take(config, key->name, values);
}

/* [$]KEY [= or :] VALUE... */
static bool take_line(struct mom_config *config, const char *where, const char *line,
                      GError **error)
{
    g_autofree char *mended = pasted_mend(line, LOOKALIKE_QUOTES | LOOKALIKE_SIGNS);
    const char *start = mended + strspn(mended, "$ \t");
    const char *end = start + strcspn(start, " \t=:");
    const char *rest = end + strspn(end, " \t");
    g_autofree char *written = g_strndup(mended, (gsize)(end - mended));
    g_autofree char *name = g_ascii_strdown(start, end - start);
    const struct key *key = find_key(name);

    if (!key)
        warn_of_key(config, where, written, name);
    if (!key || take_values(config, key, rest + (*rest == '=' || *rest == ':')))
        return true;
    fail(error, PBSE_IVALREQ, "%s: cannot make sense of '%s'", where, line);
    return explain(error, "%s takes %s", written, key->form);
}

static bool take_variable(struct mom_config *config, const char *where, const char *line,
                          GError **error)
{
    g_auto(GStrv) pair = g_strsplit(line, "=", 2);

    if (!text_is_word(g_strchomp(pair[0]), "_"))
        return fail(error, PBSE_IVALREQ, "%s: '%s' is neither NAME=VALUE nor NAME", where, line);
    attrs_set_member(&config->settings, SETTING_ENVIRONMENT, pair[0],
                     pair[1] ? g_strchug(pair[1]) : g_getenv(pair[0]));
    return true;
}

static bool read_lines(const char *path, struct mom_config *config, typeof(take_line) *take,
                       GError **error)
{
    g_auto(GStrv) lines = text_read_lines(path, error);

    for (size_t i = 0; lines && lines[i]; i++) {
        g_autofree char *where = g_strdup_printf("%s, line %zu", path, i + 1);

        if (*lines[i] && !take(config, where, lines[i], error))
            return false;
    }
    return lines != NULL;
}

bool mom_config_read(const char *path, struct mom_config *config, GError **error)
{
    if (!read_lines(path, config, take_line, error))
        return false;
    if (attrs_get(&config->settings, SETTING_CHECK_INTERVAL)
        && !attrs_get(&config->settings, SETTING_CHECK_SCRIPT))
        warnings_add(config->warnings,
                     "%s: $node_check_interval has no effect without $node_check_script", path);
    return true;
}

bool mom_config_read_environment(const char *path, struct mom_config *config, GError **error)
{
    return read_lines(path, config, take_variable, error);
}

void mom_config_clear(struct mom_config *config)
{
    g_free(config->server);
    g_clear_pointer(&config->cpuset, g_array_unref);
    attrs_clear(&config->reported);
    g_strfreev(config->gpu_devices);
    attrs_clear(&config->settings);
}
