#include "lib/client/address.h"

#include <netdb.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/account.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/wire/tcp.h"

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

static bool is_local_cluster(const char *home)
{
    g_autofree char *mark = g_build_filename(home, LOCAL_CLUSTER_FILE, NULL);

    return access(mark, F_OK) == 0;
}

static char *socket_for(const struct address *address, const char *site)
{
    if (address_is_socket(address))
        return g_strdup(address->text);
    return g_str_has_prefix(address->text, "127.0.0.1:") && is_local_cluster(site)
             ? g_build_filename(site, SERVER_SOCKET, NULL)
             : NULL;
}

static char *remedy_for(const struct address *address)
{
    g_autofree char *home = address->socket ? g_path_get_dirname(address->socket) : NULL;

    if (home && is_local_cluster(home))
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
    address->socket = socket_for(address, home);
    address->remedy = remedy_for(address);
    return find_server_user(home, address, error);
}

static bool host_is_known(const char *text)
{
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;
    struct addrinfo *places;

    if (!tcp_split(text, &host, &port, NULL) || getaddrinfo(host, NULL, NULL, &places) != 0)
        return false;
    freeaddrinfo(places);
    return true;
}

bool address_is_deserted(const struct address *address)
{
    struct stat file;

    return address->socket ? stat(address->socket, &file) < 0 || !S_ISSOCK(file.st_mode)
                           : !host_is_known(address->text);
}

/* An empty file takes the socket's place. With nothing there, address_find() could go on to another
 * server, to which this one's jobs are unknown. */
bool address_desert(const char *home, GError **error)
{
    g_autofree char *socket = g_build_filename(home, SERVER_SOCKET, NULL);

    unlink(socket);
    return (mknod(socket, S_IFREG, 0) == 0 && chmod(socket, 0666) == 0)
        || fail_errno(error, "cannot replace %s", socket);
}

void address_clear(struct address *address)
{
    g_clear_pointer(&address->socket, g_free);
    g_clear_pointer(&address->text, g_free);
    g_clear_pointer(&address->remedy, g_free);
}
