#include "mom/spool/site_script.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "mom/spool/settings.h"

#define MOST_OUTPUT_BYTES 65536
#define LONGEST_COMPLAINT 1024

const struct hook known_hooks[] = {
    {HOOKS_BEFORE_AS_ROOT, true, "prologue"},
    {HOOKS_BEFORE_AS_ROOT, false, "prologue.parallel"},
    {HOOKS_BEFORE_AS_USER, true, "prologue.user"},
    {HOOKS_BEFORE_AS_USER, false, "prologue.user.parallel"},
    {HOOKS_BEFORE_AS_USER, true, "own prologue", "Resource_List.prologue"},
    {HOOKS_BEFORE_CANCEL, true, "epilogue.precancel"},
    {HOOKS_AFTER_AS_USER, true, "own epilogue", "Resource_List.epilogue"},
    {HOOKS_AFTER_AS_USER, true, "epilogue.user"},
    {HOOKS_AFTER_AS_USER, false, "epilogue.user.parallel"},
    {HOOKS_AFTER_AS_ROOT, true, "epilogue"},
    {HOOKS_AFTER_AS_ROOT, false, "epilogue.parallel"},
    {0},
};

char *site_hook_path(const struct attrs *settings, const struct hook *hook)
{
    g_autofree char *path =
        g_build_filename(attrs_get(settings, SETTING_HOOKS) ?: "", hook->name, NULL);

    return faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0 ? g_steal_pointer(&path)
                                                                     : NULL;
}

bool site_script_is_safe(const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) < 0)
        return fail_errno(error, "cannot run %s", path);
    if (!S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR))
        return fail(error, PBSE_PERM, "%s is not an executable file", path);
    if ((status.st_uid != 0 && status.st_uid != getuid()) || status.st_mode & (S_IWGRP | S_IWOTH))
        return fail(error, PBSE_PERM,
                    "%s is not run, because others than the mom's user can change it", path);
    return true;
}

char *site_script_search_path(const struct attrs *settings)
{
    g_auto(GStrv) folders =
        g_strsplit(attrs_get_member(settings, SETTING_ENVIRONMENT, "PATH") ?: "", ":", -1);
    g_autoptr(GString) path = g_string_new(NULL);

    for (char **folder = folders; *folder; folder++)
        if (**folder == '/')
            g_string_append_printf(path, "%s%s", path->len ? ":" : "", *folder);
    return g_strdup(path->len ? path->str : DEFAULT_PATH);
}

char *health_complaint(int output)
{
    g_autofree char *text = g_malloc0(MOST_OUTPUT_BYTES + 1);
    g_auto(GStrv) lines =
        g_strsplit(pread(output, text, MOST_OUTPUT_BYTES, 0) > 0 ? text : "", "\n", -1);

    for (char **line = lines; *line; line++) {
        if (g_ascii_strncasecmp(g_strstrip(*line), "ERROR", strlen("ERROR")) != 0)
            continue;

        g_autofree char *start = g_strndup(*line, LONGEST_COMPLAINT);

        return g_strdelimit(text_printable(start), ",", ';');
    }
    return NULL;
}
