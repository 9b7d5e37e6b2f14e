#include "tests/fuzz/cluster.h"

#include "server/requests/relay.h"
#include "server/store/writes.h"
#include "tests/fuzz/target.h"

#define MAP_BYTES (256 << 20)

/* One transaction, which is never committed, so that no input waits for a disk. */
struct cluster {
    struct transaction transaction;
    MDB_dbi tables[TABLE_COUNT];
    struct server *server;
    int64_t now_ms;
};

static void open_tables(struct cluster *cluster)
{
    static MDB_env *env;

    if (!env)
        g_assert_false(mdb_env_create(&env) || mdb_env_set_maxdbs(env, TABLE_COUNT)
                       || mdb_env_set_mapsize(env, MAP_BYTES)
                       || mdb_env_open(env, scratch_folder(), MDB_NOSYNC | MDB_NOLOCK, 0600));
    g_assert_false(mdb_txn_begin(env, NULL, 0, &cluster->transaction.txn));
    for (enum table table = 0; table < TABLE_COUNT; table++)
        g_assert_false(mdb_dbi_open(cluster->transaction.txn, (char[]){(char)('a' + table), '\0'},
                                    MDB_CREATE, &cluster->tables[table]));
    cluster->transaction.tables = cluster->tables;
}

/* A write that the store refused would stop a real server. */
static void store(struct cluster *cluster, const struct batch *batch)
{
    for (guint i = 0; i < batch->writes->len; i++)
        g_assert_cmpint(transaction_write(&cluster->transaction,
                                          &g_array_index(batch->writes, struct write, i)),
                        ==, 0);
    for (guint i = 0; i < batch->reads->len; i++)
        g_assert_cmpint(transaction_read(&cluster->transaction, batch->reads->pdata[i]), ==, 0);
}

static void check_message(const struct outgoing *message)
{
    g_autoptr(GBytes) payload = outgoing_payload(message);
    struct reader reader = reader_of(payload);
    const struct message_form *form = message_form(message->type);
    g_auto(outcome) said = {0};

    if (message->type == MSG_REPLY) {
        g_assert_true(codec_read(&reader, CODEC(outcome), &said));
        g_assert_true(!said.code || *said.message);
    } else if (form) {
        g_autofree void *arguments = g_malloc(form->arguments.size);

        g_assert_true(codec_read_last(&reader, &form->arguments, arguments));
        codec_clear(&form->arguments, arguments);
    }
}

static void commit(struct cluster *cluster)
{
    for (bool has_sequels = true; has_sequels;) {
        server_settle(cluster->server);

        struct batch *batch = world_take_batch(&cluster->server->world);

        store(cluster, batch);
        for (guint i = 0; i < batch->messages->len; i++)
            if (g_array_index(batch->messages, struct outgoing, i).composer)
                check_message(&g_array_index(batch->messages, struct outgoing, i));
        batch_run_sequels(batch);
        has_sequels = batch->sequels->len;
        batch_free(batch);
    }
}

bool cluster_restart(struct cluster *cluster, GError **error)
{
    struct batch *batch = batch_new();
    bool loaded = true;

    g_clear_pointer(&cluster->server, server_free);
    cluster->server = server_new(CLUSTER_INCARNATION, cluster->now_ms);
    for (enum table table = FIRST_LOADED_TABLE; table <= LAST_LOADED_TABLE; table++)
        batch_scan(batch, table, g_bytes_new("", 1), 0, SCAN_ALL);
    store(cluster, batch);
    for (guint i = 0; i < batch->reads->len; i++) {
        const struct read *read = batch->reads->pdata[i];

        for (guint j = 0; loaded && j < read->keys->len; j++)
            loaded = server_load(cluster->server, read->table, read->keys->pdata[j],
                                 read->values->pdata[j], error);
    }
    batch_free(batch);
    if (loaded)
        commit(cluster);
    return loaded;
}

