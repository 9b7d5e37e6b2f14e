#include "lib/client/client.h"

#include <inttypes.h>
#include <sys/random.h>

#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/client/session.h"

/* For a server that does not seem to be coming back; see address_is_deserted(). */
#define FIRST_PATIENCE_S 2
/* For one that may be restarting. Some tools take a failed qstat to mean that all jobs are done. */
#define RESTART_PATIENCE_S 30
/* Once the server has been reached, an outage is probably a restart. This must stay well below the
 * time for which the server remembers a token. */
#define OUTAGE_PATIENCE_S 60
#define REPLY_PATIENCE_S 60
#define LONGEST_PAUSE_US 500000

struct client {
    struct address address;
    struct session *session;
    char *server;
    int patience_s;
    bool awaits_restart;  /* after that, since nobody has said how long to try */
    bool has_given_up;    /* on this outage, so it is not waited out once for each request */
    bool has_asked_ahead; /* the session's latest request is for the next page of a listing */
    GPtrArray *warnings;
};

struct client *client_new(const char *server, GError **error)
{
    g_autoptr(Client) client = g_new0(struct client, 1);
    const char *patience = g_getenv("PBS_CONNECT_TIMEOUT");
    int64_t seconds = FIRST_PATIENCE_S;

    client->warnings = g_ptr_array_new_with_free_func(g_free);
    if (patience && !parse_integer(patience, 0, G_MAXINT, &seconds)) {
        fail(error, PBSE_IVALREQ, "PBS_CONNECT_TIMEOUT must be a number of seconds, not '%s'",
             patience);
        return NULL;
    }
    client->patience_s = (int)seconds;
    client->awaits_restart = !patience;
    return address_find(server, site_home(), &client->address, error) ? g_steal_pointer(&client)
                                                                      : NULL;
}

void client_free(struct client *client)
{
    g_clear_pointer(&client->session, session_close);
    address_clear(&client->address);
    g_ptr_array_unref(client->warnings);
    g_free(client->server);
    g_free(client);
}

void client_set_patience(struct client *client, int seconds)
{
    client->patience_s = seconds;
    client->awaits_restart = false;
}

void client_expect_no_restart(struct client *client)
{
    client->awaits_restart = false;
}

static gint64 seconds_from_now(int seconds)
{
    return g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
}

static bool fail_outage(const struct client *client, const GError *cause, GError **error)
{
    fail(error, PBSE_NOSERVER, "cannot connect to server %s (%s)", client->address.text,
         cause->message);
    return explain(error, "%s", client->address.remedy);
}

static bool connect_until(struct client *client, gint64 deadline, GError **error)
{
    for (gulong pause_us = 2000; !client->session; pause_us = MIN(2 * pause_us, LONGEST_PAUSE_US)) {
        g_autoptr(GError) cause = NULL;

        if ((client->session = session_open(&client->address, PEER_CLIENT, &cause)))
            break;
        if (cause->code != PBSE_NOSERVER) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        if (g_get_monotonic_time() >= deadline)
            return fail_outage(client, cause, error);
        g_usleep(pause_us);
    }
    client->has_given_up = false;
    if (!client->server)
        client->server = g_strdup(client->session->server);
    return true;
}

