#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "clients/common/attachment.h"
#include "clients/common/job_command.h"
#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/wire/details.h"

#define SILENCE_PATIENCE_MS 5000

static const struct program program = {
    "qpeek",
    "[-e] [-f] JOB",
    "Show what one of your running jobs has written so far.",
    (const struct flag[]){
        {'e', NULL, "its standard error, instead of its output"},
        {'f', NULL, "wait until it starts, and go on until it ends"},
        {'o', NULL, "its standard output, which is the default"},
        {0},
    },
};

struct peek {
    const struct arguments *arguments;
    struct event_base *loop;
    struct attachment *attachment;
    struct event *silence;
    struct conduit *conduit;
    struct flow *flow;
    bool over;
    int signal;
    GError *error;
};

static void on_silence(evutil_socket_t unused, short what, void *context)
{
    say_warning("the job's node does not answer, and may be down; still trying");
}

static void on_run(void *context)
{
    struct peek *peek = context;
    g_auto(Attrs) details = {0};

    if (peek->flow)
        return;
    attrs_set(&details, OPEN_PURPOSE, PURPOSE_PEEK);
    attrs_set(&details, PEEK_ERRORS, arguments_have(peek->arguments, 'e') ? "True" : NULL);
    attrs_set(&details, PEEK_FOLLOW, arguments_have(peek->arguments, 'f') ? "True" : NULL);
    peek->conduit = attachment_open(peek->attachment, &details);
    peek->flow = flow_new(peek->loop, peek->conduit, NULL, NULL);
    flow_borrow_sink(peek->flow, STDOUT_FILENO, STDOUT_FILENO);
    timer_start(peek->silence, SILENCE_PATIENCE_MS);
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    struct peek *peek = context;

    evtimer_del(peek->silence);
    if (parcel->kind == PARCEL_TRUNCATED)
        say_problem("the job has truncated its file, so this goes on from the start");
    if (parcel->kind != PARCEL_RESULT) {
        flow_take(peek->flow, parcel);
        return;
    }
    result_is_good(parcel, &peek->error);
    conduit_close(peek->conduit);
    flow_disconnect(peek->flow);
    peek->over = true;
}

static void on_lost(void *context)
{
    struct peek *peek = context;

    evtimer_del(peek->silence);
    flow_disconnect(peek->flow);
    fail(&peek->error, PBSE_BADSTATE, "the job ended before all of its output was shown");
    explain(&peek->error, "qstat -f shows where its output went");
    peek->over = true;
}

static void on_refusal(void *context, const GError *error)
{
    struct peek *peek = context;

    if (peek->over)
        return;
    peek->error = g_error_copy(error);
    elaborate(&peek->error, " %s", peek->arguments->operands[0]);
    peek->over = true;
}

/* The keeper is told, or it would wait for us at the job's end. */
static void on_signal(evutil_socket_t signal, short what, void *context)
{
    ((struct peek *)context)->signal = signal;
}

static bool is_done(const struct peek *peek)
{
    if (peek->signal)
        return true;
    return peek->flow ? flow_write_error(peek->flow) || (peek->over && flow_sinks_empty(peek->flow))
                      : peek->over;
}

static int show(const struct arguments *arguments, const struct client *client, const char *id,
                GError **error)
{
    static const struct attachment_handlers handlers = {on_run, on_parcel, on_lost, on_refusal};
    g_autoptr(EventLoop) loop = event_loop_for_files();
    struct peek peek = {arguments, loop};
    G_GNUC_UNUSED g_autoptr(Event) silence = peek.silence = evtimer_new(loop, on_silence, NULL);
    G_GNUC_UNUSED g_autoptr(Event) interrupt = signal_watch(loop, SIGINT, on_signal, &peek);
    G_GNUC_UNUSED g_autoptr(Event) terminate = signal_watch(loop, SIGTERM, on_signal, &peek);
    G_GNUC_UNUSED g_autoptr(Event) hang_up = signal_watch(loop, SIGHUP, on_signal, &peek);
    g_auto(Attrs) options = {0};

    attrs_set(&options, OPTION_FROM_RUN, arguments_have(arguments, 'f') ? "1" : NULL);

    G_GNUC_UNUSED g_autoptr(Attachment) attachment = peek.attachment =
        attachment_new(loop, client, id, &options, &handlers, &peek);

    while (!is_done(&peek))
        event_base_loop(loop, EVLOOP_ONCE);
    errno = peek.flow ? flow_write_error(peek.flow) : 0;

    int status = errno == EPIPE ? 128 + SIGPIPE : peek.signal ? 128 + peek.signal : EXIT_SUCCESS;

    if (errno && errno != EPIPE && !peek.error)
        fail_errno(&peek.error, "cannot write to standard output");
    g_clear_pointer(&peek.flow, flow_free);
    *error = peek.error;
    return status;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *id = NULL;
    int status = EXIT_SUCCESS;

    require_jobs(&program, &arguments);
    if (arguments.operand_count > 1)
        cli_misuse(&program, "unexpected argument '%s': it shows one job", arguments.operands[1]);
    if (arguments_have(&arguments, 'e') && arguments_have(&arguments, 'o'))
        cli_misuse(&program, "-e and -o conflict");
    fd_fill_standard();
    if (!check_job_id(arguments.operands[0]))
        return EXIT_FAILURE;

    struct client *client = servers_split(&servers, arguments.operands[0], &id, &error);

    if (client && client_server_name(client, &error))
        status = show(&arguments, client, id, &error);
    if (error)
        say_error(error);
    return error ? exit_status_for(error) : status;
}