const char *player_name(enum player player)
{
    static const char *const names[] = {[PLAYER_N1] = "n1", "n2", "n3", "ann", "bob", "root"};

    return names[player];
}

void cluster_take(struct cluster *cluster, enum player player, const struct frame *frame)
{
    bool is_node = player < PLAYER_ANN;
    bool is_root = is_node || player == PLAYER_ROOT;
    const struct caller caller = {.peer = player,
                                  .kind = is_node ? PEER_NODE : PEER_CLIENT,
                                  .uid = is_root ? 0 : 1000 + player,
                                  .user = is_root ? "root" : (char *)player_name(player),
                                  .groups = (char *[]){"staff", "chem", NULL},
                                  .host = player == PLAYER_BOB ? "login" : "head",
                                  .local = player != PLAYER_BOB,
                                  .privileged = is_root};
    g_autoptr(GBytes) bounce = NULL;

    if (frame->type == MSG_PACKET)
        g_assert_cmpuint(relay_route(cluster->server, &caller, frame->payload, &bounce), <,
                         PLAYER_END);
    else
        server_handle(cluster->server, &caller, frame);
    commit(cluster);
}

void cluster_ask(struct cluster *cluster, enum player player, enum message_type type,
                 const char *token, const void *arguments)
{
    g_autoptr(GBytes) payload = message_encode(type, token, arguments, NULL);

    if (payload)
        cluster_take(cluster, player, &(struct frame){type, 1, 0, reader_of(payload)});
}

void cluster_hang_up(struct cluster *cluster, enum player player)
{
    server_peer_gone(cluster->server, player);
    commit(cluster);
}

void cluster_wait(struct cluster *cluster, int64_t seconds)
{
    cluster->server->world.now_ms = cluster->now_ms += seconds * 1000;
    commit(cluster);
}

void cluster_plant(struct cluster *cluster, enum table table, GBytes *key, GBytes *value)
{
    transaction_write(&cluster->transaction, &(struct write){WRITE_PUT, table, key, value});
}

static void furnish(struct cluster *cluster)
{
    struct change queue[] = {{"queue_type", CHANGE_SET, "e"},
                             {"enabled", CHANGE_SET, "y"},
                             {"started", CHANGE_SET, "y"}};
    struct change server[] = {{"scheduling", CHANGE_SET, "y"},
                              {"default_queue", CHANGE_SET, "batch"},
                              {"keep_completed", CHANGE_SET, "300"}};
    g_auto(Attrs) status = {0};

    cluster_ask(
        cluster, PLAYER_ROOT, MSG_MANAGE, "",
        &(struct manage_args){MANAGE_CREATE, OBJECT_QUEUE, "batch", {G_N_ELEMENTS(queue), queue}});
    cluster_ask(
        cluster, PLAYER_ROOT, MSG_MANAGE, "",
        &(struct manage_args){MANAGE_SET, OBJECT_SERVER, "", {G_N_ELEMENTS(server), server}});
    attrs_set(&status, "ncpus", "2");
    attrs_set(&status, "physmem", "4gb");
    for (enum player node = PLAYER_N1; node <= PLAYER_N2; node++)
        cluster_ask(cluster, node, MSG_NODE_REGISTER, NULL,
                    &(struct registration){(char *)player_name(node), "boot", {status}});
    g_assert_cmpint(g_tree_nnodes(cluster->server->nodes.by_name), ==, 2);
}

struct cluster *cluster_new(void)
{
    struct cluster *cluster = g_new0(struct cluster, 1);
    struct batch *first = batch_new();

    cluster->now_ms = FUZZ_NOW_S * 1000;
    open_tables(cluster);
    config_write_first(first, "head", 0);
    store(cluster, first);
    batch_free(first);
    g_assert_true(cluster_restart(cluster, NULL));
    furnish(cluster);
    return cluster;
}

void cluster_free(struct cluster *cluster)
{
    server_free(cluster->server);
    mdb_txn_abort(cluster->transaction.txn);
    g_free(cluster);
}
