#include "clients/common/typed_words.h"

#include <string.h>

#include "lib/base/pasted.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

struct reader {
    const struct program *program;
    enum origin origin;
    char **next;
    GStrvBuilder *meant;
};

static char last_of(const GString *value)
{
    return value->str[value->len - (value->len > 0)];
}

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool starts_with_dash(const char *word)
{
    g_autofree char *plain = pasted_mend(word, LOOKALIKE_ALL);

    return *plain == '-';
}

static bool is_file(const struct reader *reader, const char *word)
{
    return reader->origin == FROM_COMMAND_LINE && g_file_test(word, G_FILE_TEST_EXISTS)
        && !g_file_test(word, G_FILE_TEST_IS_DIR);
}

/* A script's name must be reported as missing, not be taken into a list. */
static bool may_be_operand(const struct reader *reader, const char *word)
{
    return is_file(reader, word)
        || (reader->origin == FROM_COMMAND_LINE && !g_ascii_isdigit(*word) && !strpbrk(word, "=@")
            && strpbrk(word, "./"));
}

static bool starts_setting(char *const *words)
{
    size_t length = strspn(words[0], NAME_CHARACTERS);

    return length
        && (words[0][length] == '=' || (!words[0][length] && words[1] && *words[1] == '='));
}

/* As in 4 GB, and in 1h 30m. */
static bool continues_quantity(const GString *value, const char *word)
{
    g_autofree char *one = g_strdup_printf("1%.*s", (int)strcspn(word, ",:;"), word);
    int64_t unused;

    if (g_ascii_isdigit(last_of(value)))
        return g_ascii_isalpha(*word) && (parse_size(one, &unused) || parse_duration(one, &unused));
    return g_ascii_isdigit(*word) && g_ascii_isalpha(word[strspn(word, G_CSET_DIGITS)])
        && parse_duration(one, &unused);
}

/* Each of these gives what joins the next word to an option's value, or NULL if it is no part of
 * it. */
typedef const char *joiner(const struct reader *reader, const GString *value);

static const char *join_settings(const struct reader *reader, const GString *value)
{
    const char *word = *reader->next;

    if (is_one_of(*word, "=,:+") || is_one_of(last_of(value), ":+"))
        return "";
    if (starts_setting(reader->next))
        return last_of(value) == ',' ? "" : ",";
    return is_one_of(last_of(value), "=,") ? "" : NULL;
}

static bool ends_in_resource(const GString *value)
{
    const char *comma = strrchr(value->str, ',');

    return attribute_find(&resource_attributes, comma ? comma + 1 : value->str) != NULL;
}

static const char *join_resources(const struct reader *reader, const GString *value)
{
    if (last_of(value) == '=')
        return "";
    if (g_ascii_isdigit(**reader->next) && ends_in_resource(value))
        return "=";
    return join_settings(reader, value) ?: continues_quantity(value, *reader->next) ? " " : NULL;
}

/* A variable's value may be empty, and may end in anything. */
static const char *join_variables(const struct reader *reader, const GString *value)
{
    const char *word = *reader->next;
    bool spaced = text_equal(reader->next[-1], "=") || reader->origin == FROM_DIRECTIVE;

    if (is_one_of(*word, "=,"))
        return "";
    if (starts_setting(reader->next))
        return ",";
    return (last_of(value) == '=' && spaced) || (last_of(value) == ',' && !g_ascii_isdigit(*word))
             ? ""
             : NULL;
}

static const char *join_addresses(const struct reader *reader, const GString *value)
{
    const char *word = *reader->next;

    if (*word == ',' || is_one_of(last_of(value), ",;"))
        return "";
    return strchr(word, '@') && !g_ascii_isdigit(*word) ? "," : NULL;
}

static const char *join_letters(const struct reader *reader, const GString *value)
{
    const char *word = *reader->next;

    return !word[strspn(word, "abdefo,")] && (strchr(word, ',') || !word[1]) ? "" : NULL;
}

static const char *join_range(const struct reader *reader, const GString *value)
{
    g_autofree char *so_far = pasted_mend(value->str, LOOKALIKE_ALL);
    g_autofree char *word = pasted_mend(*reader->next, LOOKALIKE_ALL);
    bool is_open = *so_far && is_one_of(so_far[strlen(so_far) - 1], "-,:%");

    if (text_equal(word, "-"))
        return reader->next[1] && g_ascii_isdigit(*reader->next[1]) ? "" : NULL;
    return (is_open && g_ascii_isdigit(*word)) || is_one_of(*word, ",:%") ? "" : NULL;
}

static const struct {
    const char *keys;
    joiner *join;
} joiners[] = {
    {"l", join_resources}, {"W", join_settings},  {"v", join_variables},
    {"M", join_addresses}, {"mjk", join_letters}, {"tJ", join_range},
};

static const char *join_for(const struct reader *reader, char key, const GString *value)
{
    const char *word = *reader->next;

    if (!word || !*word || may_be_operand(reader, word)
        || (starts_with_dash(word) && !strchr("tJ", key)))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(joiners); i++)
        if (strchr(joiners[i].keys, key))
            return joiners[i].join(reader, value);
    return NULL;
}

