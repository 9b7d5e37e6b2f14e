/* For LD_PRELOAD: calls that hang for as long as a file of their name is in $HELD_CALLS. Each adds
 * a line to that file as it begins to wait.
 *
 *     sync           fdatasync()
 *     munge          munge_encode()
 *     uid.NUMBER     the look-up of that user, which fails if there is a broken.uid.NUMBER
 *     host.ADDRESS   the look-up of that IPv4 address's name */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <munge.h>
#include <netdb.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REAL(function) ((typeof(&(function)))dlsym(RTLD_NEXT, #function))

struct mark {
    char path[PATH_MAX];
};

static struct mark mark_of(const char *kind, const char *name)
{
    struct mark mark;

    snprintf(mark.path, sizeof mark.path, "%s/%s%s", getenv("HELD_CALLS"), kind, name);
    return mark;
}

static void hold(struct mark mark)
{
    int file = open(mark.path, O_WRONLY | O_APPEND | O_CLOEXEC);

    if (file < 0)
        return;
    dprintf(file, "waiting\n");
    close(file);
    while (access(mark.path, F_OK) == 0)
        usleep(10000);
}

int fdatasync(int fildes)
{
    hold(mark_of("sync", ""));
    return REAL(fdatasync)(fildes);
}

munge_err_t munge_encode(char **cred, munge_ctx_t ctx, const void *buf, int len)
{
    hold(mark_of("munge", ""));
    return REAL(munge_encode)(cred, ctx, buf, len);
}

int getpwuid_r(uid_t uid, struct passwd *resultbuf, char *buffer, size_t buflen,
               struct passwd **result)
{
    char number[sizeof "4294967295"];

    snprintf(number, sizeof number, "%u", uid);
    hold(mark_of("uid.", number));
    *result = NULL;
    return access(mark_of("broken.uid.", number).path, F_OK) == 0
             ? EIO
             : REAL(getpwuid_r)(uid, resultbuf, buffer, buflen, result);
}

int getnameinfo(const struct sockaddr *sa, socklen_t salen, char *host, socklen_t hostlen,
                char *serv, socklen_t servlen, int flags)
{
    char digits[INET_ADDRSTRLEN];

    if (!(flags & NI_NUMERICHOST) && sa->sa_family == AF_INET)
        hold(mark_of("host.",
                     inet_ntop(AF_INET, &((const struct sockaddr_in *)(const void *)sa)->sin_addr,
                               digits, sizeof digits)));
    return REAL(getnameinfo)(sa, salen, host, hostlen, serv, servlen, flags);
}
