#include "clients/top/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"

/* The alternate screen, with no cursor and no wrapping; and back. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[m\033[?7h\033[?25h\r\033[K\033[?1049l"
#define CLEAR "\033[H\033[J"

static const struct {
    const char *text;
    enum key key;
} bindings[] = {
    {"q", KEY_QUIT},
    {"k", KEY_UP},
    {"\033[A", KEY_UP},
    {"\033OA", KEY_UP},
    {"j", KEY_DOWN},
    {"\033[B", KEY_DOWN},
    {"\033OB", KEY_DOWN},
    {"b", KEY_PAGE_UP},
    {"\033[5~", KEY_PAGE_UP},
    {" ", KEY_PAGE_DOWN},
    {"\033[6~", KEY_PAGE_DOWN},
    {"g", KEY_FIRST},
    {"\033[H", KEY_FIRST},
    {"\033OH", KEY_FIRST},
    {"\033[1~", KEY_FIRST},
    {"G", KEY_LAST},
    {"\033[F", KEY_LAST},
    {"\033OF", KEY_LAST},
    {"\033[4~", KEY_LAST},
    {"u", KEY_OWN},
    {"c", KEY_ENDED},
    {"v", KEY_LAYOUT},
    {"h", KEY_HELP},
    {"?", KEY_HELP},
    {"\f", KEY_REDRAW},
};

struct terminal {
    int signals;
    GPtrArray *shown; /* NULL if that is not known */
    GString *typed;
};

/* Signal handlers need these. */
static struct termios found_modes;
static volatile sig_atomic_t is_taken;

bool terminal_is_usable(void)
{
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && !text_equal(g_getenv("TERM"), "dumb");
}

void terminal_size(int *rows, int *columns)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col) {
        *rows = size.ws_row;
        *columns = size.ws_col;
    }
}

/* In the background, tcdrain() stops us, so the modes that are found are not a line editor's. */
static void take(void)
{
    tcdrain(STDIN_FILENO);
    if (!is_taken && tcgetattr(STDIN_FILENO, &found_modes) < 0)
        return;

    struct termios modes = found_modes;

    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_iflag &= ~(tcflag_t)IXON;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    is_taken = true;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    write_all(STDOUT_FILENO, ENTER, sizeof ENTER - 1);
}

static void give_back(void)
{
    if (!is_taken)
        return;
    is_taken = false;
    tcsetattr(STDIN_FILENO, TCSANOW, &found_modes);
    write_all(STDOUT_FILENO, LEAVE, sizeof LEAVE - 1);
}

static void on_fatal_signal(int number)
{
    give_back();
    raise(number);
}

static void catch_fatal_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP,
                                  SIGABRT, SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV,
                                  SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND};
    struct sigaction before;

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
}

struct terminal *terminal_open(GError **error)
{
    sigset_t awaited;

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTSTP);
    sigaddset(&awaited, SIGCONT);
    sigaddset(&awaited, SIGWINCH);

    int signals = signalfd(-1, &awaited, SFD_CLOEXEC);

    if (signals < 0) {
        fail_errno(error, "cannot watch for signals");
        return NULL;
    }
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    catch_fatal_signals();
    take();
    return g_memdup2(&(struct terminal){signals, NULL, g_string_new(NULL)}, sizeof(Terminal));
}

void terminal_close(struct terminal *terminal)
{
    give_back();
    close(terminal->signals);
    g_clear_pointer(&terminal->shown, g_ptr_array_unref);
    g_string_free(terminal->typed, TRUE);
    g_free(terminal);
}

static const char *line_of(const GPtrArray *lines, int row)
{
    return lines && (guint)row < lines->len ? lines->pdata[row] : "";
}

/* A line is erased first: after a full one, that would take its last character. */
void terminal_show(struct terminal *terminal, const struct screen *screen)
{
    g_autoptr(GString) out = g_string_new(terminal->shown ? "" : CLEAR);

    for (int row = 0; row < screen->rows; row++)
        if (!text_equal(line_of(terminal->shown, row), line_of(screen->lines, row)))
            g_string_append_printf(out, "\033[%dH\033[K%s", row + 1, line_of(screen->lines, row));
    write_all(STDOUT_FILENO, out->str, out->len);
    g_clear_pointer(&terminal->shown, g_ptr_array_unref);
    terminal->shown = g_ptr_array_ref(screen->lines);
}

static void suspend(void)
{
    sigset_t stop;

    give_back();
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    raise(SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
}

static void heed_signal(const struct terminal *terminal)
{
    struct signalfd_siginfo signal;

    if (read(terminal->signals, &signal, sizeof signal) != sizeof signal)
        return;
    if (signal.ssi_signo == SIGTSTP)
        suspend();
    if (signal.ssi_signo != SIGWINCH)
        take();
}

/* An escape sequence is one key, even if it means nothing here. */
static size_t key_length(const GString *typed)
{
    if (typed->len < 3 || typed->str[0] != '\033' || !strchr("[O", typed->str[1]))
        return 1;
    return MIN(3 + strspn(typed->str + 2, "0123456789;"), typed->len);
}

static enum key next_key(GString *typed)
{
    size_t length = key_length(typed);
    g_autofree char *text = g_strndup(typed->str, length);

    g_string_erase(typed, 0, (gssize)length);
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
        if (text_equal(text, bindings[i].text))
            return bindings[i].key;
    return KEY_NONE;
}

static enum key await_key(struct terminal *terminal, int other, int limit_ms)
{
    struct pollfd watched[] = {
        {terminal->signals, POLLIN}, {STDIN_FILENO, POLLIN}, {other, POLLIN}};
    char bytes[4096];

    if (poll(watched, G_N_ELEMENTS(watched), limit_ms) <= 0)
        return KEY_NONE;
    if (watched[0].revents) {
        heed_signal(terminal);
        return KEY_REDRAW;
    }
    if (!watched[1].revents)
        return KEY_NONE;

    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);

    if (count <= 0)
        return count < 0 && (errno == EINTR || errno == EAGAIN) ? KEY_NONE : KEY_QUIT;
    return next_key(g_string_append_len(terminal->typed, bytes, count));
}

enum key terminal_wait(struct terminal *terminal, int other, int limit_ms)
{
    enum key key = terminal_has_keys(terminal) ? next_key(terminal->typed)
                                               : await_key(terminal, other, limit_ms);

    if (key == KEY_REDRAW)
        g_clear_pointer(&terminal->shown, g_ptr_array_unref);
    return key;
}

bool terminal_has_keys(const struct terminal *terminal)
{
    return terminal->typed->len > 0;
}
