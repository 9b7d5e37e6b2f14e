#include <string.h>

#include "clients/common/dialect.h"
#include "clients/common/job_command.h"
#include "clients/user/qstat/listing.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qstat",
    "[-f [-1] | -C | -x | -F json] [-cJt] [JOB | QUEUE]...\n"
    "[-a | -i | -r | -H] [-u USERS] [-1ceGJMnstw] [JOB | QUEUE]...\n"
    "-Q [-f [-1] | -F json] [QUEUE]...\n"
    "-q [-G | -M] [QUEUE]...\n"
    "-B [-f [-1] | -F json] [SERVER]...",
    "Show jobs, queues or the server.",
    (const struct flag[]){
        {'1', NULL, "keep each attribute, or each job, on one line"},
        {'a', NULL, "show the wide table of jobs"},
        {'B', NULL, "show the server"},
        {'c', NULL, "leave out completed jobs"},
        {'C', NULL, "like -f, with only the attributes of the default table"},
        {'e', NULL, "only jobs in execution queues"},
        {'E', NULL, "ask each server over one connection, as qstat always does"},
        {'f', NULL, "show every attribute"},
        {'F', "json", "show every attribute, as PBS Pro's JSON"},
        {'G', NULL, "show memory in gigabytes"},
        {'H', NULL, "only completed jobs, with those past keep_completed"},
        {'i', NULL, "only jobs that have yet to run"},
        {'J', NULL, "only arrays, or with -t their tasks"},
        {'l', NULL, "the same as -w"},
        {'M', NULL, "show memory in megawords of 8 bytes"},
        {'n', NULL, "add each job's nodes"},
        {'q', NULL, "show the queues' limits"},
        {'Q', NULL, "show the queues"},
        {'r', NULL, "only running jobs"},
        {'s', NULL, "add each job's comment, which says why it waits"},
        {'t', NULL, "list each array as its tasks"},
        {'u', "USERS", "only these users' jobs"},
        {'w', NULL, "cut no id or name short, and fold no attribute"},
        {'x', NULL, "show jobs as XML; with -F json or PBS_DIALECT=pro, add finished jobs"},
        {'D', "DELIMITER", .lacks = "delimited output; use -F json"},
        {'p', NULL, .lacks = "column of percentages; qstat -f shows an array's array_state_count"},
        {'R', NULL, .lacks = "disk reservations"},
        {'T', NULL, .lacks = "column of start times; showstart estimates them"},
        {'W', "OPTIONS", .lacks = "site-specific options"},
        {0},
    },
};

/* Whether -x has PBS Pro's meaning. */
static bool speaks_pro(const struct arguments *arguments)
{
    return arguments_have(arguments, 'F') || dialect_is_pro();
}

static void check_conflicts(const struct arguments *arguments)
{
    static const struct {
        const char *these;
        const char *those;
    } conflicts[] = {{"BqQ", "aceinrstuxCHJ"},
                     {"B", "qQ"},
                     {"q", "fFQ"},
                     {"i", "rH"},
                     {"H", "rc"},
                     {"G", "M"},
                     {"fCF", "ans"}};
    const char *format = arguments_value(arguments, 'F');

    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++)
        if (arguments_have_any(arguments, conflicts[i].these)
            && arguments_have_any(arguments, conflicts[i].those))
            cli_misuse(&program, "conflicting options.");
    if (!speaks_pro(arguments) && arguments_have(arguments, 'x')
        && arguments_have_any(arguments, "ans"))
        cli_misuse(&program, "conflicting options. -x means XML, unless PBS_DIALECT=pro is set.");
    if (format && g_ascii_strcasecmp(format, "json") != 0)
        cli_misuse(&program, "-F takes json, not '%s'", format);
}

