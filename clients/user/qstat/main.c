#include <string.h>

#include "clients/common/job_command.h"
#include "clients/user/qstat/layout.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/model/job_id.h"

static const struct program program = {
    "qstat",
    "[-f [-1] | -x] [-c] [JOB | QUEUE]...\n"
    "[-a | -i | -r] [-u USERS] [-n] [-s] [-1] [-c] [JOB | QUEUE]...\n"
    "-Q [-f [-1]] [QUEUE]...\n"
    "-q [QUEUE]...\n"
    "-B [-f [-1]] [SERVER]...",
    "Show jobs, queues or the server.",
    (const struct flag[]){
        {'1', NULL, "keep each attribute, or each job, on one line"},
        {'a', NULL, "show the wide table of jobs"},
        {'B', NULL, "show the server"},
        {'c', NULL, "leave out completed jobs"},
        {'e', NULL, "only jobs in execution queues, where all jobs are"},
        {'f', NULL, "show every attribute"},
        {'i', NULL, "only jobs that have yet to run"},
        {'n', NULL, "add each job's nodes"},
        {'q', NULL, "show the queues' limits"},
        {'Q', NULL, "show the queues"},
        {'r', NULL, "only running jobs"},
        {'s', NULL, "add each job's comment, which says why it waits"},
        {'t', NULL, "list an array's tasks; there are none in this version"},
        {'u', "USERS", "only these users' jobs"},
        {'x', NULL, "show every attribute of jobs, as XML"},
        {'F', "FORMAT", .lacks = "JSON output"},
        {'G', NULL, .lacks = "choice of units"},
        {'l', NULL, .lacks = "layout for long names"},
        {'M', NULL, .lacks = "choice of units"},
        {'R', NULL, .lacks = "disk reservations"},
        {0},
    },
};

struct listing {
    const struct layout *layout;
    struct sheet sheet;
    struct status_args query;
    bool opened;
};

static void check_conflicts(const struct arguments *arguments)
{
    static const struct {
        const char *these;
        const char *those;
    } conflicts[] = {{"BqQ", "aceinrstux"}, {"B", "qQ"}, {"q", "fQ"}, {"i", "r"}, {"fx", "ans"}};

    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++)
        if (arguments_have_any(arguments, conflicts[i].these)
            && arguments_have_any(arguments, conflicts[i].those))
            cli_misuse(&program, "conflicting options.");
}

static const struct layout *choose_layout(const struct arguments *arguments)
{
    bool full = arguments_have(arguments, 'f');

    if (arguments_have(arguments, 'B'))
        return full ? &layout_server_full : &layout_server;
    if (arguments_have(arguments, 'Q'))
        return full ? &layout_queues_full : &layout_queues;
    if (arguments_have(arguments, 'q'))
        return &layout_queue_limits;
    if (arguments_have(arguments, 'x'))
        return &layout_jobs_xml;
    return full                                    ? &layout_jobs_full
         : arguments_have_any(arguments, "ainrsu") ? &layout_jobs_wide
                                                   : &layout_jobs;
}

static GArray *choose_jobs(const struct arguments *arguments)
{
    GArray *conditions = g_array_new(FALSE, FALSE, sizeof(struct condition));
    const char *users = arguments_value(arguments, 'u');
    const char *states = arguments_have(arguments, 'i') ? "Q,H,W"
                       : arguments_have(arguments, 'r') ? "R,S,E"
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

static GStrv choose_attributes(const struct listing *listing)
{
    g_autofree char *names =
        g_strconcat(listing->layout->wanted ?: "", listing->sheet.with_nodes ? ",exec_host" : "",
                    listing->sheet.with_comment ? ",comment" : "", NULL);

    return g_strsplit(names, ",", -1);
}

static void open_sheet(struct listing *listing)
{
    if (!listing->opened && listing->layout->open)
        listing->layout->open(&listing->sheet);
    listing->opened = true;
}

static void show(const struct object_status *object, void *context)
{
    struct listing *listing = context;

    open_sheet(listing);
    listing->layout->row(&listing->sheet, object);
}

/* Tools read the line about an unknown job strictly, so it gets no hint. */
static void complain(const struct listing *listing, const char *name, const GError *error)
{
    bool is_job = listing->layout->kind == OBJECT_JOB && g_ascii_isdigit(*name);

    if (is_job && (error->code == PBSE_UNKJOBID || error->code == PBSE_PERM))
        say_problem("%s %s%s%s", error->message, name, strchr(name, '.') ? "" : ".",
                    strchr(name, '.') ? "" : listing->sheet.server);
    else if (error->code == PBSE_UNKQUE)
        say_problem("Unknown queue destination %s", name);
    else
        say_problem("%s", error->message);
    if (error->code != PBSE_UNKJOBID)
        say_hint(error);
}

static int list(struct listing *listing, struct servers *servers, const char *operand)
{
    g_autofree char *destination = g_strconcat(
        listing->layout->kind == OBJECT_SERVER && *operand != '@' ? "@" : "", operand, NULL);
    g_autofree char *name = NULL;
    g_autoptr(GError) error = NULL;

    if (listing->layout->kind == OBJECT_JOB && g_ascii_isdigit(*operand)
        && !job_id_is_valid(operand)) {
        say_problem("illegally formed job identifier: %s", operand);
        return EXIT_FAILURE;
    }

    struct client *client = servers_split(servers, destination, &name, &error);

    listing->query.name = name;
    if (client && (listing->sheet.server = client_server_name(client, &error))
        && client_list(client, listing->query, show, listing, &error))
        return EXIT_SUCCESS;
    complain(listing, name, error);
    return exit_status_for(error);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);

    check_conflicts(&arguments);

    struct listing listing = {
        choose_layout(&arguments),
        {.unfolded = arguments_have(&arguments, '1'),
         .with_nodes = arguments_have(&arguments, 'n'),
         .with_comment = arguments_have(&arguments, 's')},
    };
    g_auto(GStrv) wanted = choose_attributes(&listing);
    g_autoptr(GArray) conditions = choose_jobs(&arguments);
    g_auto(Servers) servers = {0};

    listing.query =
        (struct status_args){listing.layout->kind, .wanted = {g_strv_length(wanted), wanted},
                             .conditions = {conditions->len, (void *)conditions->data}};

    int status = arguments.operand_count ? EXIT_SUCCESS : list(&listing, &servers, "");

    for (char **operand = arguments.operands; *operand && !is_outage(status); operand++)
        status = list(&listing, &servers, *operand) ?: status;
    if (status == EXIT_SUCCESS && listing.layout->even_if_empty)
        open_sheet(&listing);
    if (listing.opened && listing.layout->close)
        listing.layout->close(&listing.sheet);
    return cli_finish(status);
}
