#include "server/nodes/agents.h"

#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

#define LONGEST_STATUS 16384
/* The boot id of a mom that is known to be a second one with the node's name. */
#define NOTE_TWIN "twin"

static bool was_deleted(const struct nodes *nodes, const char *name)
{
    GHashTableIter names;
    void *deleted;

    g_hash_table_iter_init(&names, nodes->deleted);
    while (g_hash_table_iter_next(&names, &deleted, NULL))
        if (hostname_equal(deleted, name))
            return true;
    return false;
}

static struct node *find_or_create(struct nodes *nodes, const char *name, GError **error)
{
    struct node *node = nodes_find(nodes, name, NULL);

    if (node || !was_deleted(nodes, name))
        return node ?: nodes_create(nodes, name, &(struct attrs){0}, error);
    refuse(error, PBSE_UNKNODE,
           "Node %s was deleted. To let it back in, run: qmgr -c 'create node %s'", name, name);
    return NULL;
}

static bool refuse_twin(const struct node *node, GError **error)
{
    return refuse(error, PBSE_NODEEXIST,
                  "Another pbs_mom is connected as %s, or has jobs under that name. Give each node "
                  "its own name, with -H",
                  node->name);
}

/* The same boot id is the same spool, which one mom at a time can lock, so the old link is stale.
 * With another, a ping tells the two cases apart. If the node has restarted, it brings back a reset
 * that closes the old link before the mom's next try. If this is a second host with the same name,
 * it brings a report. */
static bool displace_old_link(struct nodes *nodes, struct node *node, const char *boot_id,
                              GError **error)
{
    if (!text_equal(attrs_get(&node->notes, NODE_NOTE_BOOT_ID), boot_id)) {
        batch_send(nodes->world->batch, node->peer, MSG_PING, 0,
                   codec_encode(CODEC(attrs), &(struct attrs){0}));
        g_free(node->rival);
        node->rival = g_strdup(boot_id);
        return refuse_twin(node, error);
    }
    batch_hang_up(nodes->world->batch, node->peer);
    g_hash_table_remove(nodes->by_peer, &node->peer);
    return true;
}

/* While the real mom is away, a twin's boot id would pass for a restart, and have jobs that are
 * still running start again. */
static bool may_take_name(struct nodes *nodes, struct node *node, const char *boot_id,
                          GError **error)
{
    if (node->shares->len && text_equal(attrs_get(&node->notes, NOTE_TWIN), boot_id))
        return refuse_twin(node, error);
    return !node->peer || displace_old_link(nodes, node, boot_id, error);
}

/* Stored, so that after a restart of the server jobs are admitted before the nodes are back. */
static bool note_hardware(struct node *node, const struct attrs *status)
{
    static const char *const names[] = {"ncpus", "physmem", "ngpus"};
    bool changed = false;

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        changed |= !text_equal(attrs_get(&node->notes, names[i]), attrs_get(status, names[i]));
        attrs_set(&node->notes, names[i], attrs_get(status, names[i]));
    }
    return changed;
}

/* A mom may give up on a link whose registration is still on its way. That lists the runs of a
 * spool that has changed since. Links are numbered in the order in which they were accepted. */
static bool is_current(const struct node *node, peer_id peer, GError **error)
{
    return peer >= node->newest_peer
        || refuse(error, PBSE_IVALREQ, "Node %s has registered over a newer connection",
                  node->name);
}

struct node *agent_register(struct nodes *nodes, peer_id peer, const struct registration *arrival,
                            GError **error)
{
    if (g_hash_table_contains(nodes->by_peer, &peer)) {
        refuse(error, PBSE_IVALREQ, "A connection may register one node, once");
        return NULL;
    }

    struct node *node = find_or_create(nodes, arrival->node, error);

    if (!node || !is_current(node, peer, error)
        || !may_take_name(nodes, node, arrival->boot_id, error))
        return NULL;

    bool rebooted = !text_equal(attrs_get(&node->notes, NODE_NOTE_BOOT_ID), arrival->boot_id);

    node->peer = node->newest_peer = peer;
    g_clear_pointer(&node->rival, g_free);
    if (text_equal(attrs_get(&node->notes, NOTE_TWIN), arrival->boot_id))
        attrs_set(&node->notes, NOTE_TWIN, NULL);
    g_hash_table_insert(nodes->by_peer, &node->peer, node);
    attrs_set(&node->notes, NODE_NOTE_BOOT_ID, arrival->boot_id);
    agent_report(nodes, node, &arrival->report.status);
    node_changed(nodes, node, rebooted);
    batch_log(nodes->world->batch, "node %s is up", node->name);
    return node;
}

