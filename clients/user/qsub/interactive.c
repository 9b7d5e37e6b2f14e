#include "clients/user/qsub/interactive.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "clients/common/attachment.h"
#include "clients/common/job_command.h"
#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/say.h"
#include "lib/wire/details.h"

/* As in ssh, ~. at the start of a line leaves, and ~~ types one ~. */
enum typing {
    AT_LINE_START,
    AFTER_TILDE,
    IN_LINE
};

struct console {
    const char *id;
    bool quiet;
    struct event_base *loop;
    struct attachment *attachment;
    struct conduit *conduit;
    struct flow *flow;
    bool is_terminal;
    bool is_raw;
    struct termios modes;
    enum typing typing;
    bool completed;
    int leaving; /* the signal that stands for why the user is gone */
    GError *error;
};

/* The job starts in the home directory, so a file that is meant here gets its whole path. */
GString *interactive_command(char *const *words)
{
    g_autofree char *found = strchr(words[0], '/') ? NULL : g_find_program_in_path(words[0]);
    bool is_file = !found && g_file_test(words[0], G_FILE_TEST_IS_REGULAR);
    g_autofree char *path = g_canonicalize_filename(words[0], NULL);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *rest = g_strjoinv(" ", (char **)words + 1);
    GString *command = g_string_new(NULL);

    g_string_printf(command, "%s%s %s\n", is_file && access(path, X_OK) < 0 ? ". " : "",
                    is_file ? quoted : words[0], rest);
    return command;
}

