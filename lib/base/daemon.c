#include "lib/base/daemon.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"

#define DYING_PATIENCE_MS 5000

static int open_under(const char *home, const char *name, int flags, mode_t mode, GError **error)
{
    g_autofree char *path = g_build_filename(home, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    if (!make_folder(folder, 0755, error))
        return -1;

    int fd = open(path, flags | O_CREAT | O_CLOEXEC, mode);

    if (fd < 0)
        fail_errno(error, "cannot open %s", path);
    return fd;
}

static bool detach(struct daemon *daemon, GError **error)
{
    int ends[2];
    char ready;

    /* A descriptor kept from the caller would hold its pipeline open for as long as we run. */
    closefrom(STDERR_FILENO + 1);

    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;

    if (child < 0)
        return fail_errno(error, "cannot start a process");
    if (child > 0) {
        close(ends[1]);
        if (TEMP_FAILURE_RETRY(read(ends[0], &ready, 1)) == 1)
            _exit(EXIT_SUCCESS);
        waitpid(child, NULL, 0);
        _exit(EXIT_FAILURE);
    }
    close(ends[0]);
    daemon->starter = ends[1];
    setsid();
    return true;
}

static bool take_lock(int file, const char *home, const char *name, GError **error)
{
    struct flock whole = {.l_type = F_WRLCK};

    if (fcntl(file, F_SETLK, &whole) == 0) {
        /* Overwriting before cutting needs no new block, and so works on a full disk. */
        int length = dprintf(file, "%d\n", getpid());

        return (length > 0 && ftruncate(file, length) == 0)
            || fail_errno(error, "cannot write %s/%s", home, name);
    }
    if ((errno != EAGAIN && errno != EACCES) || fcntl(file, F_GETLK, &whole) < 0)
        return fail_errno(error, "cannot lock %s/%s", home, name);
    fail(error, PBSE_SYSTEM, "another %s is running in %s", g_get_prgname(), home);
    return explain(error, "Process %d holds %s. Stop it first, or name another home with -d",
                   whole.l_pid, name);
}

void daemon_raise_file_limit(void)
{
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

bool daemon_start(struct daemon *daemon, const char *home, const char *lock, const char *log,
                  bool foreground, GError **error)
{
    g_autofree char *lock_path = g_build_filename(home, lock, NULL);

    *daemon = (struct daemon){.lock = -1, .starter = -1, .log = -1};
    umask(022);
    process_reset_signals();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* TORQUE's log rotation sends it. In the foreground, a terminal may too. */
    if (!foreground || !isatty(STDERR_FILENO))
        signal(SIGHUP, SIG_IGN);
    /* Whoever restarts a daemon that they have just killed should not find it in the way. */
    daemon_lock_holder(lock_path);
    if (!foreground && !detach(daemon, error))
        return false;
    if ((daemon->lock = open_under(home, lock, O_RDWR, 0644, error)) < 0
        || (!foreground
            && (daemon->log = open_under(home, log, O_WRONLY | O_APPEND, 0640, error)) < 0))
        return explain(error, "Run it as the owner of %s, or name another home with -d", home);
    if (chdir("/") < 0)
        return fail_errno(error, "cannot enter /");
    return take_lock(daemon->lock, home, lock, error);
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
    write_all(starter, "", 1);
}

/* A process that was sent SIGKILL holds its locks for a moment longer. */
static bool is_being_killed(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    g_autoptr(GBytes) status = read_file_at(AT_FDCWD, path);
    const char *pending = status ? strstr(g_bytes_get_data(status, NULL) ?: "", "\nShdPnd:") : NULL;

    return pending && g_ascii_strtoull(strchr(pending, ':') + 1, NULL, 16) & 1 << (SIGKILL - 1);
}

pid_t daemon_lock_holder(const char *path)
{
    /* munged's lock file can be opened only for writing. */
    g_auto(Fd) file = open(path, (access(path, R_OK) == 0 ? O_RDONLY : O_WRONLY) | O_CLOEXEC);

    for (int waits = 0;; waits++, g_usleep(1000)) {
        struct flock whole = {.l_type = F_WRLCK};

        if (file < 0 || fcntl(file, F_GETLK, &whole) < 0 || whole.l_type == F_UNLCK)
            return 0;
        if (waits == DYING_PATIENCE_MS || !is_being_killed(whole.l_pid))
            return whole.l_pid;
    }
}
