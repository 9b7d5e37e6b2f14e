#include "lib/base/say.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/text.h"

static bool owns_terminal;

static bool hints_wanted(void)
{
    return g_ascii_strcasecmp(g_getenv("PBS_HINTS") ?: "", "off") != 0;
}

void say(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);
    g_autofree char *line = text_printable(text);

    fflush(stdout);
    fprintf(stderr, "%s\n", line);
}

void say_problem(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    say("%s: %s", g_get_prgname(), text);
}

void say_warning(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    if (hints_wanted())
        say("warning: %s", text);
}

void say_own_terminal(void)
{
    owns_terminal = true;
}

void say_to_terminal(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    if (owns_terminal && hints_wanted() && isatty(STDERR_FILENO))
        say_problem("%s", text);
}

void say_hint(const GError *error)
{
    if (error_hint(error) && hints_wanted())
        say("hint: %s", error_hint(error));
}

void say_error(const GError *error)
{
    say_problem("%s", error->message);
    say_hint(error);
}
