#include "server/requests/relay.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/relay/conduit.h"
#include "lib/wire/details.h"
#include "server/jobs/arrays.h"
#include "server/jobs/notices.h"
#include "server/jobs/orders.h"
#include "server/jobs/reports.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"
#include "server/requests/call.h"

/* How long an interactive job outlasts its user's connection; and how long it waits for one after
 * its submission or the server's start. */
#define REDIAL_PATIENCE_MS 5000
#define ARRIVAL_PATIENCE_MS 60000

struct attachment {
    peer_id peer;
    struct audience *audience;
    uint64_t port;
    bool is_terminal;
    uint32_t request; /* its id, until it is answered */
    int64_t from_run;
};

/* The clients of one job. */
struct audience {
    struct job_key job;
    GPtrArray *attachments;
    bool interactive;
    struct alarm absence; /* set while an interactive job has no user */
};

struct relay {
    GHashTable *by_peer;
    GHashTable *by_job;
};

static void free_audience(void *data)
{
    g_ptr_array_unref(((struct audience *)data)->attachments);
    g_free(data);
}

struct relay *relay_new(void)
{
    struct relay relay = {g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
                          g_hash_table_new_full(job_key_hash, job_key_equal, NULL, free_audience)};

    return g_memdup2(&relay, sizeof relay);
}

void relay_free(struct relay *relay)
{
    g_hash_table_unref(relay->by_job);
    g_hash_table_unref(relay->by_peer);
    g_free(relay);
}

static void on_absence(void *context, struct alarm *alarm)
{
    struct jobs *jobs = &((struct server *)context)->jobs;
    const struct audience *audience =
        G_STRUCT_MEMBER_P(alarm, -G_STRUCT_OFFSET(struct audience, absence));
    struct job *job = jobs_by_key(jobs, audience->job);

    /* A forecast has no connections, and takes the user to stay. */
    if (jobs->rehearsed || text_equal(attrs_get(&job->notes, NOTE_STOP_KIND), STOP_DELETE))
        return;
    batch_log(jobs->world->batch, "job %" G_GUINT64_FORMAT " has lost its user", job->key.number);
    notice_account(jobs, job, ACCOUNT_DELETED, "requestor=server");
    job_delete(jobs, job, "deleted because the qsub -I that it belongs to is gone", -1);
}

static struct audience *audience_of(struct server *server, const struct job *job)
{
    struct audience *audience = g_hash_table_lookup(server->relay->by_job, &job->key);

    if (audience)
        return audience;
    audience = g_new(struct audience, 1);
    *audience = (struct audience){job->key,
                                  g_ptr_array_new(),
                                  attrs_is_true(&job->attributes, "interactive"),
                                  {.ring = on_absence, .context = server}};
    g_hash_table_insert(server->relay->by_job, &audience->job, audience);
    if (audience->interactive)
        alarm_set_after(&server->world, &audience->absence, ARRIVAL_PATIENCE_MS);
    return audience;
}

static gboolean is_terminal(const void *attachment, const void *unused)
{
    return ((const struct attachment *)attachment)->is_terminal;
}

static void detach(struct server *server, struct attachment *attachment, int64_t patience_ms)
{
    struct audience *audience = attachment->audience;

    g_ptr_array_remove(audience->attachments, attachment);
    if (attachment->is_terminal
        && !g_ptr_array_find_with_equal_func(audience->attachments, NULL, is_terminal, NULL))
        alarm_set_after(&server->world, &audience->absence, patience_ms);
    g_hash_table_remove(server->relay->by_peer, &attachment->peer);
}

static void drop_if_done(struct server *server, struct audience *audience, bool job_is_over)
{
    if (audience->attachments->len || (audience->interactive && !job_is_over))
        return;
    alarm_cancel(&audience->absence);
    g_hash_table_remove(server->relay->by_job, &audience->job);
}

void relay_forget(struct server *server, peer_id peer)
{
    struct attachment *attachment = g_hash_table_lookup(server->relay->by_peer, &peer);
    struct audience *audience = attachment ? attachment->audience : NULL;

    if (!attachment)
        return;
    detach(server, attachment, REDIAL_PATIENCE_MS);
    drop_if_done(server, audience, false);
}

static bool refuse_completed(GError **error)
{
    return refuse(error, PBSE_BADSTATE,
                  "The job has completed. qstat -f shows where its output went");
}

static void bring_up_to_date(struct server *server, const struct job *job,
                             struct attachment *attachment)
{
    struct batch *batch = server->world.batch;
    g_autoptr(GError) error = NULL;

    if (attachment->request && job_is_running(job)
        && attrs_get_number(&job->attributes, "start_count", 0) >= attachment->from_run) {
        g_auto(location) location = {job_run_id(&server->jobs, job),
                                     {PLACE_OUTSIDE, attachment->port}};

        batch_send(batch, attachment->peer, MSG_REPLY, attachment->request,
                   reply_encode(MSG_ATTACH, NULL, &location));
        attachment->request = 0;
    } else if (attachment->request && job->state == JOB_COMPLETE) {
        refuse_completed(&error);
        batch_send(batch, attachment->peer, MSG_REPLY, attachment->request,
                   reply_encode_error(error));
        detach(server, attachment, 0);
    } else if (!attachment->request && !job_is_running(job)) {
        batch_send(batch, attachment->peer, MSG_DETACHED, 0,
                   codec_encode(CODEC(attrs), &(struct attrs){0}));
        detach(server, attachment, ARRIVAL_PATIENCE_MS);
    }
}

