#include "clients/user/qsub/sge_words.h"

#include <string.h>

#include "clients/user/qsub/directive_words.h"
#include "clients/user/qsub/request_files.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

static void clear_given(void *data)
{
    struct sge_given *given = data;

    g_strfreev(given->values);
    g_free(given->place);
}

GArray *sge_givens_new(void)
{
    GArray *givens = g_array_new(FALSE, FALSE, sizeof(struct sge_given));

    g_array_set_clear_func(givens, clear_given);
    return givens;
}

static guint count_values(const struct sge_option *option, char *const *words)
{
    /* Its strategy may come after a word that says who acts on it. */
    if (text_equal(option->name, "-binding") && *words && list_contains("env,pe,set", *words))
        return 2;
    return !option->values ? 0 : strchr(option->values, ' ') ? 2 : 1;
}

static bool is_soft_after(const GArray *givens, const char *name)
{
    return text_equal(name, "-soft")
        || (!list_contains("-hard,-clear", name) && givens->len
            && sge_given_at(givens, givens->len - 1)->is_soft);
}

char *const *sge_parse(char *const *words, const char *place, GArray *givens, GError **error)
{
    while (*words && **words == '-' && (*words)[1]) {
        const char *name = *words++;
        const struct sge_option *option = sge_option_named(name);

        if (!option) {
            fail(error, PBSE_IVALREQ, "invalid option argument \"%s\"", name);
            return NULL;
        }

        guint count = count_values(option, words);

        if (g_strv_length((char **)words) < count) {
            fail(error, PBSE_IVALREQ, "option %s needs %s", name, option->values);
            return NULL;
        }

        struct sge_given given = {option, g_new0(char *, count + 1), g_strdup(place),
                                  is_soft_after(givens, name)};

        for (guint i = 0; i < count; i++)
            given.values[i] = g_strdup(*words++);
        g_array_append_val(givens, given);
    }
    return words;
}

static bool take_line(void *givens, const char *line, const char *place, GError **error)
{
    g_auto(GStrv) words = directive_words(line);

    if (!words)
        return fail(error, PBSE_IVALREQ, "a quote is not closed");

    char *const *rest = sge_parse(words, place, givens, error);

    return rest && (!*rest || fail(error, PBSE_IVALREQ, "invalid option argument \"%s\"", *rest));
}

void sge_append(GArray *givens, GArray *source)
{
    gsize count;
    g_autofree void *moved = g_array_steal(source, &count);

    g_array_append_vals(givens, moved, (guint)count);
}

bool sge_read_defaults(GArray *givens, GError **error)
{
    const char *root = g_getenv("SGE_ROOT");
    g_autofree char *in_cell = root ? g_build_filename(root, g_getenv("SGE_CELL") ?: "default",
                                                       "common", "sge_request", NULL)
                                    : NULL;
    g_auto(GStrv) paths = request_files("sge_request", in_cell);

    for (char **path = paths; *path; path++) {
        g_autoptr(GArray) own = sge_givens_new();

        if (!request_file_read(*path, take_line, own, error))
            return false;
        sge_append(givens, own);
    }
    return true;
}

/* A row of dashes is an ornament. */
bool sge_starts_with_option(const char *text)
{
    text += strspn(text, " \t");
    return *text == '-' && (g_ascii_isalpha(text[1]) || text[1] == '@');
}

/* #$HOME/bin/tool is a command that was commented out, and gets no warning. */
static void warn_if_meant(const char *line, const char *prefix, guint number)
{
    const char *start = line + strspn(line, " \t");
    const char *rest = g_str_has_prefix(start, prefix) ? start + strlen(prefix) : "";
    const char *text = rest + strspn(rest, " \t");

    if (sge_starts_with_option(rest))
        say_warning("line %u of the script has no effect, because it is indented: %s", number,
                    start);
    else if (text > rest && *text && *text != '#' && !g_str_has_prefix(text, "--"))
        say_warning(
            "line %u of the script has no effect, because it does not start with an option: %s",
            number, start);
    else if (!*rest && g_str_has_prefix(start, "#PBS -"))
        say_warning("line %u of the script has no effect, because qsub reads %s: %s", number,
                    prefix, start);
}

bool sge_read_directives(const GString *script, const char *prefix, GArray *givens, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(*prefix ? script->str : "", "\n", -1);
    g_autoptr(GArray) own = sge_givens_new();

    for (guint i = 0; lines[i]; i++) {
        if (!g_str_has_prefix(lines[i], prefix)
            || !sge_starts_with_option(lines[i] + strlen(prefix))) {
            warn_if_meant(lines[i], prefix, i + 1);
            continue;
        }

        g_autofree char *place = g_strdup_printf("Line %u of the script", i + 1);

        if (!take_line(own, lines[i] + strlen(prefix), place, error))
            return explain(error, "%s: %s", place, lines[i]);
    }
    if (sge_is_on(own, "-b"))
        say_warning("-b y has no effect in a script");
    sge_append(givens, own);
    return true;
}

static guint first_in_force(const GArray *givens)
{
    guint first = givens->len;

    while (first && !text_equal(sge_given_at(givens, first - 1)->option->name, "-clear"))
        first--;
    return first;
}

const struct sge_given *sge_last(const GArray *givens, const char *name)
{
    for (guint i = givens->len, first = first_in_force(givens); i-- > first;)
        if (text_equal(sge_given_at(givens, i)->option->name, name))
            return sge_given_at(givens, i);
    return NULL;
}

bool sge_is_on(const GArray *givens, const char *name)
{
    const struct sge_given *given = sge_last(givens, name);
    bool on;

    return given && g_ascii_isalpha(*given->values[0]) && parse_boolean(given->values[0], &on)
        && on;
}

bool sge_wants_help(const GArray *givens)
{
    return sge_last(givens, "-help") || sge_last(givens, "--help") || sge_last(givens, "--version");
}

static bool apply_one(const struct sge_given *given, struct sge_job *job, GError **error)
{
    if (!given->is_soft || !list_contains("-l,-q", given->option->name))
        return sge_option_apply(given->option, given->values, job, error);
    say_warning("-soft %s %s has no effect: Capstan has only hard requests", given->option->name,
                given->values[0]);
    return true;
}

bool sge_apply(const GArray *givens, struct sge_job *job, GError **error)
{
    for (guint i = first_in_force(givens); i < givens->len; i++) {
        const struct sge_given *given = sge_given_at(givens, i);

        if (!apply_one(given, job, error))
            return given->place
                && explain(error, "%s: %s", given->place,
                           error_hint(*error) ?: given->option->name);
    }
    return true;
}
