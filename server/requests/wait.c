#include "server/requests/wait.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "server/jobs/arrays.h"
#include "server/requests/call.h"

/* A connection waits for one job at a time. */
struct watch {
    peer_id peer;
    uint32_t id;
    struct job_key job;
};

struct watchers {
    GHashTable *by_peer;
    GHashTable *by_job; /* a GPtrArray of watches for each */
};

struct watchers *watchers_new(void)
{
    struct watchers watchers = {
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
        g_hash_table_new_full(job_key_hash, job_key_equal, g_free,
                              (GDestroyNotify)g_ptr_array_unref),
    };

    return g_memdup2(&watchers, sizeof watchers);
}

void watchers_free(struct watchers *watchers)
{
    g_hash_table_unref(watchers->by_job);
    g_hash_table_unref(watchers->by_peer);
    g_free(watchers);
}

static bool add_watch(struct watchers *watchers, struct watch wanted, GError **error)
{
    GPtrArray *watches = g_hash_table_lookup(watchers->by_job, &wanted.job);

    if (g_hash_table_contains(watchers->by_peer, &wanted.peer))
        return refuse(error, PBSE_IVALREQ, "A connection may wait for one job at a time");
    if (!watches)
        g_hash_table_insert(watchers->by_job, g_memdup2(&wanted.job, sizeof wanted.job),
                            watches = g_ptr_array_new());

    struct watch *watch = g_memdup2(&wanted, sizeof wanted);

    g_hash_table_insert(watchers->by_peer, &watch->peer, watch);
    g_ptr_array_add(watches, watch);
    return true;
}

void watchers_forget(struct watchers *watchers, peer_id peer)
{
    struct watch *watch = g_hash_table_lookup(watchers->by_peer, &peer);

    if (!watch)
        return;

    GPtrArray *watches = g_hash_table_lookup(watchers->by_job, &watch->job);

    g_ptr_array_remove_fast(watches, watch);
    if (!watches->len)
        g_hash_table_remove(watchers->by_job, &watch->job);
    g_hash_table_remove(watchers->by_peer, &peer);
}

static GBytes *encode_result(const char *id, const struct attrs *attributes)
{
    g_auto(Attrs) shown = {0};

    attrs_set(&shown, "exit_status", attrs_get(attributes, "exit_status"));
    attrs_set(&shown, "comment", attrs_get(attributes, "comment"));
    return reply_encode(MSG_WAIT, NULL, &(struct object_status){(char *)id, shown});
}

void watchers_notify(void *context, const struct job *job)
{
    struct server *server = context;

    for (const GPtrArray *watches;
         (watches = g_hash_table_lookup(server->watchers->by_job, &job->key));) {
        const struct watch *watch = watches->pdata[0];
        g_autofree char *id = job_id(&server->jobs, job);

        batch_send(server->world.batch, watch->peer, MSG_REPLY, watch->id,
                   encode_result(id, &job->attributes));
        watchers_forget(server->watchers, watch->peer);
    }
}

struct past_draft {
    struct job_key key;
    char *server_name;
    char *only_user; /* NULL if the caller may see anybody's job */
    const struct read *stored;
};

static GBytes *compose_past(void *data)
{
    const struct past_draft *draft = data;
    g_autoptr(GError) error = NULL;
    g_auto(record) stored = {0};

    bool found = codec_decode(draft->stored->value, CODEC(record), &stored);
    g_autofree char *id =
        job_id_format(draft->key, attrs_get(&stored.notes, NOTE_TASKS), draft->server_name);

    if (!found)
        refuse(&error, PBSE_UNKJOBID, "There is no job %s, nor any record of one", id);
    else if (draft->only_user
             && !text_equal(draft->only_user, attrs_get(&stored.attributes, "euser")))
        refuse_stranger(&error);
    return error ? reply_encode_error(error) : encode_result(id, &stored.attributes);
}

static void free_past_draft(void *data)
{
    struct past_draft *draft = data;

    g_free(draft->server_name);
    g_free(draft->only_user);
    g_free(draft);
}

static void answer_from_store(struct call *call, struct job_key key, struct job_key record_key)
{
    static const struct composer composer = {compose_past, free_past_draft};
    struct past_draft draft = {
        .key = key,
        .server_name = g_strdup(call->server->config.server_name),
        .only_user = call_may_see(call, "") ? NULL : g_strdup(call->asker.caller->user),
        .stored = batch_read(call->server->world.batch, TABLE_JOBS, key_from_job(record_key)),
    };

    call_answer_later(call, &composer, g_memdup2(&draft, sizeof draft));
}

bool request_wait(struct call *call, GError **error)
{
    struct jobs *jobs = &call->server->jobs;
    const char *id = ((const struct job_args *)call->arguments)->job_id;
    struct job_key key;

    if (!job_id_parse(id, call->server->config.server_name, &key))
        return jobs_find(jobs, id, NULL, error) != NULL;

    struct job *job = jobs_holding(jobs, key);

    if (!job || job->state == JOB_COMPLETE) {
        answer_from_store(call, key, job ? job->key : key);
        return true;
    }
    if (!call_may_see(call, job->party->user))
        return refuse_stranger(error);
    array_single_out(jobs, job, key);
    call->answered_later = add_watch(
        call->server->watchers, (struct watch){call->asker.caller->peer, call->id, key}, error);
    return call->answered_later;
}
