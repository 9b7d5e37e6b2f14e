#include "server/recovery/tenure.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"

/* A process that ends lets go of the folder a moment after the file. */
#define TRIES 300
#define PAUSE_US 10000

/* A restore may have put another folder in its place meanwhile. */
static bool is_still_at(int folder, const char *path)
{
    struct stat held;
    struct stat named;

    return fstat(folder, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* `locked` stays -1 if there is no store. */
static bool lock_store(const char *home, int *locked, GError **error)
{
    g_autofree char *path = g_build_filename(home, SERVER_STORE, NULL);

    for (int tries = 0; tries < TRIES; tries++, g_usleep(PAUSE_US)) {
        g_auto(Fd) folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

        if (folder < 0 && errno == ENOENT)
            return true;
        if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) == 0) {
            if (!is_still_at(folder, path))
                continue;
            *locked = fd_steal(&folder);
            return true;
        }
        if (errno != EWOULDBLOCK) {
            fail_errno(error, "cannot lock %s", path);
            return explain(error, "Run it as the owner of %s, or name another home with -d", home);
        }
    }
    fail(error, TENURE_TAKEN, "another pbs_server is running in %s", home);
    return explain(error, "It has locked " SERVER_STORE ", but its " SERVER_LOCK
                          " has been removed. Stop it with qterm");
}

static bool is_vacant(const char *home, GError **error)
{
    g_autofree char *path = g_build_filename(home, SERVER_LOCK, NULL);
    pid_t holder = daemon_lock_holder(path);

    if (!holder)
        return true;
    fail(error, TENURE_TAKEN, "another pbs_server is running in %s", home);
    return explain(error,
                   "Process %d holds " SERVER_LOCK ". Stop it first, or name another home with -d",
                   holder);
}

/* The folder comes first, so that only the true holder writes its id. */
bool tenure_take(const char *home, GError **error)
{
    int folder = -1;

    if (!is_vacant(home, error) || !lock_store(home, &folder, error))
        return false;
    if (daemon_lock(home, SERVER_LOCK, error) >= 0)
        return true;
    fd_close(folder);
    return false;
}

bool tenure_extend(const char *home, GError **error)
{
    return lock_store(home, &(int){-1}, error);
}
