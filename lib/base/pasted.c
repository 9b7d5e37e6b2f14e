#include "lib/base/pasted.h"

#include <glib.h>

#define FULL_WIDTH_OFFSET (0xff01 - '!')

static const struct {
    gunichar first;
    gunichar last;
    enum lookalike kind;
    int plain;
} lookalikes[] = {
    {0x2018, 0x201b, LOOKALIKE_QUOTES, '\''}, {0x201c, 0x201f, LOOKALIKE_QUOTES, '"'},
    {0x2032, 0x2032, LOOKALIKE_QUOTES, '\''}, {0x2033, 0x2033, LOOKALIKE_QUOTES, '"'},
    {0x00ab, 0x00ab, LOOKALIKE_QUOTES, '"'},  {0x00bb, 0x00bb, LOOKALIKE_QUOTES, '"'},
    {0x2212, 0x2212, LOOKALIKE_DASHES, '-'},  {0x2236, 0x2236, LOOKALIKE_SIGNS, ':'},
};

static const struct {
    GUnicodeType type;
    enum lookalike kind;
    int plain;
} classes[] = {
    {G_UNICODE_SPACE_SEPARATOR, LOOKALIKE_BLANKS, ' '},
    {G_UNICODE_FORMAT, LOOKALIKE_BLANKS, PASTED_INVISIBLE},
    {G_UNICODE_DASH_PUNCTUATION, LOOKALIKE_DASHES, '-'},
};

static int plain_form(gunichar character, unsigned kinds)
{
    if (character < 0x80)
        return (int)character;
    for (size_t i = 0; i < G_N_ELEMENTS(lookalikes); i++)
        if (kinds & lookalikes[i].kind && character >= lookalikes[i].first
            && character <= lookalikes[i].last)
            return lookalikes[i].plain;
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (kinds & classes[i].kind && g_unichar_type(character) == classes[i].type)
            return classes[i].plain;
    if (kinds & LOOKALIKE_SIGNS && character >= '!' + FULL_WIDTH_OFFSET
        && character <= '~' + FULL_WIDTH_OFFSET)
        return (int)character - FULL_WIDTH_OFFSET;
    return PASTED_OTHER;
}

static gunichar from_windows(const char *byte)
{
    g_autofree char *text = g_convert(byte, 1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);

    return text ? g_utf8_get_char(text) : (guchar)*byte;
}

size_t pasted_read(const char *text, unsigned kinds, int *plain)
{
    gunichar character = *text ? g_utf8_get_char_validated(text, -1) : 0;
    gboolean is_utf8 = g_unichar_validate(character);

    *plain = plain_form(is_utf8 ? character : from_windows(text), kinds);
    return is_utf8 ? (size_t)(g_utf8_next_char(text) - text) : 1;
}

char *pasted_mend(const char *text, unsigned kinds)
{
    GString *mended = g_string_new(NULL);

    for (size_t length; *text; text += length) {
        int plain;

        length = pasted_read(text, kinds, &plain);
        if (plain == PASTED_OTHER)
            g_string_append_len(mended, text, (gssize)length);
        else if (plain != PASTED_INVISIBLE)
            g_string_append_c(mended, (char)plain);
    }
    return g_string_free(mended, FALSE);
}
