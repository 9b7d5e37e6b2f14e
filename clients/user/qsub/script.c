#include "clients/user/qsub/script.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/wire/protocol.h"

#define NO_BREAK_SPACE "\xc2\xa0"

static bool fail_to_load(const char *path, GError **error)
{
    int cause = errno;
    g_autofree char *here = g_get_current_dir();

    if (cause == EISDIR) {
        fail(error, PBSE_SYSTEM, "script not a file");
        return explain(error, "%s is a folder", path);
    }
    fail(error, PBSE_SYSTEM, "script file '%s' cannot be loaded - %s", path, g_strerror(cause));
    if (cause == EFBIG)
        return explain(error, "A script may have up to %d MiB. Put its data in a file of its own",
                       MAX_SCRIPT >> 20);
    return explain(error,
                   cause == ENOENT ? "Check its name and folder; qsub was run in %s"
                                   : "Check its permissions; qsub was run in %s",
                   here);
}

static void remove_carriage_returns(GString *script)
{
    gsize kept = 0;

    for (gsize i = 0; i < script->len; i++)
        if (script->str[i] != '\r' || script->str[i + 1] != '\n')
            script->str[kept++] = script->str[i];
    g_string_truncate(script, kept);
}

static void mend_line_ends(GString *script, size_t first_line)
{
    const char *first_return = strchr(script->str, '\r');

    if (first_return && first_return < script->str + first_line) {
        remove_carriage_returns(script);
        if (first_return < script->str + first_line - 1)
            g_strdelimit(script->str, "\r", '\n');
    } else if (first_return && strlen(script->str) == script->len && strstr(first_return, "\r\n")) {
        say_warning(
            "some lines of the script end in CR LF, which a shell takes as part of the line");
    }
}

GString *script_read(const char *path, GError **error)
{
    g_auto(Fd) file = path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    g_autoptr(GBytes) bytes = file < 0 ? NULL : read_all(file, MAX_SCRIPT);

    if (!bytes) {
        fail_to_load(path ?: "-", error);
        return NULL;
    }

    g_autoptr(GString) script =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));

    g_string_erase(script, 0, (gssize)text_bom_length(script->str));

    /* Only the first line decides, so a script may carry binary data after its commands. */
    size_t first_line = strcspn(script->str, "\n");

    if (first_line < script->len && script->str[first_line] == '\0') {
        fail(error, PBSE_IVALREQ, "file must be an ascii script");
        explain(
            error,
            "It is a program, or is saved as UTF-16. Submit a UTF-8 script that runs the program");
        return NULL;
    }
    if (!script->len)
        say_warning("the script is empty, so the job will do nothing");
    mend_line_ends(script, first_line);
    return g_steal_pointer(&script);
}

struct scanner {
    const char *at;
    int line;
};

static char *next_line(struct scanner *scanner)
{
    size_t length = strcspn(scanner->at, "\n");
    char *line = g_strndup(scanner->at, length);

    scanner->at += length + (scanner->at[length] == '\n');
    scanner->line++;
    return g_strstrip(line);
}

/* The text after the prefix, with the lines that continue it; or NULL if this is no directive. */
static char *directive_text(struct scanner *scanner, const char *line, const char *prefix)
{
    if (!g_str_has_prefix(line, prefix) || g_ascii_isalnum(line[strlen(prefix)])
        || line[strlen(prefix)] == '_')
        return NULL;

    GString *text = g_string_new(line + strlen(prefix));

    while (g_str_has_suffix(text->str, "\\")) {
        g_autofree char *more = next_line(scanner);

        g_string_append(g_string_truncate(text, text->len - 1),
                        more + (g_str_has_prefix(more, prefix) ? strlen(prefix) : 0));
    }
    g_string_replace(text, NO_BREAK_SPACE, " ", 0);
    return g_strstrip(g_strdelimit(g_string_free(text, FALSE), "\t", ' '));
}

/* Splitting a directive into words removes its quotes, but -v needs those that protect a comma. */
static char *keep_quotes_of_values(const char *text)
{
    g_autoptr(GRegex) quoted = strstr(text, "-v")
                                 ? g_regex_new("=([\"'])([^\"']*,[^\"']*)\\1", G_REGEX_RAW, 0, NULL)
                                 : NULL;

    return quoted ? g_regex_replace(quoted, text, -1, 0, "=\\\\\\1\\1\\2\\1\\\\\\1", 0, NULL)
                  : g_strdup(text);
}

static bool take_directive(const char *text,
                           bool (*take)(void *context, char **words, GError **error), void *context,
                           GError **error)
{
    g_autofree char *protected = keep_quotes_of_values(text);
    g_autofree char *line = g_strconcat(protected, "\n", NULL);
    g_auto(GStrv) words = NULL;

    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        return fail(error, PBSE_IVALREQ, "a quote in a directive is not closed");
    return take(context, words, error);
}

bool script_scan_directives(const GString *script, const char *prefix,
                            bool (*take)(void *context, char **words, GError **error),
                            void *context, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct scanner scanner = {script->str};
    int first_command = 0;

    while (*prefix && *scanner.at) {
        g_autofree char *line = next_line(&scanner);
        int number = scanner.line;
        char *text = directive_text(&scanner, line, prefix);

        if (!text && *line && *line != '#' && !(number == 1 && *line == ':'))
            first_command = first_command ?: number;
        if (!text)
            continue;

        bool fresh = g_hash_table_add(seen, text);

        if (first_command && fresh && *text == '-')
            say_warning("line %d of the script has no effect, because it follows the command on "
                        "line %d: %s",
                        number, first_command, line);
        if (first_command || !*text || *text == '#')
            continue;
        if (g_ascii_isalpha(*text))
            say_warning(
                "line %d of the script has no effect, because it does not start with an option: %s",
                number, line);
        else if (!take_directive(text, take, context, error))
            return explain(error, "Line %d of the script: %s", number, error_hint(*error) ?: line);
    }
    if (*prefix && !g_hash_table_size(seen) && strstr(script->str, "\n#$ -"))
        say_warning(
            "the script's #$ lines have no effect: they are Grid Engine's, and qsub reads %s",
            prefix);
    return true;
}
