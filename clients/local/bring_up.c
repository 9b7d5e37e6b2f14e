#include "clients/local/bring_up.h"

#include <unistd.h>

#include "clients/common/servers.h"
#include "clients/local/daemons.h"
#include "lib/base/account.h"
#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/units.h"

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
static const char *own_node_among(const struct cluster *cluster, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        int64_t number;

        if (name[0] == 'n' && name[1] != '0'
            && parse_integer(name + 1, 1, cluster->shape.nodes, &number))
            return name;
    }
    return NULL;
}

static bool await_nodes(struct client *client, const struct cluster *cluster, GError **error)
{
    struct condition is_down = {"state", COMPARE_IN, "down"};
    gint64 deadline = g_get_monotonic_time() + NODES_PATIENCE_S * G_TIME_SPAN_SECOND;

    for (gulong pause_us = 1000;; pause_us = MIN(pause_us * 3 / 2, 50000)) {
        g_autoptr(GPtrArray) down = list_names(
            client, (struct status_args){OBJECT_NODE, .conditions = {1, &is_down}}, error);
        const char *missing = down ? own_node_among(cluster, down) : NULL;

        if (!missing)
            return down != NULL;
        if (g_get_monotonic_time() > deadline) {
            fail(error, PBSE_SYSTEM, "node %s has not come up in %d seconds", missing,
                 NODES_PATIENCE_S);
            return explain(error, "See %s/nodes/%s/%s", cluster->home, missing, MOM_LOG);
        }
        g_usleep(pause_us);
    }
}

bool cluster_bring_up(struct cluster *cluster, GError **error)
{
    g_autoptr(GArray) members = cluster_members(cluster);
    g_autoptr(Client) client = members_start(members, error) ? client_new(NULL, error) : NULL;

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
