/* The one way in: every request is looked up, authorised and decoded here before its handler. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/requests/call.h"
#include "server/requests/tokens.h"

/* A commit copies the pages on the way to each record that it changes. */
#define COMMIT_OVERHEAD_BYTES (256 << 10)
/* About the least that a reply holds while it waits to be composed. */
#define DRAFT_BYTES 4096

/* The disk's reserve is for ending jobs, and for administrators. */
enum disk_use {
    EVEN_IF_FULL,
    NEEDS_ROOM
};

static const struct route {
    enum message_type type;
    enum peer_kind from;
    enum role least_role;
    enum disk_use disk;
    bool (*handle)(struct call *call, GError **error);
    const char *options; /* those that its job_args may have; NULL where this is not checked here */
} routes[] = {
    {MSG_STATUS, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_status},
    {MSG_MANAGE, PEER_CLIENT, ROLE_OPERATOR, EVEN_IF_FULL, request_manage},
    {MSG_SUBMIT, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_submit},
    {MSG_DELETE, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_delete,
     OPTION_DELAY "," OPTION_MESSAGE "," OPTION_PURGE "," OPTION_RANGE},
    {MSG_HOLD, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_hold_or_release,
     OPTION_HOLDS "," OPTION_RANGE},
    {MSG_RELEASE, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_hold_or_release,
     OPTION_HOLDS "," OPTION_RANGE "," OPTION_DEFERRAL},
    {MSG_ALTER, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_alter},
    {MSG_MOVE, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_move, OPTION_QUEUE "," OPTION_RANGE},
    {MSG_SWAP, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_swap, OPTION_OTHER},
    {MSG_SHUTDOWN, PEER_CLIENT, ROLE_OPERATOR, EVEN_IF_FULL, request_shutdown},
    {MSG_RUN, PEER_CLIENT, ROLE_OPERATOR, EVEN_IF_FULL, request_run, OPTION_HOSTS},
    {MSG_SIGNAL, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_signal,
     OPTION_SIGNAL "," OPTION_RANGE},
    {MSG_WAIT, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_wait, ""},
    {MSG_RERUN, PEER_CLIENT, ROLE_OPERATOR, NEEDS_ROOM, request_rerun,
     OPTION_FORCE "," OPTION_RANGE},
    {MSG_MESSAGE, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_message,
     OPTION_MESSAGE "," OPTION_STREAMS "," OPTION_RANGE},
    {MSG_ATTACH, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_attach,
     OPTION_PORT "," OPTION_TERMINAL "," OPTION_FROM_RUN},
    {MSG_FORECAST, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_forecast},
    {MSG_DRY_RUN, PEER_CLIENT, ROLE_USER, NEEDS_ROOM, request_dry_run},
    {MSG_OPENINGS, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_openings},
    {MSG_STATISTICS, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_statistics},
    {MSG_CHANGES, PEER_CLIENT, ROLE_USER, EVEN_IF_FULL, request_changes},
    {MSG_NODE_RELAY, PEER_NODE, ROLE_USER, EVEN_IF_FULL, request_node_relay},
    {MSG_NODE_REGISTER, PEER_NODE, ROLE_USER, EVEN_IF_FULL, request_node_register},
    {MSG_NODE_REPORT, PEER_NODE, ROLE_USER, EVEN_IF_FULL, request_node_report},
    {MSG_RUN_PROGRESS, PEER_NODE, ROLE_USER, EVEN_IF_FULL, request_run_report},
    {MSG_RUN_END, PEER_NODE, ROLE_USER, EVEN_IF_FULL, request_run_report},
};

void call_answer(struct call *call, const void *result)
{
    call->reply = reply_encode(call->type, call->asker.warnings, result);
}

void call_answer_later(struct call *call, const struct composer *composer, void *draft)
{
    call->answered_later = true;
    call->promised_bytes += DRAFT_BYTES;
    batch_send_later(call->server->world.batch, call->asker.caller->peer, MSG_REPLY, call->id,
                     composer, draft);
}

bool call_may_see(const struct call *call, const char *user)
{
    return call->asker.role >= ROLE_OPERATOR || text_equal(user, call->asker.caller->user)
        || attrs_is_true(&call->server->config.settings, "query_other_jobs");
}

bool refuse_stranger(GError **error)
{
    return refuse(error, PBSE_PERM,
                  "That is another user's job, and the server's query_other_jobs is off");
}

