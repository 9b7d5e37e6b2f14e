#include "lib/base/cli.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/units.h"

enum {
    FLAG_OPERAND = 1,
    FLAG_HELP = 1024,
    FLAG_VERSION
};

const struct flag *cli_find_flag(const struct program *program, int key)
{
    for (const struct flag *flag = program->flags; flag->key; flag++)
        if (flag->key == key)
            return flag;
    return NULL;
}

static char *flag_name(const struct flag *flag)
{
    return flag->key < FLAG_LONG_ONLY ? g_strdup_printf("-%c", flag->key)
                                      : g_strdup_printf("--%s", flag->name);
}

static void describe_to_getopt(const struct program *program, GString *letters, GArray *names)
{
    static const struct option common[] = {
        {"help", no_argument, NULL, FLAG_HELP},
        {"version", no_argument, NULL, FLAG_VERSION},
    };

    g_array_append_vals(names, common, G_N_ELEMENTS(common));
    for (const struct flag *flag = program->flags; flag->key; flag++) {
        struct option option = {flag->name, flag->argument != NULL, NULL, flag->key};

        if (flag->key < FLAG_LONG_ONLY)
            g_string_append_printf(letters, "%c%s", flag->key, flag->argument ? ":" : "");
        if (flag->name)
            g_array_append_val(names, option);
    }
}

static bool check_flag(const struct program *program, int key, const char *word, GError **error)
{
    if (key == '?' && optopt > 0 && optopt < FLAG_LONG_ONLY)
        return fail(error, PBSE_IVALREQ, "invalid option -- '%c'", optopt);
    if (key == '?')
        return fail(error, PBSE_IVALREQ, "unrecognized option '%s'", word);

    const struct flag *flag = cli_find_flag(program, key == ':' ? optopt : key);
    g_autofree char *name = flag ? flag_name(flag) : NULL;

    if (flag && flag->lacks)
        return fail(error, PBSE_NOSUP, "%s is not supported: this version of Capstan has no %s",
                    name, flag->lacks);
    if (flag && key == ':')
        return fail(error, PBSE_IVALREQ, "option %s needs a value: %s", name, flag->argument);
    return true;
}

static void clear_given_flag(void *flag)
{
    g_free(((struct given_flag *)flag)->value);
}

bool cli_parse(const struct program *program, char *const *words, struct arguments *arguments,
               GError **error)
{
    g_autoptr(GString) letters = g_string_new(program->runs_command ? "+:" : "-:");
    g_autoptr(GArray) names = g_array_new(TRUE, TRUE, sizeof(struct option));
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    int argc = (int)g_strv_length((char **)words) + 1;
    g_autofree char **argv = g_new0(char *, (size_t)argc + 1);
    bool valid = true;

    argv[0] = (char *)program->name;
    memcpy(argv + 1, words, (size_t)argc * sizeof *argv);
    describe_to_getopt(program, letters, names);
    arguments->flags = g_array_new(FALSE, FALSE, sizeof(struct given_flag));
    g_array_set_clear_func(arguments->flags, clear_given_flag);

    optind = 0;
    for (int key;
         valid && (key = getopt_long(argc, argv, letters->str, (void *)names->data, NULL)) >= 0;) {
        valid = check_flag(program, key, argv[optind - 1], error);
        if (key == FLAG_OPERAND)
            g_strv_builder_add(operands, optarg);
        else
            g_array_append_vals(arguments->flags, &(struct given_flag){key, g_strdup(optarg)}, 1);
    }
    arguments->after_dashes = valid && !program->runs_command ? (guint)(argc - optind) : 0;
    for (; valid && optind < argc; optind++)
        g_strv_builder_add(operands, argv[optind]);
    arguments->operands = g_strv_builder_end(operands);
    arguments->operand_count = g_strv_length(arguments->operands);
    return valid;
}

static void print_usage(const struct program *program, FILE *to)
{
    g_auto(GStrv) forms = g_strsplit(program->synopsis, "\n", -1);

    for (char **form = forms; *form; form++)
        fprintf(to, "%s %s %s\n", form == forms ? "usage:" : "      ", program->name, *form);
}

static void print_help(const struct program *program)
{
    print_usage(program, stdout);
    printf("\n%s\n\n", program->summary);
    for (const struct flag *flag = program->flags; flag->key; flag++) {
        g_autofree char *name = flag_name(flag);
        g_autofree char *form = g_strjoin(" ", name, flag->argument, NULL);

        if (flag->help)
            printf("  %-20s %s\n", form, flag->help);
    }
    printf("  %-20s %s\n", "--help", "show this help");
    printf("  %-20s %s\n", "--version", "show the version");
    printf("\nSee also: man %s\n", program->name);
}

struct arguments cli_start(const struct program *program, char **argv)
{
    return cli_start_with(program, argv + (argv[0] != NULL));
}

/* A caller may leave SIGCHLD ignored, which would take the status of children away. */
struct arguments cli_start_with(const struct program *program, char *const *words)
{
    g_autoptr(GError) error = NULL;
    g_auto(Arguments) arguments = {0};

    g_set_prgname(program->name);
    say_own_terminal();
    signal(SIGCHLD, SIG_DFL);
    if (!cli_parse(program, words, &arguments, &error))
        cli_misuse(program, "%s", error->message);
    if (arguments_have(&arguments, FLAG_HELP)) {
        print_help(program);
        exit(cli_finish(EXIT_SUCCESS));
    }
    if (arguments_have(&arguments, FLAG_VERSION)) {
        printf("Version: %s\n", PBS_VERSION);
        exit(cli_finish(EXIT_SUCCESS));
    }
    return (struct arguments){g_steal_pointer(&arguments.flags),
                              g_steal_pointer(&arguments.operands), arguments.operand_count,
                              arguments.after_dashes};
}

/* Ends at once: what the caller's scoped variables hold is not a leak worth a report. */
void cli_misuse(const struct program *program, const char *format, ...)
{
    g_autofree char *problem = FORMAT_ARGUMENTS(format);

    say_problem("%s", problem);
    print_usage(program, stderr);
    _Exit(EXIT_USAGE);
}

int cli_finish(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    say_problem("cannot write to standard output: %s", g_strerror(errno));
    return status ?: EXIT_FAILURE;
}

static const struct given_flag *last_given(const struct arguments *arguments, int key)
{
    for (guint i = arguments->flags->len; i-- > 0;)
        if (arguments_flag(arguments, i)->key == key)
            return arguments_flag(arguments, i);
    return NULL;
}

bool arguments_have(const struct arguments *arguments, int key)
{
    return last_given(arguments, key) != NULL;
}

bool arguments_have_any(const struct arguments *arguments, const char *letters)
{
    for (; *letters; letters++)
        if (arguments_have(arguments, *letters))
            return true;
    return false;
}

const char *arguments_value(const struct arguments *arguments, int key)
{
    const struct given_flag *flag = last_given(arguments, key);

    return flag ? flag->value : NULL;
}

gint64 cli_number(const struct program *program, const struct arguments *arguments, int key,
                  gint64 min, gint64 max, gint64 fallback)
{
    const char *text = arguments_value(arguments, key);
    int64_t number = fallback;

    if (text && !parse_integer(text, min, max, &number))
        cli_misuse(program, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                   flag_name(cli_find_flag(program, key)), min, max, text);
    return number;
}

void arguments_clear(struct arguments *arguments)
{
    g_clear_pointer(&arguments->flags, g_array_unref);
    g_clear_pointer(&arguments->operands, g_strfreev);
}
