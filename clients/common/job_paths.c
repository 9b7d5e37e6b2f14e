/* The paths that job_flags.h's flags name. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "clients/common/job_flags.h"
#include "lib/base/hostname.h"
#include "lib/base/say.h"

void job_flags_expand_user(GString *text)
{
    static const char *const forms[] = {"${USER}", "$USER", "${LOGNAME}", "$LOGNAME"};

    for (size_t i = 0; i < G_N_ELEMENTS(forms) && strchr(text->str, '$'); i++)
        g_string_replace(text, forms[i], g_get_user_name(), 0);
}

char *job_flags_absolute_path(const char *given, const char *work_folder)
{
    const struct attr folders[] = {
        {"~", g_get_home_dir()},           {"$HOME", g_get_home_dir()},
        {"${HOME}", g_get_home_dir()},     {"$PBS_O_WORKDIR", work_folder},
        {"${PBS_O_WORKDIR}", work_folder}, {".", work_folder},
    };
    g_autoptr(GString) path = g_string_new(given);

    job_flags_expand_user(path);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        size_t length = strlen(folders[i].name);

        if (g_str_has_prefix(path->str, folders[i].name) && strchr("/", path->str[length]))
            return g_build_filename(folders[i].value, "/", path->str + length, NULL);
    }
    return g_build_filename(*given == '/' ? "/" : work_folder, path->str, NULL);
}

/* A colon may also be part of a file's name, as in run-12:00.log. */
static char *host_of(const char *given)
{
    size_t length = strcspn(given, ":/");
    g_autofree char *host = g_strndup(given, length);

    return given[length] == ':' && (given[length + 1] == '/' || hostname_is_local(host))
             ? g_steal_pointer(&host)
             : NULL;
}

/* `warned` has the last folder that was warned of, since both streams usually share one. */
static void warn_if_unwritable(const char *path, bool names_folder, GString *warned)
{
    g_autofree char *folder = names_folder ? g_strdup(path) : g_path_get_dirname(path);

    if (strchr(folder, '$') || strcmp(folder, warned->str) == 0 || access(path, W_OK) == 0
        || access(folder, W_OK) == 0)
        return;
    if (errno == ENOENT)
        say_warning("there is no folder %s; unless it is made in time, the job's output will be "
                    "kept on its node",
                    folder);
    else
        say_warning("you cannot write in %s, so the job's output will be kept on its node", folder);
    g_string_assign(warned, folder);
}

static void resolve_path(struct attrs *attributes, const char *name, const char *work_folder,
                         GString *warned)
{
    const char *given = attrs_get(attributes, name);

    if (!given)
        return;

    g_autofree char *host = host_of(given);
    g_autofree char *path =
        job_flags_absolute_path(host ? given + strlen(host) + 1 : given, work_folder);
    bool here = !host || hostname_is_local(host);
    bool names_folder =
        here && !g_str_has_suffix(path, "/") && g_file_test(path, G_FILE_TEST_IS_DIR);

    if (here)
        warn_if_unwritable(path, names_folder, warned);
    attrs_setf(attributes, name, "%s:%s%s", host ?: g_get_host_name(), path,
               names_folder ? "/" : "");
}

static void resolve_program(struct attrs *attributes, const char *name, const char *work_folder)
{
    const char *given = attrs_get(attributes, name);
    g_autofree char *path = given && *given ? job_flags_absolute_path(given, work_folder) : NULL;

    if (!path)
        return;
    if (access(path, X_OK) < 0)
        say_warning("%s cannot be run on this host: %s", path, g_strerror(errno));
    attrs_set(attributes, name, path);
}

void job_flags_resolve_paths(struct attrs *attributes, const char *work_folder)
{
    g_autoptr(GString) warned = g_string_new(NULL);

    resolve_path(attributes, "Output_Path", work_folder, warned);
    resolve_path(attributes, "Error_Path", work_folder, warned);
    resolve_program(attributes, "Resource_List.prologue", work_folder);
    resolve_program(attributes, "Resource_List.epilogue", work_folder);
}
