#include "lib/torque/connection.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/client/servers.h"
#include "lib/torque/pbs_ifl.h"

#define MOST_CONNECTIONS 65534
/* Maui copies a message, with words of its own, into 1024 bytes. */
#define LONGEST_MESSAGE 700

struct connection {
    GMutex lock;
    char *name; /* as it was given */
    pid_t pid;  /* of the process that `servers` are for */
    struct servers servers;
    struct client *client;
    GString *warnings; /* of the call that is under way */
    char *message;     /* of the last */
};

char *pbs_server = "";

static GMutex table_lock;
static GPtrArray *table; /* by handle less one, with NULL in the gaps */

static void clear_connection(void *data)
{
    struct connection *connection = data;

    if (connection->pid == getpid())
        servers_clear(&connection->servers);
    g_string_free(connection->warnings, TRUE);
    g_mutex_clear(&connection->lock);
    g_free(connection->message);
    g_free(connection->name);
}

static void let_go(struct connection *connection)
{
    g_mutex_unlock(&connection->lock);
    g_atomic_rc_box_release_full(connection, clear_connection);
}

typedef struct connection Held;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Held, let_go)

static void **place_of(int handle)
{
    return table && handle > 0 && (guint)handle <= table->len && table->pdata[handle - 1]
             ? &table->pdata[handle - 1]
             : NULL;
}

static struct connection *hold(int handle, GError **error)
{
    g_mutex_lock(&table_lock);

    struct connection *connection =
        place_of(handle) ? g_atomic_rc_box_acquire(*place_of(handle)) : NULL;

    g_mutex_unlock(&table_lock);
    if (connection)
        g_mutex_lock(&connection->lock);
    else
        refuse(error, PBSE_IVALREQ, "%d is not a handle from pbs_connect()", handle);
    return connection;
}

/* A child leaves its parent's sockets alone. A daemon may have closed them, and used their numbers
 * again. */
static struct client *client_of(struct connection *connection, GError **error)
{
    if (connection && connection->pid != getpid()) {
        connection->pid = getpid();
        connection->servers = (struct servers){0};
        connection->client = NULL;
    }
    if (connection && !connection->client)
        connection->client = servers_get(&connection->servers, connection->name, error);
    return connection ? connection->client : NULL;
}

static void add_warning(struct connection *connection, const char *text)
{
    g_string_append_printf(connection->warnings, "%swarning: %s",
                           connection->warnings->len ? "\n" : "", text);
}

bool connection_call(int handle, enum message_type type, const void *arguments, void *result,
                     GError **error)
{
    g_autoptr(Held) connection = hold(handle, error);
    struct client *client = client_of(connection, error);

    if (!client || !client_call(client, type, arguments, result, error))
        return false;
    for (guint i = 0; i < client_warnings(client)->len; i++)
        add_warning(connection, client_warnings(client)->pdata[i]);
    return true;
}

bool connection_list(int handle, struct status_args query,
                     void (*visit)(const struct object_status *object, void *context),
                     void *context, GError **error)
{
    g_autoptr(Held) connection = hold(handle, error);
    struct client *client = client_of(connection, error);

    return client && client_list(client, query, visit, context, error);
}

static void keep_object(const struct object_status *object, void *found)
{
    object_status_clear(found);
    *(struct object_status *)found =
        (struct object_status){g_strdup(object->name), attrs_copy(&object->attributes)};
}

bool connection_look_up(int handle, enum object_kind kind, const char *name, const char *wanted,
                        struct object_status *found, GError **error)
{
    g_auto(GStrv) names = g_strsplit(wanted, ",", -1);

    /* The server would take these for a queue, a property, or all. */
    if (kind == OBJECT_JOB && !g_ascii_isdigit(*name))
        return refuse(error, PBSE_UNKJOBID, "A job's id starts with its number");
    if (kind == OBJECT_NODE && strchr(":", *name))
        return refuse(error, PBSE_UNKNODE, "No node is named");
    return connection_list(handle,
                           (struct status_args){kind, (char *)name, {g_strv_length(names), names}},
                           keep_object, found, error);
}

