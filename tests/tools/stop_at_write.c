/* For LD_PRELOAD: the program stops itself when it first writes at an offset, as LMDB does. */
#include <signal.h>
#include <sys/uio.h>
#include <unistd.h>

static ssize_t write_at(int fd, const void *bytes, size_t size, off64_t offset)
{
    static int writes;

    if (writes++ == 0)
        raise(SIGSTOP);
    return pwritev64(fd, &(struct iovec){(void *)bytes, size}, 1, offset);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    return write_at(fd, buf, n, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    return write_at(fd, buf, n, offset);
}
