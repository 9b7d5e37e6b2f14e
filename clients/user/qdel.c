#include "clients/common/job_command.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qdel",
    "[-p] [-m MESSAGE] [-W SECONDS] JOB...\n[-p] [-m MESSAGE] [-W SECONDS] all",
    "Delete jobs. A running job gets SIGTERM, and then SIGKILL.",
    (const struct flag[]){
        {'a', NULL, "do not wait for the jobs to end; qdel never does"},
        {'b', "SECONDS", "how long to keep trying a server that is down"},
        {'m', "MESSAGE", "the reason, for the job's comment and its error file"},
        {'p', NULL, "purge: forget the job at once, even if its node is down"},
        {'W', "SECONDS", "the time between SIGTERM and SIGKILL"},
        {'t', "RANGE", "only these tasks of an array, such as 1-10,15"},
        {0},
    },
};

/* "all" is all that the caller may delete. Other users' jobs may be visible, and are passed over,
 * as are jobs that end meanwhile. So no request needs a retry token. */
static bool delete_some(struct client *client, char *const *ids, guint count,
                        const struct attrs *options, GError **error)
{
    g_autoptr(GArray) pipeline = pipeline_new();
    bool purge = attrs_is_true(options, OPTION_PURGE);

    for (guint i = 0; i < count; i++)
        client_pipe(pipeline, MSG_DELETE, &(struct job_args){ids[i], *options}, false);
    client_call_piped(client, MSG_DELETE, pipeline);
    for (guint i = 0; i < count; i++) {
        struct piped_request *request = pipeline_at(pipeline, i);
        const GError *cause = request->error;

        say_warnings(request->warnings);
        if (!cause || cause->code == PBSE_UNKJOBID || cause->code == PBSE_BADSTATE
            || (cause->code == PBSE_PERM && !purge))
            continue;
        g_propagate_error(error, g_steal_pointer(&request->error));
        return false;
    }
    return true;
}

static bool delete_in_states(struct client *client, const char *states, const struct attrs *options,
                             GError **error)
{
    struct condition condition = {"job_state", COMPARE_IN, (char *)states};
    g_autoptr(GPtrArray) ids =
        list_names(client, (struct status_args){OBJECT_JOB, .conditions = {1, &condition}}, error);

    for (guint done = 0; ids && done < ids->len; done += PIPELINE_LENGTH)
        if (!delete_some(client, (char **)ids->pdata + done, MIN(PIPELINE_LENGTH, ids->len - done),
                         options, error))
            return false;
    return ids != NULL;
}

/* Waiting jobs go first, or they would start on the CPUs that the running ones free. */
static int delete_all(struct servers *servers, const struct attrs *options)
{
    g_autoptr(GError) error = NULL;
    struct client *client = servers_get(servers, NULL, &error);

    if (client && delete_in_states(client, "Q,H,W", options, &error)
        && delete_in_states(client, attrs_is_true(options, OPTION_PURGE) ? "R,S,E,C" : "R,S,E",
                            options, &error))
        return EXIT_SUCCESS;
    say_error(error);
    return exit_status_for(error);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    gint64 delay_s = cli_number(&program, &arguments, 'W', 0, G_MAXINT32, -1);
    gint64 patience_s = cli_number(&program, &arguments, 'b', 0, G_MAXINT32, -1);
    g_auto(Servers) servers = {.patience_s = patience_s < 0 ? 0 : patience_given(patience_s)};
    g_auto(Attrs) options = {0};
    int status = EXIT_SUCCESS;

    require_jobs(&program, &arguments);
    if (delay_s >= 0)
        attrs_set_number(&options, OPTION_DELAY, delay_s);
    attrs_set(&options, OPTION_RANGE, arguments_value(&arguments, 't'));
    attrs_set(&options, OPTION_MESSAGE, arguments_value(&arguments, 'm'));
    attrs_set(&options, OPTION_PURGE, arguments_have(&arguments, 'p') ? "True" : NULL);
    for (char **id = arguments.operands; *id && !is_outage(status);)
        if (list_contains("all,ALL", *id)) {
            status = delete_all(&servers, &options) ?: status;
            id++;
        } else {
            id += request_for_next_jobs(&servers, id, MSG_DELETE, &options, &status);
        }
    return status;
}
