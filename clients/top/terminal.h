/* The terminal on standard input and output. It is given back as it was found on closing, on
 * Ctrl-Z, and on any signal that ends the program. There can be only one. */
#pragma once

#include "clients/top/screen.h"

enum key {
    KEY_NONE,
    KEY_QUIT,
    KEY_UP,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_FIRST,
    KEY_LAST,
    KEY_OWN,
    KEY_ENDED,
    KEY_LAYOUT,
    KEY_HELP,
    KEY_REDRAW
};

/* Whether there is one, and it can move its cursor. */
bool terminal_is_usable(void);
/* The size of standard output, if that is a terminal that knows it; else they stay as they are. */
void terminal_size(int *rows, int *columns);

struct terminal;

/* Other threads must have signals blocked. */
struct terminal *terminal_open(GError **error);
void terminal_close(struct terminal *terminal);

/* Sends the lines that differ from those that it shows. */
void terminal_show(struct terminal *terminal, const struct screen *screen);
/* Waits for a key, for `limit_ms`, or until `other` can be read; that may be -1. A new size or a
 * return from Ctrl-Z is KEY_REDRAW, and a hang-up is KEY_QUIT. */
enum key terminal_wait(struct terminal *terminal, int other, int limit_ms);
/* Whether more keys have been typed. */
bool terminal_has_keys(const struct terminal *terminal);

typedef struct terminal Terminal;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terminal, terminal_close)
