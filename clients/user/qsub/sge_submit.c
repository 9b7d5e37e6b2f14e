#include "clients/user/qsub/sge_submit.h"

#include <stdio.h>
#include <string.h>

#include "clients/common/servers.h"
#include "clients/user/qsub/dry_run.h"
#include "clients/user/qsub/filter.h"
#include "clients/user/qsub/sge_compose.h"
#include "clients/user/qsub/sge_holds.h"
#include "clients/user/qsub/sge_resources.h"
#include "clients/user/qsub/sge_sync.h"
#include "clients/user/qsub/sge_words.h"
#include "clients/user/qsub/submission.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"

static bool only_verifies(const struct sge_job *job)
{
    return list_contains("p,v", sge_said(job, "-w") ?: "n");
}

/* The lines are Grid Engine's, and its one status for every failure. */
static int report(const GError *error)
{
    say("Unable to run job: %s.",
        error->code == PBSE_EXCQRESC ? "error: no suitable queues" : error->message);
    say_hint(error);
    say("Exiting.");
    return EXIT_FAILURE;
}

static int report_misuse(const GError *error)
{
    say_error(error);
    return EXIT_FAILURE;
}

static int rehearse(struct client *client, const struct sge_job *job,
                    const struct submit_args *request)
{
    g_auto(object_status) forecast = {0};
    g_autoptr(GError) error = NULL;

    if (call_server(client, MSG_DRY_RUN, request, &forecast, &error)) {
        if (only_verifies(job))
            puts("verification: found suitable queue(s)");
        else
            dry_run_report(&forecast);
        return EXIT_SUCCESS;
    }
    if (!only_verifies(job) || error->code != PBSE_EXCQRESC)
        return report(error);
    puts("verification: no suitable queues");
    say_hint(error);
    return EXIT_FAILURE;
}

static int show(const struct submit_args *request)
{
    ATTRS_FOREACH (each, &request->attributes) {
        g_autofree char *value = text_printable(each.value);

        printf("%s = %s\n", each.name, value);
    }
    if (*request->queue)
        printf("queue = %s\n", request->queue);
    return EXIT_SUCCESS;
}

static void announce(const struct sge_job *job, const char *number)
{
    const char *range = sge_said(job, "-t");
    g_autofree char *id = g_strjoin(".", number, range, NULL);

    if (sge_said(job, "-terse"))
        puts(id);
    else
        printf("Your job%s %s (\"%s\") has been submitted\n", range ? "-array" : "", id,
               attrs_get(&job->attributes, "Job_Name"));
    fflush(stdout);
}

static int follow(struct client *client, const struct sge_job *job, const char *id)
{
    g_autofree char *number = job_id_number(id);

    announce(job, number);
    if (text_equal(sge_said(job, "-now"), "y") && sge_insist(client, number) != EXIT_SUCCESS)
        return EXIT_FAILURE;
    return text_equal(sge_said(job, "-sync"), "y") ? sge_sync(client, number, sge_said(job, "-t"))
                                                   : EXIT_SUCCESS;
}

static int submit(struct sge_job *job, const GString *script, const struct site_config *site)
{
    g_auto(Servers) servers = {.patience_s = site->patience_s};
    g_auto(submit_result) result = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *queue = sge_resources_settle(job);
    g_auto(Attrs) environment = sge_gather_variables(job);
    struct client *client = servers_get(&servers, NULL, &error);

    if (!client || !sge_holds_resolve(client, job, &error))
        return report(error);

    struct submit_args request = {
        queue, job->attributes, environment, {(u_int)script->len, script->str}};

    if (sge_said(job, "-verify"))
        return show(&request);
    if (sge_said(job, "--dry-run") || only_verifies(job))
        return rehearse(client, job, &request);
    if (!call_server(client, MSG_SUBMIT, &request, &result, &error))
        return report(error);
    return follow(client, job, result.job_id);
}

/* The options that say how to read the script cannot be in it. */
struct reading {
    bool is_command;
    bool through_shell;
    const char *prefix;
};

static struct reading plan_reading(const GArray *defaults, const GArray *typed)
{
    g_autoptr(GArray) both = g_array_new(FALSE, FALSE, sizeof(struct sge_given));

    g_array_append_vals(both, defaults->data, defaults->len);
    g_array_append_vals(both, typed->data, typed->len);
    return (struct reading){sge_is_on(both, "-b"),
                            !sge_last(both, "-shell") || sge_is_on(both, "-shell"),
                            sge_last(both, "-C") ? sge_last(both, "-C")->values[0] : SGE_PREFIX};
}

static GString *read_script(const struct reading *reading, char *const *operands,
                            struct preview *preview, GError **error)
{
    if (!reading->is_command)
        return preview_take(preview, text_equal(*operands, "-") ? NULL : *operands, error);
    if (*operands && **operands)
        return sge_script_for_command(operands, reading->through_shell);
    fail(error, PBSE_IVALREQ, "command required for a binary job");
    return NULL;
}

static int answer_question(const GArray *typed)
{
    if (sge_last(typed, "--version"))
        printf("Version: %s\n", PBS_VERSION);
    else
        sge_print_help();
    return EXIT_SUCCESS;
}

static int run(char *const *words, struct preview *preview)
{
    g_autoptr(GArray) givens = sge_givens_new();
    g_autoptr(GArray) typed = sge_givens_new();
    g_autoptr(GError) error = NULL;
    g_auto(SiteConfig) site = {0};
    char *const *operands = sge_parse(words, NULL, typed, &error);

    if (operands && sge_wants_help(typed))
        return answer_question(typed);
    if (!operands || !site_config_read(&site, &error) || !sge_read_defaults(givens, &error))
        return report_misuse(error);

    struct reading reading = plan_reading(givens, typed);
    g_autoptr(GString) script = read_script(&reading, operands, preview, &error);
    g_auto(SgeJob) job = {attrs_copy(&site.defaults)};
    g_autofree char *command_line = g_strjoinv(" ", (char **)words);

    if (!script)
        return report_misuse(error);
    if (!filter_script(site.filter, words, script))
        return EXIT_FAILURE;
    if (!reading.is_command && !sge_read_directives(script, reading.prefix, givens, &error))
        return report_misuse(error);
    sge_append(givens, typed);
    if (!sge_apply(givens, &job, &error))
        return report(error);
    if (*command_line)
        attrs_setf(&job.attributes, "submit_args", "%.*s", LONGEST_SUBMIT_ARGS, command_line);
    sge_compose(&job, operands, reading.is_command);
    return submit(&job, script, &site);
}

int sge_qsub(char *const *words, struct preview *preview)
{
    return cli_finish(run(words, preview));
}
