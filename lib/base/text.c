#include "lib/base/text.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/pasted.h"

bool text_is_word(const char *text, const char *punctuation)
{
    for (const char *at = text; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr(punctuation, *at))
            return false;
    return *text != '\0';
}

bool text_has_controls(const char *text)
{
    for (; *text; text++)
        if (g_ascii_iscntrl(*text))
            return true;
    return false;
}

gint64 text_figure(const char *text, const char *heading)
{
    for (const char *line = text; line; line = strchr(line, '\n'), line += line != NULL)
        if (g_str_has_prefix(line, heading))
            return g_ascii_strtoll(line + strlen(heading), NULL, 10);
    return 0;
}

bool list_contains(const char *list, const char *item)
{
    size_t length = strlen(item);

    while (list) {
        const char *end = strchrnul(list, ',');

        if ((size_t)(end - list) == length && strncmp(list, item, length) == 0)
            return true;
        list = *end ? end + 1 : NULL;
    }
    return false;
}

/* Only the last * need ever take more than it first did. */
bool text_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;

    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* The length of the printable character at text, or 0. */
static size_t printable_length(const char *text)
{
    if (g_ascii_isprint(*text))
        return 1;

    gunichar character = g_utf8_get_char_validated(text, -1);

    /* XML has no place for U+FFFE and U+FFFF. */
    if (!g_unichar_validate(character) || g_unichar_iscntrl(character) || (character | 1) == 0xffff)
        return 0;
    return (size_t)(g_utf8_next_char(text) - text);
}

char *text_printable(const char *text)
{
    GString *out = g_string_new(NULL);

    while (*text) {
        size_t run = 0;

        for (size_t length; (length = printable_length(text + run)) > 0;)
            run += length;
        g_string_append_len(out, text, (gssize)run);
        text += run;
        if (*text == '\n')
            g_string_append(out, "\\n");
        else if (*text == '\t')
            g_string_append(out, "\\t");
        else if (*text)
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text);
        text += *text != '\0';
    }
    return g_string_free(out, FALSE);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    g_autofree size_t *row = g_new0(size_t, width + 1);

    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;

        for (size_t j = 1; j <= width; j++) {
            size_t replace = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));

            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

const char *text_nearest(const char *word, const GPtrArray *candidates)
{
    size_t length = strlen(word);
    size_t best = length > 4 ? 3 : 2;
    const char *nearest = NULL;

    for (guint i = 0; i < candidates->len; i++) {
        const char *candidate = candidates->pdata[i];
        size_t distance = length < strlen(candidate) + best ? edit_distance(word, candidate) : best;

        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

size_t text_bom_length(const char *text)
{
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
}

static void strip_comment(char *line)
{
    for (char *at = line; *at; at++)
        if (*at == '#' && (at == line || g_ascii_isspace(at[-1]))) {
            *at = '\0';
            break;
        }
    g_strstrip(line);
}

bool text_is_plain(const char *text, size_t size, const char *path, GError **error)
{
    if (strlen(text) == size)
        return true;
    fail(error, PBSE_IVALREQ, "%s is not plain text: it holds NUL bytes", path);
    return explain(error, "If it was saved as UTF-16, save it again as UTF-8");
}

GStrv text_read_lines(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize size;

    if (!g_file_get_contents(path, &text, &size, error) || !text_is_plain(text, size, path, error))
        return NULL;

    g_autofree char *mended = pasted_mend(text, LOOKALIKE_BLANKS);
    GStrv lines = g_strsplit(mended, strchr(mended, '\n') ? "\n" : "\r", -1);

    for (char **line = lines; *line; line++)
        strip_comment(*line);
    return lines;
}

GStrv text_arguments(const char *line)
{
    /* GLib would take # for a comment and a blank line for a mistake. */
    g_autofree char *hidden = g_strdelimit(g_strdup(line), "#", '\1');
    GStrv words = NULL;

    if (!line[strspn(line, " \t\n")])
        return g_new0(char *, 1);
    g_shell_parse_argv(hidden, NULL, &words, NULL);
    for (char **word = words; word && *word; word++)
        g_strdelimit(*word, "\1", '#');
    return words;
}

char *text_quote_words(char *const *words)
{
    GString *line = g_string_new(NULL);

    for (; *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);

        g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
    }
    return g_string_free(line, FALSE);
}

GStrv text_words(const char *line)
{
    GStrv words = g_strsplit_set(line, " \t", -1);
    size_t count = 0;

    for (char **word = words; *word; word++)
        if (**word)
            words[count++] = *word;
        else
            g_free(*word);
    words[count] = NULL;
    return words;
}