static bool connect_patiently(struct client *client, GError **error)
{
    gint64 restart_deadline = seconds_from_now(RESTART_PATIENCE_S);
    g_autoptr(GError) cause = NULL;

    if (connect_until(client, seconds_from_now(client->patience_s), &cause))
        return true;
    if (cause->code != PBSE_NOSERVER || !client->awaits_restart || client->has_given_up
        || g_get_monotonic_time() >= restart_deadline || address_is_deserted(&client->address)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    say_to_terminal("%s; trying for up to %d s, in case it is restarting", cause->message,
                    RESTART_PATIENCE_S);
    client->has_given_up = !connect_until(client, restart_deadline, error);
    return !client->has_given_up;
}

const char *client_server_name(struct client *client, GError **error)
{
    if (!client->server)
        connect_patiently(client, error);
    return client->server;
}

static char *make_token(void)
{
    uint64_t bits[2];

    if (getrandom(bits, sizeof bits, 0) != sizeof bits)
        return g_uuid_string_random();
    return g_strdup_printf("%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}

static bool call_until_answered(struct client *client, enum message_type type, GBytes *payload,
                                bool is_sent, void *result, GError **error)
{
    bool endless = type == MSG_WAIT;

    client->has_asked_ahead = false;
    for (gint64 deadline = 0;; is_sent = false, g_usleep(2000)) {
        g_autoptr(GError) cause = NULL;

        if ((is_sent
             || session_ask(client->session, type, payload, endless ? 0 : REPLY_PATIENCE_S, &cause))
            && session_await(client->session, type, client->warnings, result, &cause))
            return true;
        if (cause->code != PBSE_NOSERVER) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        g_clear_pointer(&client->session, session_close);
        if (!deadline)
            deadline = endless ? G_MAXINT64 : seconds_from_now(OUTAGE_PATIENCE_S);
        if (g_get_monotonic_time() >= deadline ? fail_outage(client, cause, error)
                                               : connect_until(client, deadline, error))
            continue;
        return message_form(type)->has_token
            && explain(error,
                       "The connection was lost after the request was sent, so it may have been "
                       "carried out. Look before you repeat it");
    }
}

static bool call(struct client *client, enum message_type type, const void *arguments, bool is_sent,
                 void *result, GError **error)
{
    g_autofree char *token = message_form(type)->has_token ? make_token() : NULL;
    g_autoptr(GBytes) payload = message_encode(type, token, arguments, error);

    g_ptr_array_set_size(client->warnings, 0);
    return payload && connect_patiently(client, error)
        && call_until_answered(client, type, payload, is_sent, result, error);
}

bool client_call(struct client *client, enum message_type type, const void *arguments, void *result,
                 GError **error)
{
    return call(client, type, arguments, false, result, error);
}

void client_pipe(GArray *pipeline, enum message_type type, const void *arguments, bool acts_once)
{
    g_autofree char *token = acts_once ? make_token() : NULL;
    struct piped_request request = {.warnings = g_ptr_array_new_with_free_func(g_free)};

    request.payload = message_encode(type, token ?: "", arguments, &request.error);
    g_array_append_val(pipeline, request);
}

/* What a lost connection has left unanswered is sent again one by one, with the same tokens. */
void client_call_piped(struct client *client, enum message_type type, GArray *pipeline)
{
    bool has_run = false;

    client->has_asked_ahead = false;
    for (guint i = 0; i < pipeline->len; i++) {
        struct piped_request *request = pipeline_at(pipeline, i);

        if (request->payload && connect_patiently(client, &request->error) && !has_run) {
            pipeline_run(pipeline, client->session, type, REPLY_PATIENCE_S);
            has_run = true;
        }

        g_autoptr(GBytes) payload = g_steal_pointer(&request->payload);

        if (payload && !request->error) {
            g_ptr_array_set_size(client->warnings, 0);
            call_until_answered(client, type, payload, false, NULL, &request->error);
            while (client->warnings->len)
                g_ptr_array_add(request->warnings, g_ptr_array_steal_index(client->warnings, 0));
        }
        if (request->error && request->error->code == PBSE_NOSERVER)
            return;
    }
}

void client_call_once(const struct client *client, enum message_type type, const void *arguments)
{
    g_autoptr(GBytes) payload = message_encode(type, "", arguments, NULL);
    g_autoptr(Session) session = payload ? session_open(&client->address, PEER_CLIENT, NULL) : NULL;

    if (session)
        session_call(session, type, payload, FIRST_PATIENCE_S, NULL, NULL, NULL);
}

const struct address *client_address(const struct client *client)
{
    return &client->address;
}

/* The server then makes the next page while this one is shown. If the connection is lost, that
 * shows when the reply is awaited. */
static void ask_ahead(struct client *client, const struct status_args *query)
{
    g_autoptr(GBytes) payload = message_encode(MSG_STATUS, NULL, query, NULL);

    if (payload)
        session_ask(client->session, MSG_STATUS, payload, REPLY_PATIENCE_S, NULL);
    client->has_asked_ahead = payload != NULL;
}

bool client_list(struct client *client, struct status_args query,
                 void (*visit)(const struct object_status *object, void *context), void *context,
                 GError **error)
{
    g_autofree char *cursor = g_strdup("");

    query.name = query.name ?: "";
    do {
        g_auto(status_page) page = {0};

        query.cursor = cursor;
        if (!call(client, MSG_STATUS, &query, *cursor && client->has_asked_ahead, &page, error))
            return false;
        g_free(cursor);
        query.cursor = cursor = g_strdup(page.cursor);
        /* A page of every attribute is too much for the server to keep while a pager waits. */
        if (*cursor && query.wanted.wanted_len)
            ask_ahead(client, &query);
        for (u_int i = 0; i < page.objects.objects_len; i++)
            visit(&page.objects.objects_val[i], context);
    } while (*cursor);
    return true;
}

const GPtrArray *client_warnings(const struct client *client)
{
    return client->warnings;
}