static void announce(const struct console *console, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* They go to standard output, as TORQUE's do, unless that is being kept as the command's. */
static void announce(const struct console *console, const char *format, ...)
{
    g_autofree char *line = FORMAT_ARGUMENTS(format);

    if (!console->quiet)
        dprintf(isatty(STDOUT_FILENO) ? STDOUT_FILENO : STDERR_FILENO, "%s\n", line);
}

static void set_raw(struct console *console, bool raw)
{
    if (!console->is_terminal || raw == console->is_raw
        || (raw && tcgetattr(STDIN_FILENO, &console->modes) < 0))
        return;

    struct termios modes = console->modes;

    if (raw)
        cfmakeraw(&modes);
    console->is_raw = raw;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

static void describe_window(const struct console *console, struct attrs *details)
{
    struct winsize size = {0};

    if (!console->is_terminal)
        return;
    ioctl(STDIN_FILENO, TIOCGWINSZ, &size);
    attrs_set_number(details, TERMINAL_ROWS, size.ws_row);
    attrs_set_number(details, TERMINAL_COLUMNS, size.ws_col);
}

static void on_resize(evutil_socket_t signal, short what, void *context)
{
    const struct console *console = context;
    g_auto(Attrs) details = {0};

    describe_window(console, &details);
    if (console->conduit && console->is_terminal)
        conduit_send(console->conduit, &(struct parcel){PARCEL_RESIZE, .details = details});
}

static void on_leave(evutil_socket_t signal, short what, void *context)
{
    ((struct console *)context)->leaving = signal;
}

/* The first ~ is sent at once, so that nothing has to be held back; a second is left out. */
static size_t watch_for_escape(void *context, char *data, size_t size)
{
    struct console *console = context;
    size_t kept = 0;

    for (size_t i = 0; i < size; i++) {
        bool escaped = console->typing == AFTER_TILDE;

        if (escaped && data[i] == '.')
            console->leaving = SIGHUP;
        if (!escaped || data[i] != '~')
            data[kept++] = data[i];
        console->typing = data[i] == '\r' || data[i] == '\n'                 ? AT_LINE_START
                        : data[i] == '~' && console->typing == AT_LINE_START ? AFTER_TILDE
                                                                             : IN_LINE;
    }
    return console->leaving ? 0 : kept;
}

static void on_run(void *context)
{
    struct console *console = context;
    g_auto(Attrs) details = {0};

    attrs_set(&details, OPEN_PURPOSE, PURPOSE_TERMINAL);
    describe_window(console, &details);
    g_clear_pointer(&console->flow, flow_free);
    console->conduit = attachment_open(console->attachment, &details);
    console->flow = flow_new(console->loop, console->conduit, NULL, NULL);
    flow_borrow_sink(console->flow, STDOUT_FILENO, STDOUT_FILENO);
}

/* Nothing is read until the shell is there, so that no input goes to a start that fails. */
static void begin_session(struct console *console)
{
    announce(console, "qsub: job %s ready\n", console->id);
    set_raw(console, true);
    flow_add_source(console->flow, STDIN_FILENO, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    if (console->is_terminal)
        flow_set_filter(console->flow, watch_for_escape, console);
}

static void end_session(void *context)
{
    struct console *console = context;

    console->conduit = NULL;
    flow_disconnect(console->flow);
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    struct console *console = context;

    if (parcel->kind == PARCEL_STARTED) {
        begin_session(console);
    } else if (parcel->kind == PARCEL_RESULT) {
        conduit_close(console->conduit);
        end_session(console);
    } else {
        flow_take(console->flow, parcel);
    }
}

static void on_refusal(void *context, const GError *error)
{
    struct console *console = context;

    console->completed = true;
    if (error->code != PBSE_BADSTATE && error->code != PBSE_UNKJOBID)
        console->error = g_error_copy(error);
}

static bool is_done(struct console *console)
{
    bool written = !console->flow || flow_sinks_empty(console->flow);

    if (console->flow && flow_write_error(console->flow))
        console->leaving = flow_write_error(console->flow) == EPIPE ? SIGPIPE : SIGHUP;
    if (console->is_raw && console->conduit && flow_sources_ended(console->flow))
        console->leaving = SIGHUP;
    if (!console->conduit && written)
        set_raw(console, false);
    return console->leaving || (console->completed && written);
}

static void block_hang_ups(void)
{
    sigset_t hang_up;

    sigemptyset(&hang_up);
    sigaddset(&hang_up, SIGHUP);
    sigprocmask(SIG_BLOCK, &hang_up, NULL);
}

static void run_console(struct console *console, const struct client *client)
{
    static const struct attachment_handlers handlers = {on_run, on_parcel, end_session, on_refusal};
    static const int farewells[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    g_autoptr(EventLoop) loop = console->loop = event_loop_for_files();
    g_autoptr(GPtrArray) signals = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);
    g_auto(Attrs) options = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(farewells); i++)
        g_ptr_array_add(signals, signal_watch(loop, farewells[i], on_leave, console));
    g_ptr_array_add(signals, signal_watch(loop, SIGWINCH, on_resize, console));
    attrs_set(&options, OPTION_TERMINAL, "True");
    attrs_set(&options, OPTION_FROM_RUN, "1");

    G_GNUC_UNUSED g_autoptr(Attachment) attachment = console->attachment =
        attachment_new(loop, client, console->id, &options, &handlers, console);

    announce(console, "qsub: waiting for job %s to start", console->id);
    while (!is_done(console))
        event_base_loop(loop, EVLOOP_ONCE);
    /* A hang-up comes twice, from the shell and from the kernel, and the job is yet to be deleted.
     */
    if (console->leaving)
        block_hang_ups();
    set_raw(console, false);
    g_clear_pointer(&console->flow, flow_free);
}

int interactive_attend(struct client *client, const char *id, bool quiet)
{
    struct console console = {id, quiet, .is_terminal = isatty(STDIN_FILENO)};
    struct job_args request = {(char *)id};
    g_auto(object_status) job = {0};

    run_console(&console, client);

    g_autoptr(GError) error = console.error;

    if (console.leaving) {
        announce(&console, "\nqsub: job %s is being deleted", id);
        /* If the server is away, it finds out for itself that we are gone. */
        client_call_once(client, MSG_DELETE, &request);
        return 128 + console.leaving;
    }
    if (error || !call_server(client, MSG_WAIT, &request, &job, &error)) {
        say_error(error);
        return exit_status_for(error);
    }
    announce(&console, "\nqsub: job %s completed", id);
    return exit_status_of_job(&job);
}