static void drop_relay(struct nodes *nodes, struct node *node)
{
    g_hash_table_remove(nodes->by_relay, &node->relay);
    node->relay = 0;
}

bool agent_attach_relay(struct nodes *nodes, peer_id peer, const struct relay_args *arrival,
                        GError **error)
{
    struct node *node = nodes_find(nodes, arrival->node, error);

    if (!node)
        return false;
    if (!node->peer || !text_equal(attrs_get(&node->notes, NODE_NOTE_BOOT_ID), arrival->boot_id)
        || g_hash_table_contains(nodes->by_relay, &peer)
        || g_hash_table_contains(nodes->by_peer, &peer))
        return refuse(error, PBSE_IVALREQ,
                      "A relay is a second connection of a mom that is registered");
    if (node->relay)
        batch_hang_up(nodes->world->batch, node->relay);
    drop_relay(nodes, node);
    node->relay = peer;
    g_hash_table_insert(nodes->by_relay, &node->relay, node);
    return true;
}

struct node *agent_node(const struct nodes *nodes, peer_id peer, GError **error)
{
    struct node *node = g_hash_table_lookup(nodes->by_peer, &peer);

    if (!node)
        refuse(error, PBSE_UNKNODE, "No node is registered over this connection");
    return node;
}

void agent_report(struct nodes *nodes, struct node *node, const struct attrs *status)
{
    struct attrs copy = status->size <= LONGEST_STATUS ? attrs_copy(status) : (struct attrs){0};
    const char *unfitness = node_unfitness(nodes, node);

    attrs_set_number(&copy, "rectime", world_seconds(nodes->world));
    /* The node has measured its time of day against the steady clock. */
    if (attrs_get(&copy, STATUS_CLOCK_OFFSET))
        attrs_set_number(
            &copy, STATUS_CLOCK_OFFSET,
            CLAMP(attrs_get_number(&copy, STATUS_CLOCK_OFFSET, 0), G_MININT64 / 2, G_MAXINT64 / 2)
                + nodes->world->stored_skew_ms * 1000);
    attrs_trim(&copy);
    attrs_move(&node->status, &copy);
    node->heard_ms = world_steady_ms(nodes->world);

    g_autofree char *twin = g_steal_pointer(&node->rival);
    bool new_twin = twin && !text_equal(twin, attrs_get(&node->notes, NOTE_TWIN));

    if (new_twin)
        attrs_set(&node->notes, NOTE_TWIN, twin);
    if (note_hardware(node, &node->status) || new_twin)
        node_changed(nodes, node, true);
    else if (!text_equal(unfitness, node_unfitness(nodes, node)))
        node_changed(nodes, node, false);
}

void agent_gone(struct nodes *nodes, peer_id peer)
{
    struct node *node = agent_node(nodes, peer, NULL);
    struct node *relayed = g_hash_table_lookup(nodes->by_relay, &peer);

    if (relayed)
        drop_relay(nodes, relayed);
    if (!node)
        return;
    if (node->relay)
        batch_hang_up(nodes->world->batch, node->relay);
    drop_relay(nodes, node);
    g_hash_table_remove(nodes->by_peer, &peer);
    node->peer = 0;
    node_changed(nodes, node, false);
    batch_log(nodes->world->batch, "node %s is down", node->name);
}

void agent_dismiss(struct nodes *nodes, struct node *node)
{
    if (!node->peer)
        return;
    batch_hang_up(nodes->world->batch, node->peer);
    agent_gone(nodes, node->peer);
}

void agent_order(struct nodes *nodes, const struct node *node, enum message_type type,
                 const struct run_note *order)
{
    if (node->peer)
        batch_send(nodes->world->batch, node->peer, type, 0, codec_encode(CODEC(run_note), order));
}
