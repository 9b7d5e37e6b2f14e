#include "clients/common/job_command.h"

#include <string.h>

#include "clients/common/dialect.h"
#include "clients/common/past_jobs.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"

/* As timeout(1) and env(1) report a failure that is not their command's. */
#define EXIT_NO_STATUS 125

void require_jobs(const struct program *program, const struct arguments *arguments)
{
    if (!arguments->operand_count)
        cli_misuse(program, "no job is named");
}

bool check_job_id(const char *id)
{
    g_autoptr(GError) error = NULL;

    if (job_id_is_valid(id))
        return true;
    fail(&error, PBSE_IVALREQ, "illegally formed job identifier: %s", id);
    explain(&error, "A job is named by its number, or by the whole id that qsub printed");
    say_error(error);
    return false;
}

/* The forms of these lines are TORQUE's. */
static void complain(struct client *client, const char *id, enum message_type type,
                     const GError *error)
{
    const char *server =
        client && error->code != PBSE_NOSERVER ? client_server_name(client, NULL) : NULL;
    g_autofree char *full_id =
        server && !strchr(id, '.') ? g_strconcat(id, ".", server, NULL) : g_strdup(id);

    if (!server)
        say_problem("%s", error->message);
    else if (type == MSG_DELETE && error->code == PBSE_UNKJOBID)
        say_problem("nonexistent job id: %s", id);
    else if (error->code == PBSE_BADATVAL)
        say_problem("Illegal attribute or resource value for %s", full_id);
    else
        say_problem("%s %s", error->message, full_id);
    say_hint(error);
}

/* Grid Engine's 12.3 and 12.1-9:2 are 12[3] and 12[1-9:2]. */
static char *with_brackets(const char *given)
{
    const char *dot = given + strspn(given, "0123456789");
    bool has_tasks = dot > given && *dot == '.' && g_ascii_isdigit(dot[1])
                  && g_regex_match_simple("^\\d{1,9}(-\\d+(:\\d+)?)?$", dot + 1, G_REGEX_RAW, 0);

    return has_tasks ? g_strdup_printf("%.*s[%s]", (int)(dot - given), given, dot + 1)
                     : g_strdup(given);
}

/* PBS Pro's 12[1-3] is the array 12[] with a range. */
static char *take_range(const char *given, struct attrs *options)
{
    const char *open = strchr(given, '[');
    const char *close = open ? strchr(open, ']') : NULL;

    if (!close || open + 1 + strspn(open + 1, "0123456789") == close)
        return g_strdup(given);
    attrs_take(options, OPTION_RANGE, g_strndup(open + 1, (gsize)(close - open - 1)));
    return g_strdup_printf("%.*s%s", (int)(open + 1 - given), given, close);
}

/* The job's id, with any server's. What it says of a range of tasks is added to the options. */
static char *read_operand(const char *given, struct attrs *options)
{
    g_autofree char *spelt = with_brackets(given);

    return take_range(spelt, options);
}

static int report(struct client *client, const char *id, enum message_type type,
                  const GError *error)
{
    if (!error)
        return EXIT_SUCCESS;
    if (type == MSG_DELETE && dialect_is_pro() && error->code == PBSE_BADSTATE) {
        say_problem("Job has finished %s", id);
        return EXIT_JOB_HAS_FINISHED;
    }
    complain(client, id, type, error);
    return exit_status_for(error);
}

int request_for_job(struct servers *servers, const char *given, enum message_type type,
                    const struct attrs *given_options, void *result)
{
    g_auto(Attrs) options = attrs_copy(given_options);
    g_autofree char *id = read_operand(given, &options);
    g_autoptr(GError) error = NULL;
    g_autofree char *own_id = NULL;

    if (!check_job_id(id))
        return EXIT_FAILURE;

    struct client *client = servers_split(servers, id, &own_id, &error);

    if (client)
        call_server(client, type, &(struct job_args){own_id, options}, result, &error);
    return report(client, own_id, type, error);
}

