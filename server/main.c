#include <errno.h>
#include <signal.h>
#include <sodium.h>
#include <unistd.h>

#include "lib/base/cli.h"
#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/log.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/wire/tcp.h"
#include "server/driver.h"
#include "server/net/listen.h"
#include "server/recovery/tenure.h"
#include "server/startup.h"

#define STANDBY_PAUSE_US 50000

enum {
    FLAG_NO_TCP = FLAG_LONG_ONLY,
    FLAG_HA,
    FLAG_NOTIFY
};

static const struct program program = {
    "pbs_server",
    "[-D | --notify] [-d HOME] [-p [ADDRESS:]PORT | --no-tcp] [--ha | -t create [-f] [-H NAME]]",
    "Keep the jobs, queues and nodes of a cluster, and schedule the jobs.",
    (const struct flag[]){
        {'D', NULL, "stay in the foreground, and log to standard error"},
        {'d', "HOME", "the PBS home (default: $PBS_HOME, else " DEFAULT_PBS_HOME ")"},
        {'f', NULL, "with -t create, replace a store without asking"},
        {'H', "NAME", "with -t create, the server's name in job ids (default: this host's)"},
        {FLAG_HA, NULL, "if another server has the store, stand by to take over from it", "ha"},
        {FLAG_NOTIFY, NULL, "stay in the foreground, and tell systemd when it is ready", "notify"},
        {'p', "[ADDRESS:]PORT", "where to listen for other hosts (default: 15001)"},
        {FLAG_NO_TCP, NULL, "serve this host alone, on the socket in the PBS home", "no-tcp"},
        {'t', "TYPE", "create makes a new store; hot and warm use the one that exists"},
        {0},
    },
};

struct options {
    char *home;
    const char *tcp; /* NULL for none */
    const char *name;
    bool create;
    bool force;
    enum daemon_manner manner;
    bool stands_by;
};

static struct options read_options(const struct arguments *arguments)
{
    const char *type = arguments_value(arguments, 't') ?: "warm";

    if (arguments->operand_count)
        cli_misuse(&program, "unexpected argument '%s'", arguments->operands[0]);
    if (!list_contains("create,hot,warm", type))
        cli_misuse(&program, "-t takes create, hot or warm, not '%s'", type);
    if (arguments_have(arguments, 'f') && !text_equal(type, "create"))
        say_warning("-f has no effect without -t create");
    if (arguments_have(arguments, 'p') && arguments_have(arguments, FLAG_NO_TCP))
        cli_misuse(&program, "-p and --no-tcp conflict");
    if (arguments_have(arguments, FLAG_HA) && text_equal(type, "create"))
        cli_misuse(&program, "--ha and -t create conflict");
    return (struct options){
        .home = g_canonicalize_filename(arguments_value(arguments, 'd') ?: site_home(), NULL),
        .tcp = arguments_have(arguments, FLAG_NO_TCP) ? NULL : arguments_value(arguments, 'p') ?: G_STRINGIFY(SERVER_PORT),
        .name = arguments_value(arguments, 'H'),
        .create = text_equal(type, "create"),
        .force = arguments_have(arguments, 'f'),
        .manner = daemon_manner_of(&program, arguments, FLAG_NOTIFY),
        .stands_by = arguments_have(arguments, FLAG_HA),
    };
}

/* After a failed commit, memory holds changes that the store does not. A new image of the program
 * starts from the store alone; clients and moms then send again what was not acknowledged. */
static void restart(const struct options *options, const GError *cause)
{
    g_autofree char *self = program_path(PROGRAM_DAEMON, program.name);
    g_autofree char *where = options->tcp ? g_strconcat("-p", options->tcp, NULL) : NULL;
    const char *argv[] = {program.name,
                          "-D",
                          "-d",
                          options->home,
                          where ?: "--no-tcp",
                          options->stands_by ? "--ha" : NULL,
                          NULL};

    /* The loop would have taken these, and it has ended. */
    signal(SIGTERM, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    log_failure(cause, "restarting from the store");
    g_usleep(G_USEC_PER_SEC);
    execv(self, (char **)argv);
    log_line("cannot run %s: %s", self, g_strerror(errno));
    _exit(EXIT_FAILURE);
}

/* Fails only before it has said anything to anybody. */
static bool serve(const struct options *options, struct daemon *daemon, const char *old_store,
                  GError **error)
{
    g_autofree char *folder = g_build_filename(options->home, SERVER_STORE, NULL);
    g_autoptr(Store) store = store_open(folder, error);
    g_autoptr(Server) server = store ? startup_load(store, options->home, error) : NULL;
    g_autoptr(Driver) driver = server ? driver_new(server, store, options->home) : NULL;
    g_autoptr(GError) failure = NULL;

    if (!driver || (options->tcp && !listen_on_tcp(driver->peers, options->tcp, error))
        || !listen_in_home(driver->peers, options->home, error))
        return false;
    if (options->name && !text_equal(options->name, server->config.server_name))
        say_warning(
            "-H has no effect: the store's server is named %s, and its job ids depend on that",
            server->config.server_name);
    if (old_store)
        say_warning("the old store is kept as %s", old_store);
    daemon_raise_file_limit();
    daemon_ready(daemon);
    log_line("version " PACKAGE_VERSION " is serving %s as %s, with %d jobs", options->home,
             server->config.server_name, g_tree_nnodes(server->jobs.in_order));
    if (!driver_run(driver, &failure))
        restart(options, failure);
    log_line("stopped");
    return true;
}

static bool create_and_serve(const struct options *options, struct daemon *daemon, GError **error)
{
    g_autofree char *old_store = NULL;

    if (!startup_create_store(options->home, options->name ?: g_get_host_name(), &old_store, error))
        return false;
    if (tenure_extend(options->home, error) && serve(options, daemon, old_store, error))
        return true;
    startup_undo_create(options->home, old_store);
    return false;
}

/* A standby lets its starter go, so any later failure is in the log alone. */
static bool take_office(const struct options *options, struct daemon *daemon, GError **error)
{
    for (bool waited = false;; waited = true, g_usleep(STANDBY_PAUSE_US)) {
        g_autoptr(GError) cause = NULL;

        if (tenure_take(options->home, &cause)) {
            if (waited)
                log_line("process %d is taking over", getpid());
            return true;
        }
        if (!options->stands_by || cause->code != TENURE_TAKEN) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        if (!waited) {
            daemon_ready(daemon);
            log_line("process %d is standing by: %s", getpid(), cause->message);
        }
    }
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    struct options options = read_options(&arguments);
    g_autofree char *home = options.home;
    g_autoptr(GError) error = NULL;
    struct daemon daemon;

    if (!arguments_have(&arguments, 'd'))
        startup_point_to_other_server(home);

    bool served = (sodium_init() >= 0 || fail(&error, PBSE_SYSTEM, "libsodium cannot start"))
               && (!options.create || startup_may_create(home, options.force, &error))
               && daemon_start(&daemon, home, SERVER_LOG, options.manner, &error)
               && take_office(&options, &daemon, &error)
               && (options.create ? create_and_serve(&options, &daemon, &error)
                                  : serve(&options, &daemon, NULL, &error));

    if (!served)
        say_error(error);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