static const struct layout *choose_layout(const struct arguments *arguments)
{
    bool full = arguments_have_any(arguments, "fC");
    bool json = arguments_have(arguments, 'F');

    if (arguments_have(arguments, 'B'))
        return json ? &layout_server_json : full ? &layout_server_full : &layout_server;
    if (arguments_have(arguments, 'Q'))
        return json ? &layout_queues_json : full ? &layout_queues_full : &layout_queues;
    if (arguments_have(arguments, 'q'))
        return &layout_queue_limits;
    if (json)
        return &layout_jobs_json;
    if (arguments_have(arguments, 'x') && !speaks_pro(arguments))
        return &layout_jobs_xml;
    return full                                       ? &layout_jobs_full
         : arguments_have_any(arguments, "ainrsuGHM") ? &layout_jobs_wide
                                                      : &layout_jobs;
}

static enum finished_jobs choose_finished(const struct arguments *arguments)
{
    if (arguments_have(arguments, 'H') || (arguments_have(arguments, 'x') && speaks_pro(arguments)))
        return FINISHED_HISTORY;
    return dialect_is_pro() ? FINISHED_HIDDEN : FINISHED_KEPT;
}

static GArray *choose_jobs(const struct arguments *arguments)
{
    GArray *conditions = g_array_new(FALSE, FALSE, sizeof(struct condition));
    const char *users = arguments_value(arguments, 'u');
    const char *states = arguments_have(arguments, 'i') ? "Q,H,W"
                       : arguments_have(arguments, 'r') ? "R,S,E"
                       : arguments_have(arguments, 'H') ? "C"
                                                        : NULL;

    if (users)
        g_array_append_vals(conditions,
                            &(struct condition){strchr(users, '@') ? "Job_Owner" : "euser",
                                                COMPARE_IN, (char *)users},
                            1);
    if (states)
        g_array_append_vals(conditions,
                            &(struct condition){"job_state", COMPARE_IN, (char *)states}, 1);
    if (arguments_have(arguments, 'c'))
        g_array_append_vals(conditions, &(struct condition){"job_state", COMPARE_NE, "C"}, 1);
    return conditions;
}

static GStrv choose_attributes(const struct arguments *arguments, const struct layout *layout)
{
    const char *wanted = (arguments_have(arguments, 'C') ? &layout_jobs : layout)->wanted;
    g_autofree char *names =
        g_strconcat(wanted ?: "", arguments_have(arguments, 'n') ? ",exec_host" : "",
                    arguments_have(arguments, 's') ? ",comment" : "", NULL);

    return g_strsplit(names, ",", -1);
}

static struct sheet choose_sheet(const struct arguments *arguments, const struct layout *layout)
{
    bool uncut = arguments_have_any(arguments, "lw");

    return (struct sheet){
        .unfolded = arguments_have(arguments, '1') || (uncut && arguments_have(arguments, 'f')),
        .with_nodes = arguments_have(arguments, 'n'),
        .with_comment = arguments_have(arguments, 's'),
        .uncut = uncut,
        .whole_users = arguments_have(arguments, 'u'),
        .memory_unit = (char)(arguments_have(arguments, 'G')   ? 'G'
                              : arguments_have(arguments, 'M') ? 'M'
                                                               : 0),
        .pro_form = layout->kind == OBJECT_JOB && speaks_pro(arguments),
    };
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);

    check_conflicts(&arguments);

    const struct layout *layout = choose_layout(&arguments);
    g_auto(GStrv) wanted = choose_attributes(&arguments, layout);
    g_autoptr(GArray) conditions = choose_jobs(&arguments);
    g_auto(Servers) servers = {0};
    g_auto(Attrs) options = {0};

    attrs_set(&options, OPTION_TASKS, arguments_have(&arguments, 't') ? "True" : NULL);

    struct listing listing = {
        layout,
        choose_sheet(&arguments, layout),
        {layout->kind, .wanted = {g_strv_length(wanted), wanted}, .options = options},
        conditions,
        choose_finished(&arguments),
        .arrays_only = arguments_have(&arguments, 'J'),
        .execution_queues_only = arguments_have(&arguments, 'e'),
    };
    int status = arguments.operand_count ? EXIT_SUCCESS : listing_add(&listing, &servers, "");

    for (char **operand = arguments.operands; *operand && !is_outage(status); operand++)
        status = listing_add(&listing, &servers, *operand) ?: status;
    listing_close(&listing, status);
    return cli_finish(status);
}
