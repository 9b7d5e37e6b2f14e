#include "clients/detect/folder.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

char *folder_choose(const char *given, const char *variable, const char *installed)
{
    const char *named = g_getenv(variable);

    if (given)
        return *given ? g_canonicalize_filename(given, NULL) : g_strdup(given);
    return named && *named ? g_canonicalize_filename(named, NULL) : data_path(installed);
}

static bool is_leftover(const char *name)
{
    static const char *const patterns[] = {
        ".*",    "#*#",   "*~",     "*.bak",    "*.old",   "*.orig",
        "*.rej", "*.swp", "*.save", "*.dpkg-*", "*.ucf-*", "*.rpm*",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (text_matches(patterns[i], name))
            return true;
    return false;
}

GStrv folder_names(const char *folder, GError **error)
{
    g_auto(Fd) opened = open_folder_at(AT_FDCWD, folder);
    g_auto(GStrv) all = opened >= 0 ? list_folder_in_order(opened) : NULL;

    if (!all) {
        fail_errno(error, "cannot read the folder %s", *folder ? folder : "''");
        return NULL;
    }

    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (char **name = all; *name; name++)
        if (!is_leftover(*name))
            g_strv_builder_add(names, *name);
    return g_strv_builder_end(names);
}

bool file_is_readable(const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) < 0 || access(path, R_OK) < 0)
        return fail_errno(error, "cannot read %s", path);
    return S_ISREG(status.st_mode) || fail(error, PBSE_IVALREQ, "%s is not a plain file", path);
}
