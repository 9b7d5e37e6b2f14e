#include "server/sim/setup.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/nodes/nodes_file.h"
#include "server/sim/policies.h"

static const char only_queue[] =
    "create queue batch queue_type = Execution, enabled = True, started = True\n"
    "set server default_queue = batch\n";

/* A trace's jobs come from one host, are all to be scheduled, and are of no use once they end. */
static const char for_replay[] = "set server scheduling = True, keep_completed = 0\n"
                                 "unset queue @default keep_completed\n"
                                 "unset server acl_host_enable\n"
                                 "unset queue @default acl_host_enable\n";

static bool run_text(struct server *server, const char *origin, const char *text, GError **error)
{
    g_autoptr(Script) script = script_new();

    return script_add_text(script, origin, text, error) && script_run(script, server, error);
}

/* The core starts from what a new store would hold. */
static bool load_first_records(struct server *server, GError **error)
{
    struct batch *first = batch_new();
    bool loaded = true;

    config_write_first(first, "sim", 0);
    for (guint i = 0; loaded && i < first->writes->len; i++) {
        const struct write *write = &g_array_index(first->writes, struct write, i);

        loaded = server_load(server, write->table, write->key, write->value, error);
    }
    batch_free(first);
    return loaded;
}

/* Jobs may ask such a machine for as many nodes as it has CPUs. */
static bool add_plain_nodes(struct server *server, const struct setup *setup, GError **error)
{
    int64_t each = setup->cpus_per_node ?: setup->cpus;
    g_autofree char *node_count =
        g_strdup_printf("set server resources_available.nodect = %" PRId64, setup->cpus);

    for (int64_t made = 0; made < setup->cpus; made += each) {
        g_autofree char *name = g_strdup_printf("n%" PRId64, made / each + 1);
        g_auto(Attrs) attributes = {0};

        attrs_set_number(&attributes, "np", MIN(each, setup->cpus - made));
        if (!nodes_create(&server->nodes, name, &attributes, error))
            return false;
    }
    return run_text(server, "--cpus", node_count, error);
}

static bool add_listed_nodes(struct server *server, const char *path, GError **error)
{
    g_auto(GStrv) lines = text_read_lines(path, error);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    return lines && nodes_file_apply(&server->nodes, lines, path, warnings, error);
}

static bool has_nodes(const struct server *server, GError **error)
{
    if (g_tree_nnodes(server->nodes.by_name))
        return true;
    fail(error, PBSE_IVALREQ, "the cluster has no nodes");
    return explain(error, "Give --cpus N or --nodes FILE, or add the output of "
                          "qmgr -c 'print node @default' to the --config file");
}

struct server *setup_server(const struct setup *setup, const char *policy, int64_t now_ms,
                            GError **error)
{
    g_autoptr(Server) server = server_new(1, now_ms);
    const char *statements = policy_statements(policy, error);
    bool ready = statements && load_first_records(server, error)
              && (!setup->cpus || add_plain_nodes(server, setup, error))
              && (!setup->nodes_path || add_listed_nodes(server, setup->nodes_path, error))
              && (script_creates(setup->config, OBJECT_QUEUE)
                  || run_text(server, "the queue", only_queue, error))
              && script_run(setup->config, server, error) && has_nodes(server, error)
              && run_text(server, "the replay", for_replay, error)
              && run_text(server, policy, statements, error);

    return ready ? g_steal_pointer(&server) : NULL;
}
