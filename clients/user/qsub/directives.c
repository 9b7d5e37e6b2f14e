#include "clients/user/qsub/directives.h"

#include <string.h>

#include "clients/common/typed_words.h"
#include "clients/user/qsub/directive_words.h"
#include "lib/base/error.h"
#include "lib/base/pasted.h"
#include "lib/base/say.h"

struct scanner {
    const struct program *program;
    const char *prefix;
    const char *at;
    int line;
    int first_command;
    GHashTable *said; /* the options of the directives so far, and each of their resources */
};

/* Without its indent, which may have been pasted. */
static char *next_line(struct scanner *scanner)
{
    const char *start = scanner->at;
    const char *end = strchrnul(start, '\n');
    int plain;

    for (size_t length; start < end && (length = pasted_read(start, LOOKALIKE_BLANKS, &plain))
                        && (plain == ' ' || plain == '\t' || plain == PASTED_INVISIBLE);)
        start += length;
    scanner->at = end + (*end == '\n');
    scanner->line++;
    return g_strstrip(g_strndup(start, (gsize)(end - start)));
}

static bool is_command(const char *line, int number)
{
    return *line && *line != '#' && !(number == 1 && *line == ':');
}

/* The text after the prefix, with the lines that continue it; or NULL if this is no directive. */
static char *directive_text(struct scanner *scanner, const char *line)
{
    const char *prefix = scanner->prefix;

    if (!g_str_has_prefix(line, prefix) || g_ascii_isalnum(line[strlen(prefix)])
        || line[strlen(prefix)] == '_')
        return NULL;

    GString *text = g_string_new(line + strlen(prefix));

    while (g_str_has_suffix(text->str, "\\")) {
        g_autofree char *more = next_line(scanner);

        g_string_append(g_string_truncate(text, text->len - 1),
                        more + (g_str_has_prefix(more, prefix) ? strlen(prefix) : 0));
    }
    return g_string_free(text, FALSE);
}

enum content {
    CONTENT_NONE,
    CONTENT_PROSE,
    CONTENT_OPTIONS,
};

static enum content content_of(const char *text)
{
    g_autofree char *plain = g_strstrip(pasted_mend(text, LOOKALIKE_ALL));

    if (!*plain || *plain == '#')
        return CONTENT_NONE;
    return *plain == '-' && !g_str_has_prefix(plain, "---") ? CONTENT_OPTIONS : CONTENT_PROSE;
}

static bool refuse_stray_word(const struct arguments *arguments, GError **error)
{
    const char *word = arguments->operands[0];

    fail(error, PBSE_IVALREQ, "'%s' in a directive is neither an option nor an option's value",
         word);
    return arguments_have(arguments, 'I') && strchr(word, '=')
        && explain(error, "-I has a capital i. Resources follow -l, with a small L");
}

bool directive_parse(const struct program *program, const char *text, struct arguments *arguments,
                     GError **error)
{
    g_auto(GStrv) typed = directive_words(text);
    g_auto(GStrv) words = typed ? words_as_meant(program, typed, FROM_DIRECTIVE) : NULL;

    if (!words)
        return fail(error, PBSE_IVALREQ, "a quote in a directive is not closed");
    if (!cli_parse(program, words, arguments, error))
        return false;
    if (arguments->operand_count)
        return refuse_stray_word(arguments, error);
    for (guint i = 0; i < arguments->flags->len; i++)
        if (arguments_flag(arguments, i)->key == 'C'
            || arguments_flag(arguments, i)->key >= FLAG_LONG_ONLY)
            return fail(error, PBSE_IVALREQ, "that option cannot be given in a directive");
    return true;
}

/* Returns whether any of it had not been said. */
static bool note_as_said(GHashTable *said, const struct arguments *arguments)
{
    bool fresh = false;

    for (guint i = 0; i < arguments->flags->len; i++) {
        const struct given_flag *flag = arguments_flag(arguments, i);
        g_auto(GStrv) items = g_strsplit(flag->value && *flag->value ? flag->value : " ", ",",
                                         flag->key == 'l' ? -1 : 1);

        for (char **item = items; *item; item++)
            fresh |= g_hash_table_add(said, g_strdup_printf("%c%s", flag->key, g_strstrip(*item)));
    }
    return fresh;
}

static void warn_if_new(const struct scanner *scanner, const char *text, int number,
                        const char *line)
{
    g_auto(Arguments) arguments = {0};

    if (!directive_parse(scanner->program, text, &arguments, NULL)
        || note_as_said(scanner->said, &arguments))
        say_warning(
            "line %d of the script has no effect, because it follows the command on line %d: %s",
            number, scanner->first_command, line);
}

static void warn_if_miscased(const struct scanner *scanner, const char *line)
{
    size_t length = strlen(scanner->prefix);

    if (!scanner->first_command && g_ascii_strncasecmp(line, scanner->prefix, length) == 0
        && content_of(line + length) == CONTENT_OPTIONS)
        say_warning("line %d of the script has no effect, because a directive starts with %s: %s",
                    scanner->line, scanner->prefix, line);
}

static bool scan_line(struct scanner *scanner, directive_taker *take, void *context, GError **error)
{
    g_autofree char *line = next_line(scanner);
    int number = scanner->line;
    g_autofree char *text = directive_text(scanner, line);
    enum content content = text ? content_of(text) : CONTENT_NONE;
    g_auto(Arguments) arguments = {0};

    if (!text)
        warn_if_miscased(scanner, line);
    if (!text && !scanner->first_command && is_command(line, number))
        scanner->first_command = number;
    if (content == CONTENT_PROSE && !scanner->first_command)
        say_warning(
            "line %d of the script has no effect, because it does not start with an option: %s",
            number, line);
    if (content == CONTENT_OPTIONS && scanner->first_command)
        warn_if_new(scanner, text, number, line);
    if (content != CONTENT_OPTIONS || scanner->first_command)
        return true;
    if (!directive_parse(scanner->program, text, &arguments, error)
        || !take(context, &arguments, error))
        return explain(error, "Line %d of the script: %s", number, error_hint(*error) ?: line);
    note_as_said(scanner->said, &arguments);
    return true;
}

static void warn_of_other_systems(const GString *script, const char *prefix)
{
    static const struct {
        const char *start;
        const char *system;
    } others[] = {{"#$", "Grid Engine"}, {"#SBATCH", "Slurm"}, {"#BSUB", "LSF"}};

    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *directive = g_strconcat("\n", others[i].start, " -", NULL);

        if (strstr(script->str, directive))
            say_warning("the script's %s lines have no effect: they are %s's, and qsub reads %s",
                        others[i].start, others[i].system, prefix);
    }
}

bool directives_scan(const struct program *program, const GString *script, const char *prefix,
                     directive_taker *take, void *context, GError **error)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct scanner scanner = {program, prefix, script->str, .said = said};

    while (*prefix && *scanner.at)
        if (!scan_line(&scanner, take, context, error))
            return false;
    if (*prefix && !g_hash_table_size(said))
        warn_of_other_systems(script, prefix);
    return true;
}