char *connection_server_name(int handle, GError **error)
{
    g_autoptr(Held) connection = hold(handle, error);
    struct client *client = client_of(connection, error);

    return client ? g_strdup(client_server_name(client, error)) : NULL;
}

static bool is_own_server(int handle, const char *given, GError **error)
{
    g_autoptr(Held) connection = hold(handle, error);
    struct client *client = client_of(connection, error);
    const char *own = client ? client_server_name(client, error) : NULL;
    g_autofree char *host = g_strndup(given, strcspn(given, ":"));

    return own
        && (hostname_equal(host, own) || text_equal(given, connection->name)
            || address_has(client_address(client), given)
            || refuse(error, PBSE_NOSUP, "This connection is to the server %s, and not to %s", own,
                      given));
}

char *connection_local_name(int handle, const char *given, GError **error)
{
    const char *text = given ?: "";
    const char *at = strchrnul(text, '@');

    return !*at || !at[1] || is_own_server(handle, at + 1, error)
             ? g_strndup(text, (gsize)(at - text))
             : NULL;
}

void connection_warn(int handle, const char *format, ...)
{
    g_autoptr(Held) connection = hold(handle, NULL);
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    if (connection)
        add_warning(connection, text);
}

void connection_pass_over(int handle, const char *extend)
{
    if (extend && *extend)
        connection_warn(handle, "the extension '%.100s' has no effect on this call", extend);
}

static int code_of(const GError *error)
{
    return !error ? PBSE_NONE : error->code > PBSE_ ? error->code : PBSE_SYSTEM;
}

int connection_conclude(int handle, const GError *error)
{
    g_autoptr(Held) connection = hold(handle, NULL);
    g_autofree char *cause = error ? error_describe(error) : NULL;

    if (connection) {
        const char *message = cause ?: connection->warnings->str;

        g_free(connection->message);
        connection->message = *message ? g_strndup(message, LONGEST_MESSAGE) : NULL;
        g_string_truncate(connection->warnings, 0);
    }
    pbs_errno = code_of(error);
    return code_of(error);
}

int connection_refuse(int handle, int code, const char *hint)
{
    g_autoptr(GError) error = NULL;

    error_refuse(&error, code, "%s", hint);
    return connection_conclude(handle, error);
}

static int open_handle(const char *name, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table_lock);
    guint index;

    table = table ?: g_ptr_array_new();
    if (!g_ptr_array_find(table, NULL, &index))
        index = table->len;
    if (index >= MOST_CONNECTIONS)
        return refuse(error, PBSE_NOCONNECTS, "A process may have %d", MOST_CONNECTIONS);

    struct connection *connection = g_atomic_rc_box_new0(struct connection);

    g_mutex_init(&connection->lock);
    connection->name = g_strdup(name);
    connection->warnings = g_string_new(NULL);
    g_ptr_array_set_size(table, (int)MAX(table->len, index + 1));
    table->pdata[index] = connection;
    return (int)index + 1;
}

int pbs_connect(char *server)
{
    g_autoptr(GError) error = NULL;
    int handle = open_handle(server, &error);
    g_autofree char *name = handle ? connection_server_name(handle, &error) : NULL;

    if (name)
        pbs_server = (char *)g_intern_string(name);
    else if (handle)
        pbs_disconnect(handle);
    return -connection_conclude(0, error) ?: handle;
}

int pbs_disconnect(int handle)
{
    g_mutex_lock(&table_lock);

    struct connection *connection = place_of(handle) ? g_steal_pointer(place_of(handle)) : NULL;

    g_mutex_unlock(&table_lock);
    if (!connection)
        return pbs_errno = PBSE_IVALREQ;
    g_atomic_rc_box_release_full(connection, clear_connection);
    return 0;
}

char *pbs_geterrmsg(int handle)
{
    g_autoptr(Held) connection = hold(handle, NULL);

    return connection ? g_strdup(connection->message) : NULL;
}

int pbs_query_max_connections(void)
{
    return MOST_CONNECTIONS;
}
