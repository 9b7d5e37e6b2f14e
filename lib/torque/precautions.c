/* log.h's checks for a daemon that runs as root. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/text.h"
#include "lib/torque/log.h"

/* TORQUE's bounds for the system's own users and groups, and for the caller's buffer. */
#define LAST_SYSTEM_UID 10
#define LAST_SYSTEM_GID 9
#define MESSAGE_SIZE 1024

int chk_file_sec_stderr;

static int check_one(const char *path, bool is_folder, bool sticky, mode_t forbidden)
{
    struct stat status;

    if (stat(path, &status) < 0)
        return errno;
    if (status.st_uid > LAST_SYSTEM_UID)
        return EPERM;
    if (is_folder != S_ISDIR(status.st_mode))
        return ENOTDIR;
    if (status.st_gid <= LAST_SYSTEM_GID)
        forbidden &= ~S_IWGRP;
    if (sticky && is_folder && status.st_mode & S_ISVTX)
        forbidden &= ~S_IWOTH;
    return status.st_mode & forbidden ? EACCES : 0;
}

static int check_folders_above(const char *path, bool sticky)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    int code = 0;

    for (char *slash; !code && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        code = check_one(*folder ? folder : "/", true, sticky, S_IWGRP | S_IWOTH);
    }
    return code;
}

int chk_file_sec(const char *path, int is_folder, int sticky, int forbidden, int whole_path,
                 char *message)
{
    g_autofree char *target = realpath(path, NULL);
    int code = target ? check_one(target, is_folder, sticky, (mode_t)forbidden) : errno;

    if (target && !code && whole_path)
        code = check_folders_above(path, sticky) ?: check_folders_above(target, sticky);

    g_autofree char *fault =
        code ? g_strdup_printf("%s is not safe for root to use: %s", path, g_strerror(code)) : NULL;

    if (message)
        g_strlcpy(message, fault ?: "", MESSAGE_SIZE);
    if (fault && chk_file_sec_stderr)
        fprintf(stderr, "%s\n", fault);
    else if (fault)
        log_err(-1, "chk_file_sec", fault);
    return code;
}

int setup_env(char *file)
{
    g_auto(GStrv) lines = file && *file ? text_read_lines(file, NULL) : g_new0(char *, 1);
    g_auto(GStrv) before = g_get_environ();
    int count = 0;

    if (!lines)
        return -1;
    clearenv();
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) pair = g_strsplit(*line, "=", 2);
        const char *value = pair[0] ? pair[1] ?: g_environ_getenv(before, pair[0]) : NULL;

        count += value && setenv(pair[0], value, 1) == 0;
    }
    return count;
}
