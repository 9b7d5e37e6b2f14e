#include "server/requests/server.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/loading.h"
#include "server/jobs/settle.h"
#include "server/jobs/states.h"
#include "server/jobs/submit_tokens.h"
#include "server/nodes/agents.h"
#include "server/requests/changes.h"
#include "server/requests/relay.h"
#include "server/requests/tokens.h"
#include "server/requests/wait.h"

static void on_job_state(void *server, const struct job *job)
{
    relay_notify(server, job);
    if (job->state == JOB_COMPLETE)
        watchers_notify(server, job);
}

struct server *server_new(uint64_t incarnation, int64_t now_ms)
{
    struct server *server = g_new0(struct server, 1);

    world_init(&server->world, incarnation, now_ms);
    config_init(&server->config, &server->world);
    nodes_init(&server->nodes, &server->world, &server->config.settings,
               config_metrics(&server->config));
    jobs_init(&server->jobs, &server->world, &server->config, &server->nodes);
    server->tokens = tokens_new(&server->world);
    server->watchers = watchers_new();
    server->followers = followers_new();
    server->relay = relay_new();
    server->forecasts = g_array_new(FALSE, FALSE, sizeof(uid_t));
    server->jobs.on_state = on_job_state;
    server->jobs.context = server;
    return server;
}

void server_free(struct server *server)
{
    watchers_free(server->watchers);
    followers_free(server->followers);
    tokens_free(server->tokens);
    world_clear(&server->world);
    relay_free(server->relay);
    g_array_unref(server->forecasts);
    jobs_clear(&server->jobs);
    nodes_clear(&server->nodes);
    config_clear(&server->config);
    g_free(server);
}

static bool load_named(struct server *server, enum table table, GBytes *key, struct record *stored,
                       GError **error)
{
    g_autofree char *name = g_strndup(g_bytes_get_data(key, NULL), g_bytes_get_size(key));

    if (table == TABLE_SUBMIT_TOKENS)
        return submit_tokens_load(server->jobs.submit_tokens, name, stored, error);
    if (table == TABLE_QUEUES)
        config_load_queue(&server->config, name, stored);
    else if (table == TABLE_NODES)
        nodes_load(&server->nodes, name, stored);
    else if (text_equal(name, WORLD_RECORD))
        world_load(&server->world, stored);
    else if (!principals_load(&server->jobs.principals, name, &stored->attributes))
        config_load_settings(&server->config, name, stored);
    return true;
}

bool server_load(void *context, enum table table, GBytes *key, GBytes *value, GError **error)
{
    struct server *server = context;
    g_auto(record) stored = {0};

    if (table == TABLE_ACCOUNTING) {
        server->world.next_account = key_number(key) + 1;
        return true;
    }
    if (table == TABLE_TOKENS ? !tokens_load(server->tokens, key, value)
                              : !codec_decode(value, CODEC(record), &stored))
        return fail(error, PBSE_SYSTEM, "a record cannot be decoded");
    if (table == TABLE_JOBS)
        return jobs_load(&server->jobs, key_job(key), &stored, error);
    return table == TABLE_TOKENS || load_named(server, table, key, &stored, error);
}

void server_peer_gone(struct server *server, peer_id peer)
{
    agent_gone(&server->nodes, peer);
    relay_forget(server, peer);
    watchers_forget(server->watchers, peer);
    followers_forget(server, peer);
}

void server_settle(struct server *server)
{
    struct jobs *jobs = &server->jobs;

    jobs_settle(jobs);
    followers_wake(server);
    if (jobs->closing && !tally_running(census_tally(&jobs->census, NULL)))
        server->world.batch->is_last = true;
}

int64_t server_node_patience_ms(const struct server *server)
{
    return config_number(&server->config, "node_check_rate", 0) * 1000;
}
