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

static char *socket_for(const struct endpoint *endpoint, const char *site)
{
    if (endpoint_is_socket(endpoint))
        return g_strdup(endpoint->text);
    return g_str_has_prefix(endpoint->text, "127.0.0.1:") && home_has_local_cluster(site)
             ? g_build_filename(site, SERVER_SOCKET, NULL)
             : NULL;
}

static char *remedy_for(const struct address *address)
{
    const char *socket = address->count == 1 ? address->endpoints->socket : NULL;
    g_autofree char *home = socket ? g_path_get_dirname(socket) : NULL;

    if (home && home_has_local_cluster(home))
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

/* A path may have commas of its own. */
static GStrv split_list(const char *list)
{
    g_autofree char *folder = g_path_get_dirname(list);
    bool is_path = strchr(list, '/') && strchr(list, ',')
                && (access(list, F_OK) == 0
                    || (!strchr(strrchr(list, '/'), ',') && access(folder, F_OK) == 0));
    GStrv names = g_strsplit(list, ",", is_path ? 1 : -1);

    for (char **name = names; *name && names[1]; name++)
        g_strstrip(*name);
    return names;
}

/* Programs ask pbs_default() for a name, and connect to that. */
static char *default_list_with(const char *name, const char *home)
{
    g_autofree char *list = NULL;

    read_setting("PBS_DEFAULT", home, "server_name", &list, NULL);

    g_auto(GStrv) names = split_list(list ?: "");

    return g_strv_contains((const char *const *)names, name) ? g_steal_pointer(&list) : NULL;
}

static char *resolve(const char *name, const char *home)
{
    g_autofree char *socket = g_build_filename(home, SERVER_SOCKET, NULL);

    if (hostname_is_local(name) && !strchr(name, ':') && access(socket, F_OK) == 0)
        return g_canonicalize_filename(socket, NULL);
    return strchr(name, '/') ? socket_named(name) : g_strdup(name);
}

static char *choose(const char *name, const char *home, GError **error)
{
    g_autofree char *socket = g_build_filename(home, SERVER_SOCKET, NULL);
    char *setting;

    if (name)
        return default_list_with(name, home) ?: g_strdup(name);
    if (!read_setting("PBS_DEFAULT", home, "server_name", &setting, error) || setting)
        return setting;
    return access(socket, F_OK) == 0 ? g_canonicalize_filename(socket, NULL)
                                     : personal_socket(error);
}

bool address_find(const char *name, const char *home, struct address *address, GError **error)
{
    g_autofree char *chosen = choose(name, home, error);

    if (!chosen)
        return false;

    g_auto(GStrv) names = split_list(chosen);

    if (!*names || g_strv_contains((const char *const *)names, ""))
        return fail(error, PBSE_BADHOST, "the list of servers, '%s', has an empty name", chosen);

    GString *text = g_string_new(NULL);

    address->count = g_strv_length(names);
    address->endpoints = g_new(struct endpoint, address->count);
    address->latest = g_new0(int, 1);
    for (guint i = 0; i < address->count; i++) {
        struct endpoint *endpoint = &address->endpoints[i];

        *endpoint = (struct endpoint){g_strdup(names[i]), resolve(names[i], home)};
        endpoint->socket = socket_for(endpoint, home);
        g_string_append_printf(text, "%s%s", i ? "," : "", endpoint->text);
    }
    address->text = g_string_free(text, FALSE);
    address->remedy = remedy_for(address);
    return find_server_user(home, address, error);
}

bool address_has(const struct address *address, const char *name)
{
    for (guint i = 0; i < address->count; i++)
        if (text_equal(name, address->endpoints[i].name)
            || text_equal(name, address->endpoints[i].text))
            return true;
    return text_equal(name, address->text);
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

    for (guint i = 0; i < address->count; i++) {
        const struct endpoint *endpoint = &address->endpoints[i];

        if (endpoint->socket ? stat(endpoint->socket, &file) == 0 && S_ISSOCK(file.st_mode)
                             : host_is_known(endpoint->text))
            return false;
    }
    return true;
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
    for (guint i = 0; i < address->count; i++) {
        g_free(address->endpoints[i].name);
        g_free(address->endpoints[i].text);
        g_free(address->endpoints[i].socket);
    }
    address->count = 0;
    g_clear_pointer(&address->endpoints, g_free);
    g_clear_pointer(&address->latest, g_free);
    g_clear_pointer(&address->text, g_free);
    g_clear_pointer(&address->remedy, g_free);
}