void relay_notify(struct server *server, const struct job *job)
{
    struct audience *audience = attrs_is_true(&job->attributes, "interactive")
                                  ? audience_of(server, job)
                                  : g_hash_table_lookup(server->relay->by_job, &job->key);

    if (!audience)
        return;
    for (guint i = audience->attachments->len; i-- > 0;)
        bring_up_to_date(server, job, audience->attachments->pdata[i]);
    drop_if_done(server, audience, job->state == JOB_COMPLETE);
}

static bool may_attach(const struct call *call, const struct job *job, const struct attrs *options,
                       GError **error)
{
    if (!text_equal(job->party->user, call->asker.caller->user))
        return refuse(error, PBSE_PERM,
                      "That is another user's job. Only its owner may see its output");
    if (job->state == JOB_COMPLETE)
        return refuse_completed(error);
    if (job_is_array(job))
        return refuse(error, PBSE_BADSTATE,
                      "That is an array. Name one of its tasks, as NUMBER[INDEX]");
    if (!call->id || !attrs_get_number(options, OPTION_PORT, 0)
        || g_hash_table_contains(call->server->relay->by_peer, &call->asker.caller->peer)
        || (attrs_is_true(options, OPTION_TERMINAL)
            && !attrs_is_true(&job->attributes, "interactive")))
        return refuse(
            error, PBSE_IVALREQ,
            "A connection attaches to one job at a time, with a port, and as a terminal only if "
            "the job is interactive");
    return attrs_get(options, OPTION_FROM_RUN) || job_is_running(job)
        || refuse(error, PBSE_BADSTATE, "The job has not started. qpeek -f waits until it does");
}

bool request_attach(struct call *call, GError **error)
{
    struct server *server = call->server;
    const struct job_args *arguments = call->arguments;
    const struct attrs *options = &arguments->options;
    struct job_key key;
    struct job *job = jobs_find(&server->jobs, arguments->job_id, &key, error);

    if (!job || !may_attach(call, job, options, error))
        return false;
    job = array_single_out(&server->jobs, job, key);

    struct attachment draft = {
        call->asker.caller->peer,
        audience_of(server, job),
        (uint64_t)attrs_get_number(options, OPTION_PORT, 0),
        attrs_is_true(options, OPTION_TERMINAL),
        call->id,
        attrs_get_number(options, OPTION_FROM_RUN, 0),
    };
    struct attachment *attachment = g_memdup2(&draft, sizeof draft);

    g_hash_table_insert(server->relay->by_peer, &attachment->peer, attachment);
    g_ptr_array_add(attachment->audience->attachments, attachment);
    if (attachment->is_terminal)
        alarm_cancel(&attachment->audience->absence);
    call->answered_later = true;
    bring_up_to_date(server, job, attachment);
    return true;
}

/* A client that has dialled again comes after its old connection, which may not have closed yet. */
static peer_id client_at(const struct server *server, const struct job *job, uint64_t port)
{
    const struct audience *audience = g_hash_table_lookup(server->relay->by_job, &job->key);

    for (guint i = audience ? audience->attachments->len : 0; i-- > 0;) {
        const struct attachment *attachment = audience->attachments->pdata[i];

        if (attachment->port == port)
            return attachment->request ? 0 : attachment->peer;
    }
    return 0;
}

static const struct share *share_at(const struct job *job, struct place place)
{
    return (guint)place.node < job->shares->len ? job_share(job, (guint)place.node) : NULL;
}

/* A client may speak only to the first node's keeper, and a node only as itself. */
static bool is_sender(const struct server *server, const struct caller *caller,
                      const struct job *job, const struct packet *packet)
{
    if (caller->kind == PEER_CLIENT)
        return packet->from.node == PLACE_OUTSIDE
            && client_at(server, job, packet->from.port) == caller->peer && packet->to.node == 0
            && packet->to.port == 0;
    return share_at(job, packet->from) && share_at(job, packet->from)->node->relay == caller->peer;
}

peer_id relay_route(const struct server *server, const struct caller *caller, struct reader packet,
                    GBytes **bounce)
{
    g_auto(Packet) header = {0};
    const struct job *job =
        packet_read(&packet, &header) ? jobs_find_run(&server->jobs, &header.run) : NULL;

    if (!job || !is_sender(server, caller, job, &header))
        return 0;
    if (header.to.node == PLACE_OUTSIDE)
        return client_at(server, job, header.to.port);

    const struct share *share = share_at(job, header.to);

    if (share && !share->ended)
        return share->node->relay;
    *bounce = packet_bounce(&header);
    return 0;
}
