/* pbs_web. It has nothing to save, and its threads may be waiting for a server that hangs, so it
 * ends without them, and what they use is never freed. */
#include <signal.h>
#include <stdio.h>

#include "clients/web/listener.h"
#include "clients/web/routes.h"
#include "lib/base/cli.h"
#include "lib/base/daemon.h"
#include "lib/base/events.h"
#include "lib/base/hostname.h"
#include "lib/base/say.h"

#define USUAL_PLACE "127.0.0.1:15080"

enum {
    FLAG_LISTEN = FLAG_LONG_ONLY,
    FLAG_HOST
};

static const struct program program = {
    "pbs_web",
    "[--listen ADDRESS:PORT] [--host NAME]... [-s SERVER]",
    "Serve a live, read-only page of the cluster, the same as JSON, and Prometheus metrics.",
    (const struct flag[]){
        {'s', "SERVER", "the server to follow"},
        {FLAG_HOST, "NAME", "also answer requests for this host name", "host"},
        {FLAG_LISTEN, "ADDRESS:PORT", "where to listen (default: " USUAL_PLACE ")", "listen"},
        {0},
    },
};

struct web {
    struct arguments arguments;
    struct event_base *loop;
    struct event *stop_signals[2];
    struct client *client;
    struct listener listener;
    struct site site;
};

static GPtrArray *read_host_names(const struct arguments *arguments)
{
    GPtrArray *names = g_ptr_array_new();

    g_ptr_array_add(names, "localhost");
    for (guint i = 0; i < arguments->flags->len; i++) {
        const struct given_flag *flag = arguments_flag(arguments, i);

        if (flag->key != FLAG_HOST)
            continue;
        if (!hostname_is_valid(flag->value))
            cli_misuse(&program, "--host takes a host's name, without a port, not '%s'",
                       flag->value);
        g_ptr_array_add(names, flag->value);
    }
    return names;
}

static void on_stop_signal(evutil_socket_t signal, short what, void *loop)
{
    event_base_loopbreak(loop);
}

static bool start(struct web *web, GError **error)
{
    const char *server = arguments_value(&web->arguments, 's');
    const char *where = arguments_value(&web->arguments, FLAG_LISTEN) ?: USUAL_PLACE;
    struct site *site = &web->site;

    site->host_names = read_host_names(&web->arguments);
    web->loop = event_base_new();
    if (!(web->client = client_new(server, error))
        || !listener_open(&web->listener, web->loop, where, error))
        return false;
    g_ptr_array_add(site->host_names, web->listener.host);
    site->feed = feed_start(web->client);
    site->events = events_new(web->loop, site->feed);
    site->desk = desk_new(web->loop, site->feed, server, error);
    evhttp_set_gencb(web->listener.http, routes_serve, site);
    web->stop_signals[0] = signal_watch(web->loop, SIGTERM, on_stop_signal, web->loop);
    web->stop_signals[1] = signal_watch(web->loop, SIGINT, on_stop_signal, web->loop);
    return site->desk != NULL;
}

int main(int argc, char **argv)
{
    static struct web web;
    g_autoptr(GError) error = NULL;

    web.arguments = cli_start(&program, argv);
    if (web.arguments.operand_count)
        cli_misuse(&program, "unexpected argument '%s'", web.arguments.operands[0]);
    signal(SIGPIPE, SIG_IGN);
    daemon_raise_file_limit();
    json_object_seed(0);
    if (!start(&web, &error)) {
        say_error(error);
        return EXIT_FAILURE;
    }
    if (!web.listener.is_loopback)
        say_warning("there is no login: all who can reach %s see what %s may see", web.listener.url,
                    g_get_user_name());
    puts(web.listener.url);
    fflush(stdout);
    event_base_dispatch(web.loop);
    return EXIT_SUCCESS;
}
