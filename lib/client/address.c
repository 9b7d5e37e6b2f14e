#include "lib/client/address.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/account.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

/* A setting from the environment, else the first line of a file in the home, else NULL. */
static bool read_setting(const char *variable, const char *home, const char *file, char **value,
                         GError **error)
{
    g_autofree char *path = g_build_filename(home, file, NULL);
    const char *given = g_getenv(variable);

    *value = given && *given ? g_strdup(given) : NULL;
    if (*value || access(path, F_OK) < 0)
        return true;

    g_auto(GStrv) lines = text_read_lines(path, error);

    for (char **line = lines; line && *line && !*value; line++)
        if (**line)
            *value = g_strdup(*line);
    return lines != NULL;
}

static bool find_server_user(const char *home, struct address *address, GError **error)
{
    g_autofree char *user = NULL;

    if (!read_setting("PBS_SERVER_USER", home, "server_user", &user, error))
        return false;
    address->has_uid = user != NULL;
    if (!user || parse_user(user, &address->uid))
        return true;
    fail(error, PBSE_BADUSER, "the server's user, '%s', is not known on this host", user);
    return explain(error, "It is named by PBS_SERVER_USER, or else by %s/server_user", home);
}

static char *remedy_for(const struct address *address, const char *site)
{
    g_autofree char *home =
        address_is_socket(address) ? g_path_get_dirname(address->text) : g_strdup(site);
    g_autofree char *mark = g_build_filename(home, LOCAL_CLUSTER_FILE, NULL);

    if (access(mark, F_OK) == 0
        && (address_is_socket(address) || g_str_has_prefix(address->text, "127.0.0.1:")))
        return g_strdup_printf("That cluster is stopped. Start it with: pbs_local start %s", home);
    return g_strdup("Check that pbs_server is running, and that PBS_DEFAULT or the server_name "
                    "file names the right server");
}

/* A PBS home stands for the socket in it. */
static char *socket_named(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);

    return g_build_filename(absolute,
                            g_file_test(absolute, G_FILE_TEST_IS_DIR) ? SERVER_SOCKET : NULL, NULL);
}

static char *personal_socket(GError **error)
{
    g_autofree char *home = personal_home();

    if (g_file_test(home, G_FILE_TEST_IS_DIR))
        return g_build_filename(home, SERVER_SOCKET, NULL);
    fail(error, PBSE_NOSERVER, "cannot connect to server: none is configured");
    explain(error, "Set PBS_DEFAULT to the server's name, or start a cluster of your own with: "
                   "pbs_local start");
    return NULL;
}

bool address_find(const char *name, const char *home, struct address *address, GError **error)
{
    g_autofree char *socket = g_build_filename(home, SERVER_SOCKET, NULL);
    g_autofree char *chosen = g_strdup(name);

    if (!chosen && !read_setting("PBS_DEFAULT", home, "server_name", &chosen, error))
        return false;
    if ((!chosen || hostname_is_local(chosen)) && !strchr(chosen ?: "", ':')
        && access(socket, F_OK) == 0)
        address->text = g_canonicalize_filename(socket, NULL);
    else if (chosen)
        address->text = strchr(chosen, '/') ? socket_named(chosen) : g_strdup(chosen);
    else if (!(address->text = personal_socket(error)))
        return false;
    address->remedy = remedy_for(address, home);
    return find_server_user(home, address, error);
}

void address_clear(struct address *address)
{
    g_clear_pointer(&address->text, g_free);
    g_clear_pointer(&address->remedy, g_free);
}