/* The length of the curly quote that the text starts with, or 0. */
static size_t curly_quote_length(const char *text)
{
    int plain;
    size_t length = pasted_read(text, LOOKALIKE_QUOTES, &plain);

    return length > 1 && plain > 0 ? length : 0;
}

static size_t closing_quote_length(const char *text)
{
    const char *last = g_utf8_find_prev_char(text, text + strlen(text));

    return last ? curly_quote_length(last) : 0;
}

/* A shell takes curly quotes for letters, and parts the words between them. */
static void unquote(struct reader *reader, GString *value)
{
    size_t opening = curly_quote_length(value->str);
    g_autoptr(GString) whole = g_string_new(value->str + opening);
    char **next = reader->next;

    while (opening && !closing_quote_length(whole->str) && *next)
        g_string_append_printf(whole, " %s", *next++);
    if (!opening || !closing_quote_length(whole->str))
        return;
    g_string_assign(value,
                    g_string_truncate(whole, whole->len - closing_quote_length(whole->str))->str);
    reader->next = next;
}

/* `attached` is what follows the option's letter in its word. */
static void take_value(struct reader *reader, char key, const char *attached)
{
    bool apart = !*attached;

    if (apart && *reader->next && text_equal(*reader->next, "=") && reader->next[1])
        reader->next++;
    if (text_equal(attached, "=") && reader->origin == FROM_DIRECTIVE && *reader->next
        && !starts_with_dash(*reader->next))
        apart = true;
    if (apart && !*reader->next)
        return;

    g_autoptr(GString) value =
        g_string_new(apart ? *reader->next++ : attached + (*attached == '='));

    if (reader->origin == FROM_COMMAND_LINE)
        unquote(reader, value);
    for (const char *join; (join = join_for(reader, key, value));)
        g_string_append(g_string_append(value, join), *reader->next++);
    g_strv_builder_add(reader->meant, value->str);
}

/* The word with an ASCII dash, and without what only looks like nothing before its letters. */
static char *mend_option(const char *word)
{
    int plain = PASTED_INVISIBLE;

    while (plain != '-' && *word)
        word += pasted_read(word, LOOKALIKE_ALL, &plain);
    for (size_t length;
         (length = pasted_read(word, LOOKALIKE_BLANKS, &plain)) && plain == PASTED_INVISIBLE;)
        word += length;
    /* Word processors make one long dash of two. */
    return g_strconcat(list_contains("help,version,dry-run", word) ? "--" : "-", word, NULL);
}

/* On the command line a dash by itself is also standard input. */
static bool letter_follows(const struct reader *reader)
{
    const char *word = *reader->next;

    return word && g_ascii_isalnum(*word) && !is_file(reader, word)
        && (!word[1] || reader->origin == FROM_DIRECTIVE);
}

static void take_option(struct reader *reader, const char *word)
{
    g_autofree char *mended = mend_option(word);
    g_autofree char *option =
        g_strconcat(mended, !mended[1] && letter_follows(reader) ? *reader->next++ : NULL, NULL);
    const struct flag *flag = NULL;
    char *letter = option + 1;

    if (*letter == '1') {
        say_warning("-1, with a digit, is taken for -l, with a letter");
        *letter = 'l';
    }
    while ((flag = cli_find_flag(reader->program, *letter)) && !flag->argument)
        letter++;

    g_autofree char *letters =
        flag ? g_strndup(option, (gsize)(letter + 1 - option)) : g_strdup(option);

    g_strv_builder_add(reader->meant, letters);
    if (flag)
        take_value(reader, *letter, letter + 1);
}

/* A shell does not part words at a no-break space. One after an option's letter shows that the
 * whole line was pasted with them. */
static GStrv part_at_odd_blanks(char *const *words)
{
    g_autoptr(GStrvBuilder) parted = g_strv_builder_new();

    for (bool options_ended = false; *words; words++) {
        g_autofree char *plain = pasted_mend(*words, LOOKALIKE_BLANKS | LOOKALIKE_DASHES);
        bool pasted =
            !options_ended && *plain == '-' && plain[1] && plain[2] == ' ' && !strchr(*words, ' ');
        g_auto(GStrv) parts = pasted ? text_words(plain) : g_strdupv((char *[]){*words, NULL});

        for (char **part = parts; *part; part++)
            g_strv_builder_add(parted, *part);
        options_ended |= text_equal(*words, "--");
    }
    return g_strv_builder_end(parted);
}

GStrv words_as_meant(const struct program *program, char *const *words, enum origin origin)
{
    g_auto(GStrv) parted = part_at_odd_blanks(words);
    g_autoptr(GStrvBuilder) meant = g_strv_builder_new();
    struct reader reader = {program, origin, parted, meant};
    bool options_ended = false;

    while (*reader.next) {
        const char *word = *reader.next++;

        options_ended |= text_equal(word, "--");
        if (!options_ended && starts_with_dash(word) && (*word == '-' || !is_file(&reader, word)))
            take_option(&reader, word);
        else
            g_strv_builder_add(meant, word);
    }
    return g_strv_builder_end(meant);
}

struct arguments cli_start_as_meant(const struct program *program, char **argv)
{
    g_auto(GStrv) words = words_as_meant(program, argv + (argv[0] != NULL), FROM_COMMAND_LINE);

    return cli_start_with(program, words);
}
