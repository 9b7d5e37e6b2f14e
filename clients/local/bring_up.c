#include "clients/local/bring_up.h"

#include <sys/stat.h>

#include <string.h>
#include <unistd.h>

#include "clients/common/servers.h"
#include "clients/local/daemons.h"
#include "lib/base/account.h"
#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/units.h"
#include "lib/wire/details.h"

#define NODES_PATIENCE_S 60

/* What an interrupted first start has already made is no error. */
static bool manage(struct client *client, struct manage_args request, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (client_call(client, MSG_MANAGE, &request, NULL, &cause) || cause->code == PBSE_QUEEXIST
        || cause->code == PBSE_NODEEXIST)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool configure(struct client *client, struct cluster *cluster, GError **error)
{
    g_autoptr(Account) starter = account_by_uid(geteuid());
    g_autofree char *manager =
        g_strconcat(starter ? starter->name : "root", "@", g_get_host_name(), NULL);
    struct change queue[] = {{"queue_type", CHANGE_SET, "Execution"},
                             {"enabled", CHANGE_SET, "True"},
                             {"started", CHANGE_SET, "True"}};
    struct change server[] = {
        {"default_queue", CHANGE_SET, "batch"},
        {"scheduling", CHANGE_SET, "True"},
        {"keep_completed", CHANGE_SET, "300"},
        {"managers", CHANGE_SET, manager},
        {"acl_roots", geteuid() == 0 ? CHANGE_SET : CHANGE_UNSET, "root"},
    };

    for (int node = 1; node <= cluster->shape.nodes; node++) {
        g_autofree char *name = cluster_node_name(node);

        if (!manage(client, (struct manage_args){MANAGE_CREATE, OBJECT_NODE, name}, error))
            return false;
    }
    cluster->configured = true;
    return manage(client,
                  (struct manage_args){
                      MANAGE_CREATE, OBJECT_QUEUE, "batch", {G_N_ELEMENTS(queue), queue}},
                  error)
        && manage(
               client,
               (struct manage_args){MANAGE_SET, OBJECT_SERVER, "", {G_N_ELEMENTS(server), server}},
               error)
        && cluster_save(cluster, error);
}

/* One that was deleted with qmgr is not waited for, and nor is one that has no mom here. */
static bool is_own_node(const struct cluster *cluster, const char *name)
{
    int64_t number;

    return name[0] == 'n' && name[1] != '0'
        && parse_integer(name + 1, 1, cluster->shape.nodes, &number);
}

struct roll_call {
    const struct cluster *cluster;
    GPtrArray *missing;
    GPtrArray *unhealthy;
};

static void note_down_node(const struct object_status *node, void *context)
{
    const struct roll_call *call = context;
    bool has_reported =
        strstr(attrs_get(&node->attributes, "status") ?: "", "," STATUS_MESSAGE "=");

    if (is_own_node(call->cluster, node->name))
        g_ptr_array_add(has_reported ? call->unhealthy : call->missing, g_strdup(node->name));
}

static bool await_nodes(struct client *client, const struct cluster *cluster, GError **error)
{
    struct condition is_down = {"state", COMPARE_IN, "down"};
    gint64 deadline = g_get_monotonic_time() + NODES_PATIENCE_S * G_TIME_SPAN_SECOND;

    for (gulong pause_us = 1000;; pause_us = MIN(pause_us * 3 / 2, 50000)) {
        g_autoptr(GPtrArray) absent = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) unhealthy = g_ptr_array_new_with_free_func(g_free);

        if (!client_list(client, (struct status_args){OBJECT_NODE, .conditions = {1, &is_down}},
                         note_down_node, &(struct roll_call){cluster, absent, unhealthy}, error))
            return false;

        const char *missing = absent->len ? absent->pdata[0] : NULL;

        for (guint i = 0; !missing && i < unhealthy->len; i++)
            say_warning("node %s is down for its health check; pbsnodes shows the message",
                        (const char *)unhealthy->pdata[i]);
        if (!missing)
            return true;
        if (g_get_monotonic_time() > deadline) {
            fail(error, PBSE_SYSTEM, "node %s has not come up in %d seconds", missing,
                 NODES_PATIENCE_S);
            return explain(error, "See %s/nodes/%s/%s", cluster->home, missing, MOM_LOG);
        }
        g_usleep(pause_us);
    }
}

/* munged would check this itself, but for --force. */
static bool key_is_private(const struct cluster *cluster, GError **error)
{
    g_autofree char *key = cluster_path(cluster, MUNGE_KEY);
    struct stat status;

    if (stat(key, &status) < 0 || !(status.st_mode & (S_IRWXG | S_IRWXO)))
        return true;
    fail(error, PBSE_BADCRED, "%s is open to other users", key);
    return explain(error, "Whoever has it can pass for any user. Run: chmod 600 %s", key);
}

bool cluster_bring_up(struct cluster *cluster, GError **error)
{
    g_autoptr(GArray) members = cluster_members(cluster);
    g_autoptr(Client) client = key_is_private(cluster, error) && members_start(members, error)
                                 ? client_new(NULL, error)
                                 : NULL;

    return client && (cluster->configured || configure(client, cluster, error))
        && await_nodes(client, cluster, error);
}

guint cluster_running_jobs(void)
{
    struct condition is_running = {"job_state", COMPARE_IN, "R,S,E"};
    g_autoptr(Client) client = client_new(NULL, NULL);

    if (client)
        client_set_patience(client, 0);

    g_autoptr(GPtrArray) ids =
        client ? list_names(client,
                            (struct status_args){OBJECT_JOB, .conditions = {1, &is_running}}, NULL)
               : NULL;

    return ids ? ids->len : 0;
}
