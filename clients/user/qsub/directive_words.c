#include "clients/user/qsub/directive_words.h"

#include <stdbool.h>
#include <string.h>

#include "lib/base/pasted.h"

/* In the values of these options a # can only start a comment, even with no blank before it; but
 * for the endings of nodes=. */
#define NEVER_WITH_HASH "ajJklmpqrt"

struct splitter {
    const char *at;
    GString *word;
    char option;       /* the letter of the last one */
    bool after_equals; /* nothing but blanks has followed an = */
};

static int peek(const char *text)
{
    int plain;

    pasted_read(text, LOOKALIKE_ALL, &plain);
    return plain;
}

static const char *after_character(const char *text)
{
    int plain;

    return text + pasted_read(text, LOOKALIKE_ALL, &plain);
}

static bool is_blank(int plain)
{
    return plain > 0 && g_ascii_isspace(plain);
}

/* A word processor may have curled only one of a pair. */
static const char *find_closing(const char *text, int quote, bool may_be_curly)
{
    for (; *text; text = after_character(text)) {
        if (may_be_curly ? peek(text) == quote : *text == quote)
            return text;
        text += quote == '"' && *text == '\\' && text[1];
    }
    return NULL;
}

static bool take_quoted(struct splitter *splitter)
{
    int quote = peek(splitter->at);
    const char *at = after_character(splitter->at);
    const char *end =
        find_closing(at, quote, *splitter->at != quote) ?: find_closing(at, quote, true);

    if (!end)
        return false;

    int next = peek(splitter->at = after_character(end));
    /* -v reads the quotes around a value itself, since they protect its commas. */
    bool kept = splitter->option == 'v' && splitter->after_equals
             && (!next || next == ',' || is_blank(next));

    g_string_append_len(splitter->word, &(char){(char)quote}, kept);
    for (; at < end; at++) {
        at += quote == '"' && *at == '\\' && strchr("\"\\$`", at[1]);
        g_string_append_c(splitter->word, *at);
    }
    g_string_append_len(splitter->word, &(char){(char)quote}, kept);
    splitter->after_equals = false;
    return true;
}

/* Within a word, a curly quote is an apostrophe. */
static bool is_at_quote(const struct splitter *splitter)
{
    const GString *word = splitter->word;
    int plain = peek(splitter->at);
    bool starts_value =
        !word->len || splitter->after_equals || (word->len == 2 && *word->str == '-');

    return (plain == '"' || plain == '\'') && (*splitter->at == plain || starts_value);
}

static bool is_at_comment(const struct splitter *splitter, bool starts_word)
{
    if (!starts_word
        && (g_str_has_prefix(splitter->at, "#shared") || g_str_has_prefix(splitter->at, "#excl")))
        return false;
    return *splitter->at == '#'
        && (starts_word || (splitter->option && strchr(NEVER_WITH_HASH, splitter->option)));
}

static void take_character(struct splitter *splitter)
{
    GString *word = splitter->word;
    const char *at = splitter->at;
    int plain = peek(at);

    if (*at == '\\' && at[1] && !(splitter->option == 'v' && at[1] == ','))
        at++;
    splitter->at = after_character(at);
    if (plain == PASTED_INVISIBLE)
        return;
    if (plain == '-' && !word->len)
        g_string_append_c(word, '-');
    else
        g_string_append_len(word, at, splitter->at - at);
    if (word->len == 2 && *word->str == '-')
        splitter->option = word->str[1];
    splitter->after_equals = plain == '=';
}

static bool take_word(struct splitter *splitter)
{
    g_string_truncate(splitter->word, 0);
    while (*splitter->at && !is_blank(peek(splitter->at)) && !is_at_comment(splitter, false)) {
        if (!is_at_quote(splitter))
            take_character(splitter);
        else if (!take_quoted(splitter))
            return false;
    }
    return true;
}

GStrv directive_words(const char *text)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    struct splitter splitter = {text, word};

    while (*splitter.at && !is_at_comment(&splitter, true)) {
        if (is_blank(peek(splitter.at)) || peek(splitter.at) == PASTED_INVISIBLE)
            splitter.at = after_character(splitter.at);
        else if (take_word(&splitter))
            g_strv_builder_add(words, word->str);
        else
            return NULL;
    }
    return g_strv_builder_end(words);
}
