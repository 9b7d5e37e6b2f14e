#include "lib/base/paths.h"

#include <glib.h>
#include <unistd.h>

static const struct {
    const char *under_prefix;
    const char *configured;
} folders[] = {
    [PROGRAM_COMMAND] = {"/bin", BINDIR},
    [PROGRAM_DAEMON] = {"/sbin", SBINDIR},
    [PROGRAM_HELPER] = {"/libexec/capstan", PKGLIBEXECDIR},
};

/* The prefix that this program was found under, if that has the default layout. It differs from
 * the configured one in a build tree, and in an installation that was staged or moved. */
static char *running_prefix(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ?: "");

    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (g_str_has_suffix(folder, folders[i].under_prefix))
            return g_strndup(folder, strlen(folder) - strlen(folders[i].under_prefix));
    return NULL;
}

char *program_folder(enum program_kind kind)
{
    g_autofree char *prefix = running_prefix();
    g_autofree char *helpers =
        prefix ? g_strconcat(prefix, folders[PROGRAM_HELPER].under_prefix, NULL) : NULL;

    if (helpers && g_file_test(helpers, G_FILE_TEST_IS_DIR))
        return g_strconcat(prefix, folders[kind].under_prefix, NULL);
    return g_strdup(folders[kind].configured);
}

char *program_path(enum program_kind kind, const char *name)
{
    g_autofree char *folder = program_folder(kind);

    return g_build_filename(folder, name, NULL);
}

char *data_path(const char *name)
{
    g_autofree char *prefix = running_prefix();
    g_autofree char *near = prefix ? g_strconcat(prefix, "/share/capstan", NULL) : NULL;

    return g_build_filename(near && g_file_test(near, G_FILE_TEST_IS_DIR) ? near : PKGDATADIR, name,
                            NULL);
}

const char *site_home(void)
{
    const char *home = g_getenv("PBS_HOME");

    return home && *home ? home : DEFAULT_PBS_HOME;
}

char *personal_home(void)
{
    const char *state = g_getenv("XDG_STATE_HOME");

    if (state && g_path_is_absolute(state))
        return g_build_filename(state, "capstan", NULL);
    return g_build_filename(g_get_home_dir(), ".local", "state", "capstan", NULL);
}

bool home_has_local_cluster(const char *home)
{
    g_autofree char *path = g_build_filename(home, LOCAL_CLUSTER_FILE, NULL);

    return access(path, F_OK) == 0;
}
