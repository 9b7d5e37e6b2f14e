#include <signal.h>
#include <unistd.h>

#include "lib/base/cgroups.h"
#include "lib/base/cli.h"
#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/hostname.h"
#include "lib/base/log.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "mom/confine/choose.h"
#include "mom/spool/condition.h"
#include "mom/spool/site_script.h"
#include "mom/uplink.h"

#define FIRST_LINK_PATIENCE_MS 5000

enum {
    FLAG_CGROUP_ROOT = FLAG_LONG_ONLY,
    FLAG_NOTIFY
};

static const struct program program = {
    "pbs_mom",
    "[-D | --notify] [-d HOME] [-c FILE] [-H NAME] [--cgroup-root FOLDER]",
    "Offer this host to the server as a node, and run the jobs that are sent to it.",
    (const struct flag[]){
        {'c', "FILE", "the configuration file (default: " MOM_CONFIG " in the PBS home)"},
        {FLAG_CGROUP_ROOT, "FOLDER", "the default of $cgroup_root", "cgroup-root"},
        {'D', NULL, "stay in the foreground, and log to standard error"},
        {'d', "HOME", "the PBS home (default: $PBS_HOME, else " DEFAULT_PBS_HOME ")"},
        {'H', "NAME", "the node's name (default: this host's)"},
        {FLAG_NOTIFY, NULL, "stay in the foreground, and tell systemd when it is ready", "notify"},
        {'p', NULL, "take up the jobs that are running, as it always does"},
        {0},
    },
};

struct mom {
    const char *home;
    const char *node;
    struct mom_config *config;
    struct address *server;
    struct hardware *hardware;
    struct daemon daemon;
};

static bool read_config(const struct mom *mom, const char *given, GError **error)
{
    g_autofree char *usual = g_build_filename(mom->home, MOM_CONFIG, NULL);
    g_autofree char *environment = g_build_filename(mom->home, MOM_ENVIRONMENT, NULL);

    return ((!given && access(usual, F_OK) < 0)
            || mom_config_read(given ?: usual, mom->config, error))
        && (access(environment, F_OK) < 0
            || mom_config_read_environment(environment, mom->config, error));
}

/* It comes before the fork into the background, while the mom may have its cgroup to itself. */
static bool choose_confinement(const struct mom *mom, const char *default_root, GError **error)
{
    struct attrs *settings = &mom->config->settings;

    if (default_root && !attrs_get(settings, SETTING_CGROUP_ROOT)
        && list_contains("auto,cgroup-v2", attrs_get(settings, SETTING_CONFINEMENT) ?: "auto")) {
        attrs_take(settings, SETTING_CGROUP_ROOT, g_canonicalize_filename(default_root, NULL));
        attrs_set(settings, SETTING_CONFINEMENT, "cgroup-v2");
    }

    const char *root = attrs_get(settings, SETTING_CGROUP_ROOT);
    const char *usual = root ? "cgroup-v2" : "auto";
    g_autofree char *wanted = g_strdup(attrs_get(settings, SETTING_CONFINEMENT) ?: usual);
    g_autofree char *delegated = g_strdup(root);

    if (root && !text_equal(wanted, "cgroup-v2"))
        return fail(error, PBSE_IVALREQ, "$cgroup_root is for cgroup-v2, and $confinement is %s",
                    wanted);
    if (!root && list_contains("auto,cgroup-v2", wanted))
        delegated = cgroup_step_aside();
    return confinement_choose(wanted, delegated, mom->home, settings, error);
}

static void warn_of_hooks(const struct attrs *settings, Warnings *warnings)
{
    for (const struct hook *hook = known_hooks; hook->name; hook++) {
        g_autofree char *path = hook->attribute ? NULL : site_hook_path(settings, hook);
        g_autoptr(GError) error = NULL;

        if (path && !site_script_is_safe(path, &error))
            warnings_add(warnings, "%s, so it counts as failing", error->message);
    }
}

static bool find_server(const struct mom *mom, GError **error)
{
    if (address_find(mom->config->server, mom->home, mom->server, error))
        return true;
    return (*error)->code == PBSE_NOSERVER
        && explain(error, "Put the server's host name in %s/server_name", mom->home);
}

