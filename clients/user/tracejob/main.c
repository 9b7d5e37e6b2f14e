#include <stdio.h>
#include <string.h>

#include "clients/common/job_command.h"
#include "clients/common/past_jobs.h"
#include "clients/user/tracejob/trace.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define DEFAULT_REPEATS 15
#define MARGIN 29

static const struct program program = {
    "tracejob",
    "[-almqsvz] [-c COUNT] [-f CLASS] [-n DAYS] [-p PATH] [-w WIDTH] JOB...",
    "Show what has happened to a job, also after it has left qstat.",
    (const struct flag[]){
        {'a', NULL, "leave out accounting records (A)"},
        {'c', "COUNT", "show one message at most so often (default: 15)"},
        {'f', "CLASS", "leave out a class of lines: job, job_usage, sched, or a mask"},
        {'l', NULL, "leave out the scheduler's lines (L)"},
        {'m', NULL, "leave out the mom's lines (M)"},
        {'n', "DAYS", "needless: the whole history is always searched"},
        {'p', "PATH", "needless: the server is asked, and no log is read"},
        {'q', NULL, "say nothing of jobs that are not found"},
        {'s', NULL, "leave out the server's lines (S)"},
        {'v', NULL, "report every error, as it does without -q"},
        {'w', "WIDTH", "fold lines at this width"},
        {'z', NULL, "show a message however often it comes"},
        {0},
    },
};

struct view {
    const struct arguments *arguments;
    guint64 hidden_classes;
    gint64 most_repeats;
    gint64 width;
};

static guint64 parse_class(const char *text)
{
    static const char *const by_bit[] = {"error",    "system", "admin", "job",   "job_usage",
                                         "security", "sched",  "debug", "debug2"};
    char *end;
    guint64 mask = g_ascii_strtoull(text, &end, 16);

    for (size_t bit = 0; bit < G_N_ELEMENTS(by_bit); bit++)
        if (g_ascii_strcasecmp(text, by_bit[bit]) == 0)
            return 1U << bit;
    if (*end || !*text)
        cli_misuse(&program, "illegal -f value '%s'", text);
    return mask;
}

static struct view read_view(const struct arguments *arguments)
{
    struct view view = {arguments, 0,
                        cli_number(&program, arguments, 'c', 1, G_MAXINT, DEFAULT_REPEATS),
                        cli_number(&program, arguments, 'w', MARGIN + 1, G_MAXINT, G_MAXINT)};

    for (guint i = 0; i < arguments->flags->len; i++)
        if (arguments_flag(arguments, i)->key == 'f')
            view.hidden_classes |= parse_class(arguments_flag(arguments, i)->value);
    if (arguments_have(arguments, 'z'))
        view.most_repeats = G_MAXINT;
    cli_number(&program, arguments, 'n', 0, G_MAXINT, 0);
    if (arguments_have(arguments, 'p') && !arguments_have(arguments, 'q'))
        say_warning("-p has no effect: tracejob asks the server, and reads no logs");
    return view;
}

/* A word that is longer than a line stays whole, for the scripts that search for it. */
static void print_folded(const char *text, size_t room)
{
    for (size_t column = 0; *text;) {
        size_t length = 1 + strcspn(text + 1, " ");

        if (column && column + length > room) {
            printf("\n%*s", MARGIN, "");
            column = 0;
            text++;
            continue;
        }
        fwrite(text, 1, length, stdout);
        column += length;
        text += length;
    }
    putchar('\n');
}

static void print_line(const struct view *view, const struct trace_line *line)
{
    g_autofree char *date = format_time("%m/%d/%Y %H:%M:%S", line->time_ms / 1000);
    g_autofree char *text = text_printable(line->text);

    if (line->source == SOURCE_ACCOUNTING)
        printf("%s  %c    ", date, line->source);
    else
        printf("%s.%03d %c    ", date, (int)(line->time_ms % 1000), line->source);
    print_folded(text, (size_t)view->width - MARGIN);
}

static void print_trace(const struct view *view, const struct object_status *job)
{
    g_autoptr(GArray) lines = trace_of(&job->attributes, g_get_real_time() / 1000);
    g_autoptr(GHashTable) repeats = g_hash_table_new(g_str_hash, g_str_equal);

    printf("Job: %s\n\n", job->name);
    for (guint i = 0; i < lines->len; i++) {
        const struct trace_line *line = &g_array_index(lines, struct trace_line, i);
        int seen = GPOINTER_TO_INT(g_hash_table_lookup(repeats, line->text));

        g_hash_table_insert(repeats, line->text, GINT_TO_POINTER(seen + 1));
        if (seen < view->most_repeats && !(line->class & view->hidden_classes)
            && !arguments_have(view->arguments, g_ascii_tolower((char)line->source)))
            print_line(view, line);
    }
    putchar('\n');
}

static bool trace(const struct view *view, struct servers *servers, const char *given,
                  GError **error)
{
    g_auto(GStrv) wanted = g_strsplit(TRACE_ATTRIBUTES, ",", -1);
    g_autofree char *id = NULL;
    struct client *client = servers_split(servers, given, &id, error);
    struct status_args query = {OBJECT_JOB, id, {g_strv_length(wanted), wanted}};
    g_autoptr(GPtrArray) jobs = client ? list_with_history(client, query, 0, error) : NULL;

    if (!jobs)
        return false;
    for (guint i = 0; i < jobs->len; i++)
        print_trace(view, jobs->pdata[i]);
    return true;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    struct view view = read_view(&arguments);
    int status = EXIT_SUCCESS;

    require_jobs(&program, &arguments);
    for (char **id = arguments.operands; *id && !is_outage(status); id++) {
        g_autoptr(GError) error = NULL;

        if (!check_job_id(*id)) {
            status = EXIT_FAILURE;
        } else if (!trace(&view, &servers, *id, &error)) {
            if (error->code != PBSE_UNKJOBID || !arguments_have(&arguments, 'q'))
                say_error(error);
            status = exit_status_for(error);
        }
    }
    return cli_finish(status);
}
