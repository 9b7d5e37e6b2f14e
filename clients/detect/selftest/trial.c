#include "clients/detect/selftest/trial.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "clients/detect/folder.h"
#include "clients/detect/selftest/child.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/signals.h"

/* What a script prints. */
#define SUCCESS "success"
#define SKIP_LINE "^skipped: *(.*)"

/* In a trial's folder. The job is named after the first. */
#define OUTPUT "selftest"
#define JOB_OUTPUT OUTPUT ".out"
#define JOB_ERRORS OUTPUT ".err"
#define TEST_LOG OUTPUT ".log"

/* A test program gives its job SCALE seconds for each CPU, and at least LEAST_S. */
#define DEFAULT_SCALE 3
#define LEAST_S 60
/* How much longer we wait, for it to give up by itself. */
#define MARGIN_S 30
#define STATUS_SKIPPED 2
#define LINES_SHOWN 12

static bool copy_file(const char *path, int folder, const char *name, GError **error)
{
    struct stat status;

    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
        return true;

    g_autoptr(GBytes) content = read_file_at(AT_FDCWD, path);

    return (content
            && write_file_at(folder, name, g_bytes_get_data(content, NULL),
                             g_bytes_get_size(content), status.st_mode & ACCESSPERMS))
        || fail_errno(error, "cannot copy %s", path);
}

static bool furnish(const char *folder, const struct check *check, GError **error)
{
    g_autofree char *source = g_path_get_dirname(check->script);
    g_auto(GStrv) names = folder_names(source, error);

    if (!names || !make_folder(folder, S_IRWXU, error))
        return false;

    g_auto(Fd) opened = open_folder_at(AT_FDCWD, folder);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(source, *name, NULL);

        if (!copy_file(path, opened, *name, error))
            return false;
    }
    return true;
}

static GStrv test_environment(const struct setting *setting)
{
    g_autofree char *commands = program_folder(PROGRAM_COMMAND);
    /* The verdict is ours to print. */
    GStrv environment = g_environ_setenv(g_get_environ(), "OSCAR_TESTPRINT", "true", TRUE);

    environment = g_environ_setenv(environment, "PBS_TEST_BINDIR", commands, TRUE);
    if (setting->queue)
        environment = g_environ_setenv(environment, "PBS_TEST_QUEUE", setting->queue, TRUE);
    return environment;
}

static gint64 limit_of(const struct setting *setting)
{
    return setting->timeout_s ?: MAX(LEAST_S, setting->node_count * DEFAULT_SCALE) + MARGIN_S;
}

static bool run_test(const struct setting *setting, const struct check *check, const char *label,
                     const char *folder, struct ending *ending, GError **error)
{
    gint64 scale = MAX(DEFAULT_SCALE, setting->timeout_s / setting->node_count + 1);
    g_autofree char *name = g_path_get_basename(check->script);
    g_autofree char *nodes = g_strdup_printf("%" PRId64, setting->node_count);
    g_autofree char *script = g_build_filename(folder, name, NULL);
    g_autofree char *output = g_build_filename(folder, OUTPUT, NULL);
    g_autofree char *scale_text = g_strdup_printf("%" PRId64, scale);
    const char *command[] = {setting->test, nodes,      "1",   script, SUCCESS,
                             output,        scale_text, label, NULL};
    g_auto(GStrv) environment = test_environment(setting);
    g_autofree char *log_path = g_build_filename(folder, TEST_LOG, NULL);
    g_auto(Fd) log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);

    if (log < 0)
        return fail_errno(error, "cannot write %s", log_path);
    return child_run((char **)command, environment, folder, log, limit_of(setting), ending, error);
}

/* Adds the last lines of a file, if it has any. */
static void quote(GString *reason, int folder, const char *name, const char *prefix)
{
    g_autofree char *text = read_text_at(folder, name);
    g_auto(GStrv) lines = g_strsplit(text ? g_strchomp(text) : "", "\n", -1);
    guint count = g_strv_length(lines);
    guint first = count > LINES_SHOWN ? count - LINES_SHOWN : 0;

    if (first)
        g_string_append_printf(reason, "%s... (--keep leaves all of it in %s)\n", prefix, name);
    for (guint i = first; i < count; i++)
        g_string_append_printf(reason, "%s%s\n", prefix, lines[i]);
}

static bool script_skipped(int folder, GString *reason)
{
    g_autoptr(GRegex) line = g_regex_new(SKIP_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *output = read_text_at(folder, JOB_OUTPUT);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(line, output ?: "", 0, &match))
        return false;

    g_autofree char *why = g_match_info_fetch(match, 1);

    g_string_append_printf(reason, "%s\n", why);
    return true;
}

static enum verdict judge(const struct setting *setting, const struct ending *ending, int folder,
                          GString *reason)
{
    bool cut_short = interruption() || ending->timed_out;

    if (!cut_short && ending->status == EXIT_SUCCESS)
        return PASSED;
    if (!cut_short && script_skipped(folder, reason))
        return SKIPPED;
    if (interruption()) {
        g_autofree char *name = signal_name(interruption());

        g_string_append_printf(reason, "Interrupted by SIG%s.\n", name);
    } else if (ending->timed_out) {
        g_string_append_printf(reason, "No result within %" PRId64 " s.\n", limit_of(setting));
    }
    quote(reason, folder, TEST_LOG, "");
    if (!reason->len)
        g_string_printf(reason, "%s exited with status %d.\n", setting->test, ending->status);
    quote(reason, folder, JOB_OUTPUT, "stdout: ");
    quote(reason, folder, JOB_ERRORS, "stderr: ");
    return !cut_short && ending->status == STATUS_SKIPPED ? SKIPPED : FAILED;
}

enum verdict trial_run(const struct setting *setting, const struct check *check, const char *label,
                       GString *reason)
{
    g_autofree char *folder = g_build_filename(setting->work, check->pkg, NULL);
    g_autoptr(GError) error = NULL;
    struct ending ending;

    if (!furnish(folder, check, &error)
        || !run_test(setting, check, label, folder, &ending, &error)) {
        g_string_append_printf(reason, "%s\n", error->message);
        return FAILED;
    }

    g_auto(Fd) opened = open_folder_at(AT_FDCWD, folder);

    return judge(setting, &ending, opened, reason);
}