static void prepare_for_keepers(const struct mom *mom, struct keepers *keepers)
{
    keepers->hardware = mom->hardware;
    keepers->settings = attrs_copy(&mom->config->settings);
    attrs_take(&keepers->settings, SETTING_HOOKS, g_build_filename(mom->home, MOM_PRIVATE, NULL));
    attrs_take(&keepers->settings, SETTING_HOST_TMPDIR,
               g_canonicalize_filename(g_get_tmp_dir(), "/"));
    attrs_set(&keepers->settings, SETTING_NODE, mom->node);
    attrs_take(&keepers->settings, SETTING_UNDELIVERED,
               g_build_filename(mom->home, MOM_UNDELIVERED, NULL));
    attrs_set(&keepers->site_environment, "PBS_DEFAULT", mom->server->text);
    attrs_set(&keepers->site_environment, "PBS_MUNGE_SOCKET", g_getenv("PBS_MUNGE_SOCKET"));
    if (mom->server->has_uid || geteuid() != 0)
        attrs_set_number(&keepers->site_environment, "PBS_SERVER_USER",
                         mom->server->has_uid ? mom->server->uid : geteuid());
}

static bool claim_spool(const struct mom *mom, GError **error)
{
    struct attrs *settings = &mom->config->settings;

    attrs_take(settings, SETTING_SPOOL, g_build_filename(mom->home, MOM_SPOOL, NULL));
    return spool_claim(attrs_get(settings, SETTING_SPOOL), mom->node, error);
}

static void on_stop_signal(evutil_socket_t signal, short what, void *loop)
{
    event_base_loopbreak(loop);
}

static void on_link_overdue(evutil_socket_t unused, short what, void *daemon)
{
    daemon_afterword(daemon, "no link to the server yet, and still trying. Check that no firewall "
                             "blocks its port, and see " MOM_LOG);
}

static bool serve(struct mom *mom, GError **error)
{
    g_autoptr(EventLoop) loop = event_base_new();
    G_GNUC_UNUSED g_autoptr(Event) terminate = signal_watch(loop, SIGTERM, on_stop_signal, loop);
    G_GNUC_UNUSED g_autoptr(Event) interrupt = signal_watch(loop, SIGINT, on_stop_signal, loop);
    g_autoptr(Keepers) keepers = keepers_open(loop, mom->home, mom->node, error);

    if (!keepers)
        return false;
    /* Keepers are watched through their sockets, which also works for those of an earlier mom. */
    signal(SIGCHLD, SIG_IGN);
    prepare_for_keepers(mom, keepers);
    confinement_sweep(&keepers->settings, keepers->runs.by_name);
    attrs_set(&mom->hardware->fixed, SETTING_CONFINEMENT,
              attrs_get(&keepers->settings, SETTING_CONFINEMENT));

    g_autoptr(Uplink) uplink =
        uplink_new(keepers, mom->server, &mom->config->settings, &mom->daemon);
    g_autoptr(Event) overdue = evtimer_new(loop, on_link_overdue, &mom->daemon);

    /* Somebody at a terminal waits to hear whether the node has joined. A script does not. */
    mom->daemon.has_afterword = isatty(STDERR_FILENO);
    timer_start(overdue, FIRST_LINK_PATIENCE_MS);
    warn_of_hooks(&keepers->settings, mom->config->warnings);

    bool has_log = mom->daemon.log >= 0;

    daemon_ready(&mom->daemon);
    if (has_log)
        warnings_log(mom->config->warnings);
    runs_adopt(&keepers->runs);
    log_line("version " PACKAGE_VERSION " is node %s, confines by %s, and has %u runs in its spool",
             mom->node, attrs_get(&keepers->settings, SETTING_CONFINEMENT),
             g_hash_table_size(keepers->runs.by_name));
    event_base_dispatch(loop);
    log_line("stopped; running jobs go on");
    if (uplink_is_dialling(uplink))
        _exit(EXIT_SUCCESS);
    return true;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_autofree char *home =
        g_canonicalize_filename(arguments_value(&arguments, 'd') ?: site_home(), NULL);
    g_autoptr(Warnings) warnings = warnings_new();
    g_auto(MomConfig) config = {warnings};
    g_auto(Address) server = {0};
    g_auto(Hardware) hardware = {0};
    g_autoptr(GError) error = NULL;
    struct mom mom = {home, arguments_value(&arguments, 'H') ?: g_get_host_name(), &config, &server,
                      &hardware};

    if (arguments.operand_count)
        cli_misuse(&program, "unexpected argument '%s'", arguments.operands[0]);
    if (!hostname_is_valid(mom.node))
        cli_misuse(&program, "'%s' cannot be a node's name", mom.node);

    enum daemon_manner manner = daemon_manner_of(&program, &arguments, FLAG_NOTIFY);
    bool served = read_config(&mom, arguments_value(&arguments, 'c'), &error)
               && find_server(&mom, &error)
               && choose_confinement(&mom, arguments_value(&arguments, FLAG_CGROUP_ROOT), &error)
               && daemon_start(&mom.daemon, home, MOM_LOG, manner, &error)
               && daemon_lock(home, MOM_LOCK, &error) >= 0 && claim_spool(&mom, &error)
               && hardware_survey(&config, &hardware, &error) && serve(&mom, &error);

    if (!served)
        say_error(error);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
