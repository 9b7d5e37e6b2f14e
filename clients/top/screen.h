/* A screenful of text that is being composed. Whatever is put on it is made safe to show, and is
 * cut off at its edges. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum style {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_BAR,
    STYLE_FAINT,
    STYLE_USED,
    STYLE_NOTICE,
    STYLE_TROUBLE
};

struct screen {
    int rows;
    int columns;
    bool has_styles;
    GPtrArray *lines; /* those that are ended */
    /* The next. */
    GString *line;
    int width;
    enum style style;
};

struct screen *screen_new(int rows, int columns, bool has_styles);
void screen_free(struct screen *screen);

void screen_put(struct screen *screen, enum style style, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void screen_repeat(struct screen *screen, enum style style, char character, int count);
/* Text in so many columns, and a blank. A negative width puts it to the right. */
void screen_field(struct screen *screen, enum style style, int width, const char *text);
void screen_end_line(struct screen *screen);

static inline int screen_rows_left(const struct screen *screen)
{
    return screen->rows - (int)screen->lines->len;
}

typedef struct screen Screen;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_free)
