#include "clients/user/qsub/request_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

/* Options can name programs for the job to run, and anybody can leave a file in /tmp. */
static bool is_planted(const char *path, const struct stat *file)
{
    struct stat folder;

    if (file->st_uid == 0 || file->st_uid == getuid() || stat(".", &folder) < 0
        || !(folder.st_mode & S_IWOTH))
        return false;
    say_warning("%s has no effect: it is another user's, in a folder that all can write to", path);
    return true;
}

GStrv request_files(const char *name, const char *also)
{
    g_autofree char *own = g_strconcat(".", name, NULL);
    g_autofree char *site = g_build_filename(site_home(), name, NULL);
    g_autofree char *home = g_build_filename(g_get_home_dir(), own, NULL);
    const char *paths[] = {site, also, home, own};
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    struct stat last = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct stat file;

        if (!paths[i] || stat(paths[i], &file) < 0
            || (file.st_ino == last.st_ino && file.st_dev == last.st_dev)
            || (paths[i] == own && is_planted(own, &file)))
            continue;
        g_strv_builder_add(found, paths[i]);
        last = file;
    }
    return g_strv_builder_end(found);
}

bool request_file_read(const char *path, line_taker *take, void *context, GError **error)
{
    g_auto(GStrv) lines = text_read_lines(path, error);

    for (guint i = 0; lines && lines[i]; i++) {
        g_autofree char *place = g_strdup_printf("Line %u of %s", i + 1, path);

        if (*lines[i] && !take(context, lines[i], place, error))
            return explain(error, "%s: %s", place, error_hint(*error) ?: lines[i]);
    }
    return lines != NULL;
}
