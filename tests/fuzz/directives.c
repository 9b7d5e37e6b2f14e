/* A job's script, as qsub reads it in each dialect, up to the request that it would send. */
#include "clients/user/qsub/directives.h"

#include <pwd.h>

#include "clients/common/job_flags.h"
#include "clients/common/variables.h"
#include "clients/user/qsub/flags.h"
#include "clients/user/qsub/script.h"
#include "clients/user/qsub/sge_choice.h"
#include "clients/user/qsub/sge_compose.h"
#include "clients/user/qsub/sge_resources.h"
#include "clients/user/qsub/sge_words.h"
#include "clients/user/qsub/submission.h"
#include "tests/fuzz/target.h"

/* The C library's would open a socket to nscd, and give each caller another user. */
int getpwuid_r(uid_t uid, struct passwd *resultbuf, char *buffer, size_t buflen,
               struct passwd **result)
{
    *resultbuf = (struct passwd){"ann", "", uid, 0, "", (char *)scratch_folder(), "/bin/sh"};
    *result = resultbuf;
    return 0;
}

static void read_as_pbs(const GString *script, const char *dialect)
{
    g_auto(Submission) submission = {&(struct site_config){.trusts_folders = true}};
    GError *error = NULL;

    g_setenv("PBS_DIALECT", dialect, TRUE);
    if (!judged(directives_scan(&qsub_program, script, "#PBS", submission_take_directive,
                                &submission, &error)
                    && submission_settle(&submission, &error),
                &error))
        return;

    g_auto(Attrs) environment = variables_gather(
        &submission.variables, attrs_get(&submission.options, "V"), scratch_folder(), NULL);

    g_assert_nonnull(attrs_get(&environment, "PBS_O_WORKDIR"));
    if (!attrs_get(&submission.attributes, "Job_Name"))
        attrs_set(&submission.attributes, "Job_Name", "script");
    job_flags_resolve_paths(&submission.attributes, scratch_folder());
}

static void read_as_sge(const GString *script)
{
    g_autoptr(GArray) givens = sge_givens_new();
    g_auto(SgeJob) job = {0};
    GError *error = NULL;

    g_setenv("PBS_DIALECT", "sge", TRUE);
    if (!judged(sge_read_directives(script, SGE_PREFIX, givens, &error)
                    && sge_apply(givens, &job, &error),
                &error))
        return;
    sge_compose(&job, (char *[]){"script", NULL}, false);

    g_autofree char *queue = sge_resources_settle(&job);
    g_auto(Attrs) environment = sge_gather_variables(&job);

    g_assert_true(queue && attrs_get(&job.attributes, "Job_Name"));
}

void fuzz(const char *input, size_t size)
{
    GError *error = NULL;
    g_autoptr(GString) script = script_read(scratch_file("script", input, size), &error);

    if (!judged(script != NULL, &error))
        return;
    if (sge_is_in(script)) {
        read_as_sge(script);
    } else {
        read_as_pbs(script, "torque");
        read_as_pbs(script, "pro");
    }
}
