/* For LD_PRELOAD: the call that $REFUSED_CALL names fails. With $REFUSED_IN_CHILD, it does so only
 * in a process that has forked since it ran its program. */
#include <dlfcn.h>
#include <errno.h>
#include <grp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pid_t first_pid;

__attribute__((constructor)) static void note_pid(void)
{
    first_pid = getpid();
}

static bool is_refused(const char *call)
{
    if (strcmp(getenv("REFUSED_CALL") ?: "", call) != 0
        || (getenv("REFUSED_IN_CHILD") && getpid() == first_pid))
        return false;
    errno = EPERM;
    return true;
}

#define UNLESS_REFUSED(call, ...)                                                                  \
    (is_refused(#call) ? -1 : ((__typeof__(call) *)dlsym(RTLD_NEXT, #call))(__VA_ARGS__))

int setgroups(size_t n, const gid_t *groups)
{
    return UNLESS_REFUSED(setgroups, n, groups);
}

int setegid(gid_t gid)
{
    return UNLESS_REFUSED(setegid, gid);
}

int seteuid(uid_t uid)
{
    return UNLESS_REFUSED(seteuid, uid);
}

int setresgid(gid_t rgid, gid_t egid, gid_t sgid)
{
    return UNLESS_REFUSED(setresgid, rgid, egid, sgid);
}

int setresuid(uid_t ruid, uid_t euid, uid_t suid)
{
    return UNLESS_REFUSED(setresuid, ruid, euid, suid);
}