/* Adds the first jobs, for as long as they are well named and have one server, which it returns. */
static struct client *pipe_jobs(struct servers *servers, char *const *ids, enum message_type type,
                                const struct attrs *given_options, GArray *pipeline,
                                GPtrArray *own_ids)
{
    struct client *common = NULL;

    for (; *ids && pipeline->len < PIPELINE_LENGTH; ids++) {
        g_auto(Attrs) options = attrs_copy(given_options);
        g_autofree char *id = read_operand(*ids, &options);
        g_autofree char *own_id = NULL;
        struct client *client =
            job_id_is_valid(id) ? servers_split(servers, id, &own_id, NULL) : NULL;

        if (!client || (common && client != common))
            break;
        common = client;
        client_pipe(pipeline, type, &(struct job_args){own_id, options}, true);
        g_ptr_array_add(own_ids, g_steal_pointer(&own_id));
    }
    return common;
}

guint request_for_next_jobs(struct servers *servers, char *const *ids, enum message_type type,
                            const struct attrs *options, int *status)
{
    g_autoptr(GArray) pipeline = pipeline_new();
    g_autoptr(GPtrArray) own_ids = g_ptr_array_new_with_free_func(g_free);
    struct client *client = pipe_jobs(servers, ids, type, options, pipeline, own_ids);

    if (!client) {
        *status = request_for_job(servers, *ids, type, options, NULL) ?: *status;
        return 1;
    }
    client_call_piped(client, type, pipeline);
    for (guint i = 0; i < pipeline->len && !is_outage(*status); i++) {
        say_warnings(pipeline_at(pipeline, i)->warnings);
        *status =
            report(client, own_ids->pdata[i], type, pipeline_at(pipeline, i)->error) ?: *status;
    }
    return pipeline->len;
}

bool is_outage(int status)
{
    return status == PBSE_NOSERVER % 256;
}

int request_for_jobs(char *const *ids, enum message_type type, const struct attrs *options)
{
    g_auto(Servers) servers = {0};
    int status = EXIT_SUCCESS;

    while (*ids && !is_outage(status))
        ids += request_for_next_jobs(&servers, ids, type, options, &status);
    return status;
}

/* Such as that its output was not delivered, which the script's own status does not show. */
static void tell_last_words(const struct object_status *job)
{
    const char *words = job_last_words(&job->attributes);

    if (words && !strstr(job->name, "[]"))
        say_to_terminal("%s: %s", job->name, words);
}

int exit_status_of_job(const struct object_status *job)
{
    int64_t status = attrs_get_number(&job->attributes, "exit_status", -1);
    const char *comment = attrs_get(&job->attributes, "comment");

    if (status == JOB_EXIT_NO_SHELL && g_str_has_prefix(comment ?: "", "Job could not start"))
        say_problem("%s: %s", job->name, comment);
    else if (status >= 0 && status < JOB_EXIT_SIGNALLED)
        tell_last_words(job);
    if (status >= 0 && status < JOB_EXIT_SIGNALLED)
        return (int)status;
    if (status > 0 && status != JOB_EXIT_DELETED)
        say_problem("%s: killed by signal %d", job->name, (int)(status - JOB_EXIT_SIGNALLED));
    else
        say_problem("%s: %s", job->name, comment ?: "it has no exit status");
    return status < 0 ? EXIT_NO_STATUS : 128 + (int)(status - JOB_EXIT_SIGNALLED);
}

int hold_command(const struct program *program, char **argv, enum message_type type)
{
    g_auto(Arguments) arguments = cli_start(program, argv);
    const char *holds = arguments_value(&arguments, 'h') ?: "u";
    g_auto(Attrs) options = {0};

    if (!text_equal(holds, "n") && (!*holds || holds[strspn(holds, "uos")]))
        cli_misuse(program, "illegal -h value");
    require_jobs(program, &arguments);
    attrs_set(&options, OPTION_HOLDS, holds);
    attrs_set(&options, OPTION_RANGE, arguments_value(&arguments, 't'));
    return request_for_jobs(arguments.operands, type, &options);
}

static const char *server_of(struct servers *servers, const char *destination, GError **error)
{
    g_autofree char *name = NULL;
    struct client *client = servers_split(servers, destination, &name, error);

    return client ? client_server_name(client, error) : NULL;
}

bool find_other_server(struct servers *servers, const char *id, const char *destination,
                       const char **other, GError **error)
{
    *other = NULL;
    if (!strchr(destination, '@'))
        return true;

    const char *there = server_of(servers, destination, error);
    const char *here = there ? server_of(servers, id, error) : NULL;

    if (here && !hostname_equal(here, there))
        *other = there;
    return here != NULL;
}
