/* Files, folders and UNIX sockets, by descriptor. Every descriptor is opened close-on-exec. A
 * function without a GError leaves the cause of its failure in errno. */
#pragma once

#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>

/* A descriptor that is closed with its scope: `g_auto(Fd) file = open(...)`. */
typedef int Fd;
void fd_close(int fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, fd_close, -1)

static inline int fd_steal(int *fd)
{
    int stolen = *fd;

    *fd = -1;
    return stolen;
}

/* Whether more can be opened without coming near the limit. */
bool fd_has_plenty(void);
/* Opens /dev/null as each of 0, 1 and 2 that is closed, so that no socket is taken for one. */
void fd_fill_standard(void);

/* As pipe2(2). */
bool make_pipe(int *ends, int flags, GError **error);

bool write_all(int fd, const void *data, size_t size);
/* Everything up to the end of the file, with a NUL after it that its size does not count. More
 * than `limit` bytes is EFBIG. */
GBytes *read_all(int fd, size_t limit);
GBytes *read_file_at(int folder, const char *name);
/* A file's text, or NULL. */
char *read_text_at(int folder, const char *name);
/* Makes a file appear whole or not at all. It is not synced. */
bool write_file_at(int folder, const char *name, const void *data, size_t size, mode_t mode);

int open_folder_at(int parent, const char *path);
/* Makes a folder and its parents, where they are missing. */
bool make_folder(const char *path, mode_t mode, GError **error);
/* Whether a path's folder is on a network file system. */
bool path_is_shared(const char *path);
/* The names in a folder. */
GStrv list_folder(int folder);
/* The same, sorted, with n2 before n10. */
GStrv list_folder_in_order(int folder);
/* Removes a file, or a folder with all that it holds. Follows no link. */
bool remove_tree_at(int parent, const char *name);

/* These reach the socket through its folder, so its path may be of any length. Listening replaces
 * a socket that is left over, and gives a non-blocking descriptor. */
int unix_listen_at(int folder, const char *name, mode_t mode);
int unix_connect_at(int folder, const char *name);
int unix_connect(const char *path);
