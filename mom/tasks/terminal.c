/* An interactive job's terminal. The server lets only the job's owner reach it, and the first to
 * come has it for good. */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "mom/tasks/services.h"

struct terminal {
    int master;
    bool attached;
    struct conduit *conduit;
    struct flow *flow;
    bool mid_line;
};

struct terminal *terminal_open(struct services *services, GError **error)
{
    g_auto(Fd) master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    g_auto(Fd) slave = master >= 0 && unlockpt(master) == 0
                         ? ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)
                         : -1;

    if (slave < 0 || fchown(slave, services->job->user->uid, (gid_t)-1) < 0) {
        fail_errno(error, "cannot make a terminal");
        return NULL;
    }
    services->streams[STREAM_OUTPUT].file = fd_steal(&slave);
    return g_memdup2(&(struct terminal){fd_steal(&master)}, sizeof(struct terminal));
}

void terminal_free(struct terminal *terminal)
{
    g_clear_pointer(&terminal->flow, flow_free);
    fd_close(terminal->master);
    g_free(terminal);
}

static void resize(const struct terminal *terminal, const struct attrs *details)
{
    struct winsize size = {(unsigned short)attrs_get_number(details, TERMINAL_ROWS, 0),
                           (unsigned short)attrs_get_number(details, TERMINAL_COLUMNS, 0)};

    ioctl(terminal->master, TIOCSWINSZ, &size);
}

/* A terminal has no end of input, but a character for it, which in mid-line only ends the line. */
static void take_input(struct terminal *terminal, const struct parcel *parcel)
{
    struct parcel input = *parcel;
    char ends[] = {CEOF, CEOF};

    if (input.data.data_len) {
        terminal->mid_line = input.data.data_val[input.data.data_len - 1] != '\n';
    } else {
        input.data.data_len = 1 + terminal->mid_line;
        input.data.data_val = ends;
    }
    flow_take(terminal->flow, &input);
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    struct terminal *terminal = context;

    if (parcel->kind == PARCEL_RESIZE)
        resize(terminal, &parcel->details);
    else if (parcel->kind == PARCEL_DATA)
        take_input(terminal, parcel);
    else
        flow_take(terminal->flow, parcel);
}

static void on_end(void *context)
{
    struct terminal *terminal = context;

    terminal->conduit = NULL;
    g_clear_pointer(&terminal->flow, flow_free);
}

/* A user without a terminal wants neither their input echoed nor carriage returns added. */
static void set_modes(const struct terminal *terminal, bool is_real)
{
    struct termios modes;

    if (tcgetattr(terminal->master, &modes) < 0)
        return;
    modes.c_iflag |= IUTF8;
    if (!is_real) {
        modes.c_lflag &= ~(tcflag_t)ECHO;
        modes.c_oflag &= ~(tcflag_t)OPOST;
    }
    tcsetattr(terminal->master, TCSANOW, &modes);
}

bool serve_terminal(struct services *services, struct conduit *conduit,
                    const struct parcel *request, GError **error)
{
    static const struct conduit_handlers handlers = {on_parcel, on_end};
    struct terminal *terminal = services->terminal;

    if (!terminal || terminal->attached || services->output_is_final)
        return fail(error, PBSE_BADSTATE, "the job has no terminal that is free");
    terminal->attached = true;
    terminal->conduit = conduit;
    terminal->flow = flow_new(services->loop, conduit, NULL, NULL);
    set_modes(terminal, attrs_get(&request->details, TERMINAL_ROWS));
    resize(terminal, &request->details);
    flow_add_sink(terminal->flow, STDIN_FILENO, fcntl(terminal->master, F_DUPFD_CLOEXEC, 0));
    flow_add_source(terminal->flow, STDOUT_FILENO, fcntl(terminal->master, F_DUPFD_CLOEXEC, 0));
    conduit_set_handlers(conduit, &handlers, terminal);
    return true;
}

bool terminal_is_attached(const struct terminal *terminal)
{
    return terminal->attached;
}

void terminal_announce(const struct terminal *terminal)
{
    if (terminal->conduit)
        conduit_send(terminal->conduit, &(struct parcel){PARCEL_STARTED});
}

void terminal_finish(struct terminal *terminal)
{
    if (!terminal->conduit)
        return;
    flow_drain(terminal->flow);
    conduit_finish(terminal->conduit, (struct parcel){0});
    on_end(terminal);
}
