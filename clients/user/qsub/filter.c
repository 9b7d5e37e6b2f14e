#include "clients/user/qsub/filter.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/process.h"
#include "lib/base/say.h"
#include "lib/wire/protocol.h"

#define OLD_FILTER "/usr/local/sbin/torque_submitfilter"
#define EXIT_REJECTED 255

static char *find_filter(void)
{
    g_autofree char *helpers = program_folder(PROGRAM_HELPER);
    g_autofree char *libexec = g_path_get_dirname(helpers);
    g_autofree char *usual = g_build_filename(libexec, "qsub_filter", NULL);

    return access(usual, F_OK) == 0      ? g_steal_pointer(&usual)
         : access(OLD_FILTER, F_OK) == 0 ? g_strdup(OLD_FILTER)
                                         : NULL;
}

/* Its input and output are files, so that it may read and write them in any order, or not at all.
 */
static bool run(const char *filter, char *const *arguments, const GString *script, int output,
                int *status, GError **error)
{
    g_auto(Fd) input = memfd_create("script", MFD_CLOEXEC);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    GPid pid;

    if (input < 0 || output < 0 || !write_all(input, script->str, script->len)
        || lseek(input, 0, SEEK_SET) < 0)
        return fail_errno(error, "cannot pass the script on");
    g_strv_builder_add(builder, filter);
    for (; *arguments; arguments++)
        g_strv_builder_add(builder, *arguments);

    g_auto(GStrv) argv = g_strv_builder_end(builder);

    /* Ignored, as some daemons that run qsub leave it, it would take the status away. */
    signal(SIGCHLD, SIG_DFL);
    if (!g_spawn_async_with_fds(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
                                input, output, -1, error))
        return false;
    if (waitpid(pid, status, 0) < 0)
        return fail_errno(error, "cannot learn how it ended");
    *status = process_shell_status(*status);
    return true;
}

static bool take_output(int output, GString *script, GError **error)
{
    g_autoptr(GBytes) bytes = lseek(output, 0, SEEK_SET) < 0 ? NULL : read_all(output, MAX_SCRIPT);

    if (!bytes)
        return fail_errno(error, "cannot read what it wrote");
    if (script->len && !g_bytes_get_size(bytes))
        say_warning("the submit filter wrote no script, so the job will do nothing");
    g_string_append_len(g_string_truncate(script, 0), g_bytes_get_data(bytes, NULL),
                        (gssize)g_bytes_get_size(bytes));
    return true;
}

/* The lines for a refusal are TORQUE's. */
bool filter_script(const char *configured, char *const *arguments, GString *script)
{
    g_autofree char *filter = configured ? g_strdup(configured) : find_filter();

    if (!filter)
        return true;

    g_auto(Fd) output = memfd_create("filtered", MFD_CLOEXEC);
    g_autoptr(GError) error = NULL;
    int status = 0;

    if (!run(filter, arguments, script, output, &status, &error)
        || (!status && !take_output(output, script, &error))) {
        say_problem("the site's submit filter %s failed: %s", filter, error->message);
        return false;
    }
    if (status == EXIT_REJECTED) {
        say_problem("Your job has been administratively rejected by the queueing system.");
        say_problem("There may be a more detailed explanation prior to this notice.");
    } else if (status) {
        fail(&error, PBSE_SYSTEM, "submit filter returned an error code, aborting job submission.");
        explain(&error, "%s ended with status %d", filter, status);
        say_error(error);
    }
    return !status;
}
