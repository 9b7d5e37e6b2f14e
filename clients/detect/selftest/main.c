#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "clients/common/servers.h"
#include "clients/detect/detect.h"
#include "clients/detect/folder.h"
#include "clients/detect/selftest/child.h"
#include "clients/detect/selftest/trial.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

#define MOST 1000000 /* nodes, or seconds */

enum {
    FLAG_COMPONENTS = FLAG_LONG_ONLY,
    FLAG_KEEP,
    FLAG_NODES,
    FLAG_QUEUE,
    FLAG_SCRIPTS,
    FLAG_TIMEOUT,
    FLAG_WORKDIR
};

static const struct program program = {
    "pbs_selftest",
    "[OPTION]... [PKG]...",
    "Check that every node runs a task, and that each parallel library runs a job on them all.",
    (const struct flag[]){
        {FLAG_COMPONENTS, "FOLDER", COMPONENTS_HELP, "components"},
        {FLAG_KEEP, NULL, "keep the jobs' files", "keep"},
        {FLAG_NODES, "COUNT", "use so many nodes, instead of all", "nodes"},
        {FLAG_QUEUE, "QUEUE", "submit to this queue", "queue"},
        {FLAG_SCRIPTS, "FOLDER",
         "the folder of job scripts, instead of $PBS_SELFTEST_DIR or the installed one", "scripts"},
        {FLAG_TIMEOUT, "SECONDS", "how long each check may take", "timeout"},
        {FLAG_WORKDIR, "FOLDER", "a folder that all nodes see, instead of the home", "workdir"},
        {0},
    },
};

static bool check_test_program(const struct component *component, GError **error)
{
    const char *test = component->values[KEY_TEST];

    return access(test, X_OK) == 0
        || fail_errno(error, "cannot run %s, the test of %s", test, component->path);
}

static bool count_nodes(gint64 *count, GError **error)
{
    g_autoptr(Client) client = client_new(NULL, error);
    g_autoptr(GPtrArray) nodes =
        client ? list_names(client, (struct status_args){OBJECT_NODE}, error) : NULL;

    if (!nodes) {
        g_prefix_error(error, "cannot count the nodes: ");
        return false;
    }
    *count = nodes->len;
    if (*count)
        return true;
    fail(error, PBSE_IVALREQ, "the cluster has no nodes");
    return explain(error, "Start pbs_mom on each, and it registers by itself");
}

static bool make_work_folder(const char *parent, char **work, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(parent ?: g_get_home_dir(), NULL);

    *work = g_build_filename(absolute, "pbs_selftest.XXXXXX", NULL);
    if (g_mkdtemp(*work))
        return true;
    fail_errno(error, "cannot make a folder in %s", absolute);
    g_clear_pointer(work, g_free);
    return explain(error, "Give --workdir a folder that you can write to and that all nodes see");
}

static void leave_work_folder(const char *work, bool keep)
{
    if (keep)
        printf("The jobs' files are in %s\n", work);
    else if (!remove_tree_at(AT_FDCWD, work))
        say_warning("cannot remove %s: %s", work, g_strerror(errno));
}

static void report(const char *label, enum verdict verdict, GString *reason)
{
    static const char *const words[] = {
        [PASSED] = "PASSED", [FAILED] = "FAILED", [SKIPPED] = "SKIPPED"};
    g_auto(GStrv) lines = g_strsplit(g_strchomp(reason->str), "\n", -1);

    printf("%s  %s\n", label, words[verdict]);
    fflush(stdout);
    for (char **line = lines; *line; line++)
        say("    %s", g_strdelimit(*line, "\t", ' '));
}

/* Whether none failed. */
static bool run_checks(const struct component *component, const struct setting *setting,
                       const GPtrArray *checks)
{
    const char *obstacle =
        component_is_none(component) ? "No resource manager is installed." : NULL;
    bool sound = true;

    for (guint i = 0; i < checks->len && !interruption(); i++) {
        const struct check *check = checks->pdata[i];
        g_autofree char *label =
            g_strdup_printf("%s [via %s]", check->label, component->values[KEY_NAME]);
        g_autoptr(GString) reason = g_string_new(obstacle);
        enum verdict verdict = SKIPPED;

        if (!obstacle && check->script)
            verdict = trial_run(setting, check, label, reason);
        else if (!obstacle)
            g_string_printf(reason, "There is no rm_script.%s or %s.%s.", check->pkg,
                            component->values[KEY_JOBSCRIPT], check->pkg);
        report(label, verdict, reason);
        sound = sound && verdict != FAILED;
        if (verdict == FAILED && text_equal(check->pkg, NODES_PKG))
            obstacle = "The nodes must pass first.";
    }
    return sound;
}

static bool prepare(const struct component *component, const char *workdir, struct setting *setting,
                    GError **error)
{
    setting->test = component->values[KEY_TEST];
    return component_is_none(component)
        || (check_test_program(component, error)
            && (setting->node_count || count_nodes(&setting->node_count, error))
            && make_work_folder(workdir, &setting->work, error));
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    struct setting setting = {
        .queue = arguments_value(&arguments, FLAG_QUEUE),
        .node_count = cli_number(&program, &arguments, FLAG_NODES, 1, MOST, 0),
        .timeout_s = cli_number(&program, &arguments, FLAG_TIMEOUT, 1, MOST, 0),
    };
    g_autoptr(GError) error = NULL;
    g_autofree char *scripts =
        folder_choose(arguments_value(&arguments, FLAG_SCRIPTS), "PBS_SELFTEST_DIR", "selftest");
    g_autoptr(Component) component =
        detect_component(arguments_value(&arguments, FLAG_COMPONENTS), &error);
    g_autoptr(GPtrArray) checks = component ? checks_find(scripts, component->values[KEY_JOBSCRIPT],
                                                          arguments.operands, &error)
                                            : NULL;

    if (!checks
        || !prepare(component, arguments_value(&arguments, FLAG_WORKDIR), &setting, &error)) {
        say_error(error);
        return EXIT_FAILURE;
    }
    interruptions_defer();

    bool sound = run_checks(component, &setting, checks);

    if (setting.work)
        leave_work_folder(setting.work, arguments_have(&arguments, FLAG_KEEP));
    g_free(setting.work);
    fflush(stdout);
    interruptions_obey();
    return cli_finish(sound ? EXIT_SUCCESS : EXIT_FAILURE);
}
