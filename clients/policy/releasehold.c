#include <stdio.h>
#include <string.h>

#include "clients/policy/command.h"
#include "clients/policy/workload.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

#define WANTED "Hold_Types,depend,eligibility,array_state_count"

static const struct program program = {
    "releasehold",
    "[-absu] JOB... | ALL",
    "Release the holds on jobs, and end their deferral after failed starts.",
    (const struct flag[]){
        {'a', NULL, "all of the below, and an operator's hold (the default)"},
        {'b', NULL, "the deferral"},
        {'s', NULL, "the system hold, even if the job has it to wait for others"},
        {'u', NULL, "the user hold"},
        MAUI_FLAGS,
    },
};

static bool releases(const struct command *command, int key)
{
    return command_has(command, key) || command_has(command, 'a')
        || !arguments_have_any(&command->arguments, "bsu");
}

/* Maui's holds are not the server's, so there releasehold never lets a job jump its dependencies.
 */
static bool spares_system_hold(const struct command *command, const struct object_status *job)
{
    return !command_has(command, 's')
        && g_regex_match_simple("(^|,)(after|on:)", object_text(job, "depend", ""), 0, 0);
}

/* Only those that it has, because it takes a right even to release one that is not there. */
static char *holds_to_release(const struct command *command, const struct object_status *job)
{
    GString *holds = g_string_new(NULL);

    for (const char *hold = object_text(job, "Hold_Types", "n"); *hold; hold++)
        if (*hold != 'n' && releases(command, *hold)
            && !(*hold == 's' && spares_system_hold(command, job)))
            g_string_append_c(holds, *hold);
    /* An array does not show the holds of single tasks. */
    if (!holds->len && job_tasks(job, "Held:") && releases(command, 'u')
        && text_equal(object_text(job, "Hold_Types", "n"), "n"))
        g_string_append_c(holds, 'u');
    return g_string_free(holds, !holds->len);
}

static bool is_deferred(const struct object_status *job)
{
    return text_equal(object_text(job, "eligibility", NULL), "deferred");
}

static bool release(const struct command *command, struct client *client,
                    const struct object_status *job, GError **error)
{
    g_autofree char *holds = holds_to_release(command, job);
    g_auto(Attrs) options = {0};

    attrs_set(&options, OPTION_HOLDS, holds ?: "n");
    attrs_set(&options, OPTION_DEFERRAL, releases(command, 'b') ? "True" : NULL);
    if (!call_server(client, MSG_RELEASE, &(struct job_args){job->name, options}, NULL, error))
        return false;
    if (strchr(object_text(job, "Hold_Types", "n"), 's') && releases(command, 's')
        && spares_system_hold(command, job))
        say_warning("job %s still waits for other jobs; releasehold -s would end that",
                    job_cell(job->name).text);
    puts("job holds adjusted");
    return true;
}

static bool release_everything(const struct command *command, GError **error)
{
    struct condition unfinished = {"job_state", COMPARE_NE, "C"};
    g_autoptr(GPtrArray) jobs = objects_fetch(
        command->client, (struct status_args){OBJECT_JOB, .conditions = {1, &unfinished}}, WANTED,
        error);

    for (guint i = 0; jobs && i < jobs->len; i++) {
        const struct object_status *job = jobs->pdata[i];
        g_autofree char *holds = holds_to_release(command, job);

        if ((holds || (is_deferred(job) && releases(command, 'b')))
            && !release(command, command->client, job, error))
            return false;
    }
    return jobs != NULL;
}

static bool release_named(struct command *command, const char *given, GError **error)
{
    if (text_equal(given, "ALL"))
        return release_everything(command, error);

    g_autofree char *id = NULL;
    struct client *client = command_client_for_job(command, given, &id, error);
    g_autoptr(Object) job = client ? object_fetch(client, OBJECT_JOB, id, WANTED, error) : NULL;

    return job ? release(command, client, job, error) : reword_unknown(error, given);
}

static bool release_holds(struct command *command, GError **error)
{
    return command_for_each(command, 0, "job", release_named, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, release_holds);
}
