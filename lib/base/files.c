#include "lib/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/text.h"

#define SPARE_DESCRIPTORS 64

void fd_close(int fd)
{
    int cause = errno;

    if (fd >= 0)
        close(fd);
    errno = cause;
}

/* The lowest free number is always taken, so while callers heed this the highest stay free. */
bool fd_has_plenty(void)
{
    g_auto(Fd) next = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);

    return next >= 0 && next < sysconf(_SC_OPEN_MAX) - SPARE_DESCRIPTORS;
}

void fd_fill_standard(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

bool make_pipe(int *ends, int flags, GError **error)
{
    return pipe2(ends, flags | O_CLOEXEC) == 0 || fail_errno(error, "cannot make a pipe");
}

bool write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));

        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

GBytes *read_all(int fd, size_t limit)
{
    g_autoptr(GString) data = g_string_new(NULL);
    char block[16384];
    ssize_t count;

    while ((count = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0) {
        if (data->len + (size_t)count > limit) {
            errno = EFBIG;
            return NULL;
        }
        g_string_append_len(data, block, count);
    }
    return count < 0 ? NULL : g_string_free_to_bytes(g_steal_pointer(&data));
}

GBytes *read_file_at(int folder, const char *name)
{
    g_auto(Fd) file = openat(folder, name, O_RDONLY | O_CLOEXEC);

    return file < 0 ? NULL : read_all(file, G_MAXSIZE);
}

char *read_text_at(int folder, const char *name)
{
    g_autoptr(GBytes) bytes = read_file_at(folder, name);

    return bytes ? g_strdup(g_bytes_get_data(bytes, NULL) ?: "") : NULL;
}

bool write_file_at(int folder, const char *name, const void *data, size_t size, mode_t mode)
{
    g_autofree char *draft = g_strconcat(name, ".new", NULL);
    g_auto(Fd) file =
        openat(folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode);

    return file >= 0 && write_all(file, data, size) && renameat(folder, draft, folder, name) == 0;
}

int open_folder_at(int parent, const char *path)
{
    return openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool make_folder(const char *path, mode_t mode, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);

    if (g_mkdir_with_parents(parent, 0755) < 0 || g_mkdir_with_parents(path, (int)mode) < 0)
        return fail_errno(error, "cannot make the folder %s", path);
    return true;
}

static GStrv scan_folder(int folder, typeof(versionsort) *order)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    struct dirent **entries = NULL;
    int count = scandirat(folder, ".", &entries, NULL, order);

    for (int i = 0; i < count; i++) {
        if (!text_equal(entries[i]->d_name, ".") && !text_equal(entries[i]->d_name, ".."))
            g_strv_builder_add(names, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return count < 0 ? NULL : g_strv_builder_end(names);
}

GStrv list_folder(int folder)
{
    return scan_folder(folder, NULL);
}

GStrv list_folder_in_order(int folder)
{
    return scan_folder(folder, versionsort);
}

bool remove_tree_at(int parent, const char *name)
{
    g_auto(Fd) folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    g_auto(GStrv) names = folder < 0 ? NULL : list_folder(folder);

    for (char **entry = names; entry && *entry; entry++)
        if (unlinkat(folder, *entry, 0) < 0)
            remove_tree_at(folder, *entry);
    return unlinkat(parent, name, folder < 0 ? 0 : AT_REMOVEDIR) == 0 || errno == ENOENT;
}

static bool address_at(int folder, const char *name, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    errno = ENAMETOOLONG;
    return snprintf(address->sun_path, sizeof address->sun_path, "/proc/self/fd/%d/%s", folder,
                    name)
         < (int)sizeof address->sun_path;
}

int unix_listen_at(int folder, const char *name, mode_t mode)
{
    g_auto(Fd) listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address;

    unlinkat(folder, name, 0);
    if (listener < 0 || !address_at(folder, name, &address)
        || bind(listener, (struct sockaddr *)&address, sizeof address) < 0
        || fchmodat(folder, name, mode, 0) < 0 || listen(listener, SOMAXCONN) < 0)
        return -1;
    return fd_steal(&listener);
}

int unix_connect_at(int folder, const char *name)
{
    g_auto(Fd) peer = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address;

    if (peer < 0 || !address_at(folder, name, &address)
        || TEMP_FAILURE_RETRY(connect(peer, (struct sockaddr *)&address, sizeof address)) < 0)
        return -1;
    return fd_steal(&peer);
}

int unix_connect(const char *path)
{
    g_autofree char *folder_path = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(Fd) folder = open(folder_path, O_PATH | O_DIRECTORY | O_CLOEXEC);

    return folder < 0 ? -1 : unix_connect_at(folder, name);
}

/* File systems on which a path means the same file on every host. */
static const uint32_t shared_file_systems[] = {
    0x00006969, /* NFS */
    0x0bd00bd0, /* Lustre */
    0x47504653, /* GPFS */
    0x19830326, /* BeeGFS */
    0x00c36400, /* Ceph */
    0xaad7aaea, /* PanFS */
    0xff534d42, /* CIFS */
    0xfe534d42, /* SMB2 */
    0x5346414f, /* OpenAFS */
    0x01161970, /* GFS2 */
    0x7461636f, /* OCFS2 */
};

bool path_is_shared(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct statfs system;

    if (statfs(folder, &system) < 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(shared_file_systems); i++)
        if ((uint32_t)system.f_type == shared_file_systems[i])
            return true;
    return false;
}
