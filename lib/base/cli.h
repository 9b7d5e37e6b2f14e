/* Command lines. A program describes its flags in one table, which gives its parser, its usage
 * message and its --help. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define EXIT_USAGE 2
/* Keys from here up are for flags that have only a long name. */
#define FLAG_LONG_ONLY 256
/* What Capstan answers where tools expect a TORQUE version. */
#define PBS_VERSION "6.1.3-capstan-" PACKAGE_VERSION

struct flag {
    int key;              /* the letter */
    const char *argument; /* what its value is called, or NULL if it takes none */
    const char *help;     /* NULL for a TORQUE flag whose feature Capstan lacks */
    const char *name;     /* the long name, or NULL */
    const char *lacks;    /* that feature */
};

struct program {
    const char *name;
    const char *synopsis; /* one form a line */
    const char *summary;
    const struct flag *flags; /* ends with a zero key */
    bool runs_command;        /* its flags end at its first operand */
};

struct given_flag {
    int key;
    char *value;
};

struct arguments {
    GArray *flags;  /* struct given_flag, in the order given */
    GStrv operands; /* never NULL */
    guint operand_count;
    guint after_dashes; /* how many of the operands follow -- */
};

/* Parses words, without the program's name. Flags and operands may be mixed. */
bool cli_parse(const struct program *program, char *const *words, struct arguments *arguments,
               GError **error);
/* Parses the program's own command line. Exits for --help, --version and mistakes. */
struct arguments cli_start(const struct program *program, char **argv);
/* The same for words, without the program's name. */
struct arguments cli_start_with(const struct program *program, char *const *words);
/* The flag that has the key, or NULL. */
const struct flag *cli_find_flag(const struct program *program, int key);
/* Says what is wrong and how the program is used, and exits with EXIT_USAGE. */
G_NORETURN void cli_misuse(const struct program *program, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
/* The status to exit with: the given one, unless standard output could not be written. */
int cli_finish(int status);

bool arguments_have(const struct arguments *arguments, int key);
bool arguments_have_any(const struct arguments *arguments, const char *letters);
/* The value that the flag was last given, or NULL. */
const char *arguments_value(const struct arguments *arguments, int key);
/* The flag's whole number, or the fallback. Exits if it is not between min and max. */
gint64 cli_number(const struct program *program, const struct arguments *arguments, int key,
                  gint64 min, gint64 max, gint64 fallback);

static inline const struct given_flag *arguments_flag(const struct arguments *arguments, guint i)
{
    return &g_array_index(arguments->flags, struct given_flag, i);
}

void arguments_clear(struct arguments *arguments);
typedef struct arguments Arguments;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)
