#include <poll.h>

#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/client/session.h"
#include "lib/wire/details.h"

#define PATIENCE_S 60
#define DELAY_PATIENCE_S 3
#define PAUSE_US 5000

static const struct program program = {
    "qterm",
    "[-t quick|immediate|delay] [SERVER]...",
    "Stop the server. For operators and managers. A quick stop leaves jobs running.\n"
    "The others requeue those that are rerunnable; immediate kills the rest, and delay awaits "
    "them.",
    (const struct flag[]){
        {'t', "MANNER", "quick (the default), immediate or delay"},
        {0},
    },
};

/* Where the server's lock is, if it runs on this host. */
static char *lock_path(const struct address *address)
{
    g_autofree char *home =
        address_is_socket(address) ? g_path_get_dirname(address->text) : g_strdup(site_home());

    return address_is_socket(address) || g_str_has_prefix(address->text, "127.0.0.1:")
             ? g_build_filename(home, SERVER_LOCK, NULL)
             : NULL;
}

/* A connection that was open before tells this server's end from the start of the next. Its lock
 * goes a moment later, and only then can another start. */
static bool await_end(const struct session *witness, const char *lock, pid_t pid, int patience_s)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)patience_s * G_USEC_PER_SEC;

    while (poll(&(struct pollfd){witness->socket, POLLRDHUP}, 1, 0) <= 0
           || (pid && daemon_lock_holder(lock) == pid)) {
        if (g_get_monotonic_time() > deadline)
            return false;
        g_usleep(PAUSE_US);
    }
    return true;
}

static bool stop(struct client *client, const struct attrs *options, GError **error)
{
    if (!client)
        return false;
    /* A server that somebody starts later is not the one that was meant. */
    client_expect_no_restart(client);
    if (!client_server_name(client, error))
        return false;

    g_autoptr(Session) witness = session_open(client_address(client), PEER_CLIENT, error);
    g_autofree char *lock = lock_path(client_address(client));
    pid_t pid = lock ? daemon_lock_holder(lock) : 0;
    bool is_delayed = text_equal(attrs_get(options, OPTION_MANNER), "delay");

    if (!witness || !call_server(client, MSG_SHUTDOWN, options, NULL, error))
        return false;
    if (await_end(witness, lock, pid, is_delayed ? DELAY_PATIENCE_S : PATIENCE_S))
        return true;
    if (is_delayed)
        say_warning("%s starts no more jobs, and stops when those that run have ended",
                    witness->server);
    return is_delayed
        || fail(error, PBSE_SYSTEM, "%s has agreed to stop, but is still there after %d s",
                witness->server, PATIENCE_S);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_autofree char *manner = g_ascii_strdown(arguments_value(&arguments, 't') ?: "quick", -1);
    g_auto(Attrs) options = {0};
    int status = EXIT_SUCCESS;

    if (!list_contains("quick,immediate,delay", manner))
        cli_misuse(&program, "illegal -t value '%s'", manner);
    attrs_set(&options, OPTION_MANNER, manner);
    for (guint i = 0; i < MAX(arguments.operand_count, 1); i++) {
        const char *name = arguments.operands[i] ?: "";
        g_auto(Servers) servers = {0};
        g_autoptr(GError) error = NULL;

        if (stop(servers_get(&servers, name + (*name == '@'), &error), &options, &error))
            continue;
        say_error(error);
        status = exit_status_for(error);
    }
    return status;
}
