#include "lib/base/daemon.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/say.h"

#define DYING_PATIENCE_MS 5000
#define READY "READY=1"

static int open_under(const char *home, const char *name, int flags, mode_t mode, GError **error)
{
    g_autofree char *path = g_build_filename(home, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    bool has_folder = make_folder(folder, 0755, error);
    int fd = has_folder ? open(path, flags | O_CREAT | O_CLOEXEC, mode) : -1;

    if (fd < 0 && has_folder)
        fail_errno(error, "cannot open %s", path);
    if (fd < 0)
        explain(error, "Run it as the owner of %s, or name another home with -d", home);
    return fd;
}

static void pass_on_afterword(int pipe)
{
    char warning[PIPE_BUF];
    ssize_t length = TEMP_FAILURE_RETRY(read(pipe, warning, sizeof warning));

    if (length > 0)
        say_warning("%.*s", (int)length, warning);
}

static bool detach(struct daemon *daemon, GError **error)
{
    int ends[2];
    char ready[sizeof READY - 1];

    /* A descriptor kept from the caller would hold its pipeline open for as long as we run. */
    closefrom(STDERR_FILENO + 1);

    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;

    if (child < 0)
        return fail_errno(error, "cannot start a process");
    if (child > 0) {
        close(ends[1]);
        if (TEMP_FAILURE_RETRY(read(ends[0], ready, sizeof ready)) > 0) {
            pass_on_afterword(ends[0]);
            _exit(EXIT_SUCCESS);
        }
        waitpid(child, NULL, 0);
        _exit(EXIT_FAILURE);
    }
    close(ends[0]);
    daemon->starter = ends[1];
    setsid();
    return true;
}

/* The variable is taken away, since no child speaks for the service. */
static bool reach_systemd(struct daemon *daemon, GError **error)
{
    g_autofree char *name = g_strdup(g_getenv("NOTIFY_SOCKET"));
    struct sockaddr_un address = {AF_UNIX};

    if (!name || !*name) {
        fail(error, PBSE_IVALREQ, "--notify has nobody to tell: NOTIFY_SOCKET is not set");
        return explain(error, "It is for a unit of systemd with Type=notify");
    }
    g_unsetenv("NOTIFY_SOCKET");

    size_t length = g_strlcpy(address.sun_path, name, sizeof address.sun_path);
    g_auto(Fd) manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    if (length >= sizeof address.sun_path)
        return fail(error, PBSE_IVALREQ, "NOTIFY_SOCKET is too long for a socket's name");
    if (*name == '@')
        *address.sun_path = '\0';
    if (manager < 0
        || connect(manager, &address, offsetof(struct sockaddr_un, sun_path) + length) < 0)
        return fail_errno(error, "cannot reach NOTIFY_SOCKET, %s", name);
    daemon->starter = fd_steal(&manager);
    return true;
}

/* Overwriting before cutting needs no new block, and so works on a full disk. */
static bool sign_lock(int file)
{
    int length = dprintf(file, "%d\n", getpid());

    return length > 0 && ftruncate(file, length) == 0 && fchmod(file, 0644) == 0;
}

/* Any user can put a read lock on the file. It is then replaced by one that is private until
 * locked.
 */
int daemon_lock(const char *home, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(home, name, NULL);

    for (;;) {
        /* Whoever restarts a daemon that they have just killed should not find it in the way. */
        pid_t holder = daemon_lock_holder(path);
        g_auto(Fd) file = holder ? -1 : open_under(home, name, O_RDWR, 0600, error);
        struct flock whole = {.l_type = F_WRLCK};

        if (holder) {
            fail(error, PBSE_BADSTATE, "another %s is running in %s", g_get_prgname(), home);
            explain(error, "Process %d holds %s. Stop it first, or name another home with -d",
                    holder, name);
        }
        if (file < 0)
            return -1;
        if (fcntl(file, F_SETLK, &whole) == 0)
            return sign_lock(file) || fail_errno(error, "cannot write %s", path) ? fd_steal(&file)
                                                                                 : -1;
        if ((errno != EAGAIN && errno != EACCES) || fcntl(file, F_GETLK, &whole) < 0
            || (whole.l_type == F_RDLCK && unlink(path) < 0)) {
            fail_errno(error, "cannot lock %s", path);
            return -1;
        }
    }
}

void daemon_raise_file_limit(void)
{
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* One that is to be ignored never has its default in between: a daemon that executes itself may be
 * sent it at any moment. */
static void set_signals(bool heeds_hangup)
{
    sigset_t none;

    for (int each = 1; each < NSIG; each++)
        signal(each, each == SIGPIPE || each == SIGXFSZ || (each == SIGHUP && !heeds_hangup)
                         ? SIG_IGN
                         : SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

enum daemon_manner daemon_manner_of(const struct program *program,
                                    const struct arguments *arguments, int notify_flag)
{
    bool notifies = arguments_have(arguments, notify_flag);

    if (!arguments_have(arguments, 'D'))
        return notifies ? DAEMON_NOTIFYING : DAEMON_BACKGROUND;
    if (notifies)
        cli_misuse(program, "-D and --notify conflict");
    return DAEMON_FOREGROUND;
}

bool daemon_start(struct daemon *daemon, const char *home, const char *log,
                  enum daemon_manner manner, GError **error)
{
    bool foreground = manner == DAEMON_FOREGROUND;

    *daemon = (struct daemon){.starter = -1, .log = -1, .listener = -1};
    umask(022);
    /* TORQUE's log rotation sends SIGHUP. In the foreground, a terminal may too. */
    set_signals(foreground && isatty(STDERR_FILENO));
    if (!foreground
        && (!(manner == DAEMON_NOTIFYING ? reach_systemd(daemon, error) : detach(daemon, error))
            || (daemon->log = open_under(home, log, O_WRONLY | O_APPEND, 0640, error)) < 0))
        return false;
    return chdir("/") == 0 || fail_errno(error, "cannot enter /");
}

void daemon_ready(struct daemon *daemon)
{
    if (daemon->starter < 0)
        return;

    g_auto(Fd) null = open("/dev/null", O_RDWR | O_CLOEXEC);
    g_auto(Fd) log = fd_steal(&daemon->log);
    g_auto(Fd) starter = fd_steal(&daemon->starter);

    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    write_all(starter, READY, strlen(READY));
    if (daemon->has_afterword)
        daemon->listener = fd_steal(&starter);
}

void daemon_afterword(struct daemon *daemon, const char *warning)
{
    g_auto(Fd) listener = fd_steal(&daemon->listener);

    if (listener >= 0 && warning)
        write_all(listener, warning, strlen(warning));
}

/* A process that was sent SIGKILL holds its locks for a moment longer. */
static bool is_being_killed(pid_t pid)
{
    g_autofree char *status = process_read(pid, "status");
    const char *pending = status ? strstr(status, "\nShdPnd:") : NULL;

    return pending && g_ascii_strtoull(strchr(pending, ':') + 1, NULL, 16) & 1 << (SIGKILL - 1);
}

pid_t daemon_lock_holder(const char *path)
{
    /* munged's lock file can be opened only for writing. */
    g_auto(Fd) file = open(path, (access(path, R_OK) == 0 ? O_RDONLY : O_WRONLY) | O_CLOEXEC);

    for (int waits = 0;; waits++, g_usleep(1000)) {
        /* Only a lock for writing stands in the way of this. */
        struct flock whole = {.l_type = F_RDLCK};

        if (file < 0 || fcntl(file, F_GETLK, &whole) < 0 || whole.l_type == F_UNLCK)
            return 0;
        if (waits == DYING_PATIENCE_MS || !is_being_killed(whole.l_pid))
            return whole.l_pid;
    }
}