static const struct route *find_route(const struct frame *frame, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        if (routes[i].type == frame->type && frame->stream == 0)
            return &routes[i];
    refuse(error, PBSE_UNKREQ,
           "This server, of version " PACKAGE_VERSION ", knows no request of type %u", frame->type);
    return NULL;
}

static bool authorise(struct call *call, const struct route *route, GError **error)
{
    const struct caller *caller = call->asker.caller;

    if (caller->kind != route->from)
        return refuse(error, PBSE_PERM, "A %s is not taken from this kind of peer",
                      message_form(route->type)->name);
    if (caller->kind == PEER_NODE)
        return caller->privileged
            || refuse(error, PBSE_PERM,
                      "pbs_mom must run as root or as the server's own user, not as %s",
                      caller->user);
    call->asker.role = caller_role(&call->server->config, caller);
    call->asker.has_external_scheduler = call->server->config.policy.is_external;
    return access_server(&call->server->config, caller, error)
        && (call->asker.role >= route->least_role
            || refuse(error, PBSE_PERM,
                      "That is for operators and managers, and %s@%s is neither. A manager can "
                      "change that with: "
                      "qmgr -c 'set server operators += %s@%s'",
                      caller->user, caller->host, caller->user, caller->host));
}

static bool check_options(const struct route *route, const struct job_args *arguments,
                          GError **error)
{
    ATTRS_FOREACH (each, &arguments->options)
        if (!*each.name || !list_contains(route->options, each.name))
            return refuse(error, PBSE_IVALREQ, "This server knows no option '%s' of a %s request",
                          each.name, message_form(route->type)->name);
    return true;
}

static bool disk_has_room(const struct world *world, size_t bytes, GError **error)
{
    if (world->room_bytes >= (int64_t)bytes + COMMIT_OVERHEAD_BYTES)
        return true;
    refuse(error, PBSE_SYSTEM,
           "Running jobs go on, and new ones are taken again as soon as an administrator frees "
           "space in server_priv");
    return elaborate(error, "the server's disk is full");
}

static bool refuse_malformed(const struct message_form *form, GError **error)
{
    return refuse(error, PBSE_PROTOCOL, "The %s request is malformed, or past a limit. %s",
                  form->name, message_limits(form));
}

static bool decode_and_handle(struct call *call, const struct route *route, struct reader payload,
                              GError **error)
{
    const struct message_form *form = message_form(route->type);
    g_autofree void *arguments = g_malloc(form->arguments.size);

    if (route->disk == NEEDS_ROOM && !disk_has_room(&call->server->world, payload.size, error))
        return false;
    if (!codec_read_last(&payload, &form->arguments, arguments))
        return refuse_malformed(form, error);
    call->arguments = arguments;

    bool handled =
        (!route->options || check_options(route, arguments, error)) && route->handle(call, error);

    codec_clear(&form->arguments, arguments);
    if (handled && !call->reply && !call->answered_later)
        call_answer(call, NULL);
    return handled;
}

static bool handle_once(struct call *call, const struct route *route, struct reader payload,
                        GError **error)
{
    const struct message_form *form = message_form(route->type);
    g_autofree char *token = NULL;

    if (form->has_token && !codec_read(&payload, CODEC(retry_token), &token))
        return refuse_malformed(form, error);
    if (!token || !*token)
        return decode_and_handle(call, route, payload, error);

    struct token_key key = tokens_key(call->asker.caller->uid, route->type, token);

    if ((call->reply = tokens_recall(call->server->tokens, &key)))
        return true;
    if (!tokens_make_room(call->server->tokens, call->asker.caller->uid, error)
        || !decode_and_handle(call, route, payload, error))
        return false;
    tokens_remember(call->server->tokens, &key, call->reply);
    return true;
}

size_t server_handle(struct server *server, const struct caller *caller, const struct frame *frame)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    struct call call = {server,
                        {caller, ROLE_USER, warnings, &server->config.catalogue.resources},
                        frame->type,
                        frame->id};
    const struct route *route = find_route(frame, &error);
    size_t written = server->world.batch->bytes;

    if (!route || !authorise(&call, route, &error)
        || !handle_once(&call, route, frame->payload, &error))
        call.reply = reply_encode_error(error);
    call.promised_bytes += call.reply ? g_bytes_get_size(call.reply) : 0;
    if (call.reply && frame->id)
        batch_send(server->world.batch, caller->peer, MSG_REPLY, frame->id,
                   g_steal_pointer(&call.reply));
    g_bytes_unref(call.reply);
    return frame->payload.size + call.promised_bytes + (server->world.batch->bytes - written);
}
