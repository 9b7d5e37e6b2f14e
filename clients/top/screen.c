#include "clients/top/screen.h"

#include <wchar.h>

#include "lib/base/error.h"
#include "lib/base/text.h"

static const char *const escapes[] = {
    [STYLE_PLAIN] = "\033[m",         [STYLE_HEADING] = "\033[0;1m", [STYLE_BAR] = "\033[0;7m",
    [STYLE_FAINT] = "\033[0;2m",      [STYLE_USED] = "\033[0;32m",   [STYLE_NOTICE] = "\033[0;33m",
    [STYLE_TROUBLE] = "\033[0;1;31m",
};

struct screen *screen_new(int rows, int columns, bool has_styles)
{
    struct screen screen = {rows, columns, has_styles, g_ptr_array_new_with_free_func(g_free),
                            g_string_new(NULL)};

    return g_memdup2(&screen, sizeof screen);
}

void screen_free(struct screen *screen)
{
    g_ptr_array_unref(screen->lines);
    g_string_free(screen->line, TRUE);
    g_free(screen);
}

static void set_style(struct screen *screen, enum style style)
{
    if (screen->has_styles && style != screen->style)
        g_string_append(screen->line, escapes[style]);
    screen->style = style;
}

/* -1 for one that is not to be sent. A terminal that does not expect UTF-8 takes some of its bytes
 * for controls, and a character without a width may turn the line's direction round. */
static int width_of(gunichar character)
{
    int width = character < 0x80 || g_get_charset(NULL) ? wcwidth((wchar_t)character) : -1;

    return width || g_unichar_ismark(character) ? width : -1;
}

/* Adds as much of the text as fits the room, and returns its width. */
static int fit(GString *out, const char *text, int room)
{
    g_autofree char *printable = text_printable(text);
    int used = 0;

    for (const char *at = printable; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        int width = width_of(character);

        if (used + ABS(width) > room)
            break;
        g_string_append_unichar(out, width < 0 ? '?' : character);
        used += ABS(width);
    }
    return used;
}

void screen_put(struct screen *screen, enum style style, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    set_style(screen, style);
    screen->width += fit(screen->line, text, screen->columns - screen->width);
}

void screen_repeat(struct screen *screen, enum style style, char character, int count)
{
    for (; count > 0 && screen->width < screen->columns; count--, screen->width++) {
        set_style(screen, style);
        g_string_append_c(screen->line, character);
    }
}

void screen_field(struct screen *screen, enum style style, int width, const char *text)
{
    g_autoptr(GString) part = g_string_new(NULL);
    int padding = ABS(width) - fit(part, text, ABS(width));

    screen_repeat(screen, style, ' ', width < 0 ? padding : 0);
    screen_put(screen, style, "%s", part->str);
    screen_repeat(screen, style, ' ', 1 + (width < 0 ? 0 : padding));
}

void screen_end_line(struct screen *screen)
{
    set_style(screen, STYLE_PLAIN);
    if (screen_rows_left(screen) > 0)
        g_ptr_array_add(screen->lines, g_strchomp(g_strdup(screen->line->str)));
    g_string_truncate(screen->line, 0);
    screen->width = 0;
}
