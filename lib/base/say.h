/* What a program tells the person who ran it, on standard error. PBS_HINTS=off silences hints and
 * warnings. All text is made printable first. */
#pragma once

#include <glib.h>

/* Writes a line as it is given. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Writes "PROGRAM: ...". */
void say_problem(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Writes "warning: ...". */
void say_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Lets say_to_terminal() speak. It is for Capstan's own programs, and not those that link to it. */
void say_own_terminal(void);
/* Writes "PROGRAM: ..." if standard error is a terminal, and so no tool is reading it. */
void say_to_terminal(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Writes the error's "hint: ..." line, if it has one. */
void say_hint(const GError *error);
/* Writes "PROGRAM: message", then the hint. */
void say_error(const GError *error);
