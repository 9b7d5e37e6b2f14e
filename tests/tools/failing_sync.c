/* For LD_PRELOAD: a disk that fails while a file exists in the folder $FAILING_DISK. With `sync`,
 * the sync of a commit's pages fails. With `header`, the write that would complete the commit does,
 * after its bytes have reached the cache. Each failure adds a line to `failures`. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static bool fails(const char *name)
{
    int folder = open(getenv("FAILING_DISK") ?: "", O_RDONLY | O_CLOEXEC);
    bool failing = folder >= 0 && faccessat(folder, name, F_OK, 0) == 0;

    if (failing) {
        int failures = openat(folder, "failures", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);

        syscall(SYS_write, failures, "\n", 1);
        close(failures);
    }
    if (folder >= 0)
        close(folder);
    if (failing)
        errno = EIO;
    return failing;
}

int fdatasync(int fildes)
{
    return fails("sync") ? -1 : (int)syscall(SYS_fdatasync, fildes);
}

/* Which of the two names LMDB calls depends on how it was built. */
static ssize_t write_at(int fd, const void *bytes, size_t size, off64_t offset)
{
    ssize_t count = pwritev64(fd, &(struct iovec){(void *)bytes, size}, 1, offset);

    return fcntl(fd, F_GETFL) & O_DSYNC && fails("header") ? -1 : count;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    return write_at(fd, buf, n, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    return write_at(fd, buf, n, offset);
}
