#include "mom/uplink.h"

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/text.h"
#include "lib/base/workers.h"
#include "lib/client/session.h"
#include "lib/wire/details.h"
#include "mom/health.h"
#include "mom/protocol/dialogue.h"

#define FIRST_BACKOFF_MS 20
#define LONGEST_BACKOFF_MS 3000
/* How long the server may take over a reply before the link counts as dead. */
#define REPLY_PATIENCE_MS 60000
#define LOOK_AGAIN_MS 1000

struct uplink {
    struct line line;
    struct keepers *keepers;
    const struct address *server;
    struct health *health;
    struct daemon *daemon;
    struct workers *dialler;
    struct event *redial;
    struct event *look_again;
    struct event *reminders[REMINDER_COUNT];
    struct dialogue *dialogue; /* while there is a link */
    struct link *link;
    struct link *relay;
    bool relay_is_open;
    bool dialling;
    int backoff_ms;
    char *last_trouble;
    /* The dialler's, while it works. */
    struct session *session;
    struct session *relay_session;
    GError *dial_error;
};

static void drop_links(struct uplink *uplink)
{
    uplink->relay_is_open = false;
    g_clear_pointer(&uplink->dialogue, dialogue_close);
    g_clear_pointer(&uplink->relay, link_free);
    g_clear_pointer(&uplink->link, link_free);
    for (enum reminder reminder = 0; reminder < REMINDER_COUNT; reminder++)
        evtimer_del(uplink->reminders[reminder]);
}

static void hang_up(struct uplink *uplink, const char *trouble)
{
    g_autofree char *news = g_strdup_printf("no link to server %s, and trying again: %s",
                                            uplink->server->text, trouble);

    if (!text_equal(trouble, uplink->last_trouble))
        log_line("%s", news);
    daemon_afterword(uplink->daemon, news);
    g_free(uplink->last_trouble);
    uplink->last_trouble = g_strdup(trouble);
    drop_links(uplink);
    timer_start(uplink->redial, g_random_int_range(uplink->backoff_ms / 2, uplink->backoff_ms));
    uplink->backoff_ms = MIN(uplink->backoff_ms * 3 / 2, LONGEST_BACKOFF_MS);
}

static void hang_up_for(struct uplink *uplink, const GError *error)
{
    g_autofree char *trouble = error_describe(error);

    hang_up(uplink, trouble);
}

static gint64 read_clock(struct line *line)
{
    return node_clock_us();
}

static struct attrs read_status(struct line *line)
{
    const struct uplink *uplink = (struct uplink *)line;
    struct attrs status = hardware_status(uplink->keepers->hardware);

    server_clock_describe(&uplink->keepers->runs.clock, &status);
    health_describe(uplink->health, &status);
    return status;
}

static void send_frame(struct line *line, enum message_type type, uint32_t id, GBytes *payload)
{
    struct link *link = ((struct uplink *)line)->link;

    link_send(link, type, id, payload);
    if (type == MSG_NODE_CLOCK)
        link_flush(link);
}

static void remind(struct line *line, enum reminder reminder, int64_t delay_ms)
{
    timer_start(((struct uplink *)line)->reminders[reminder], delay_ms);
}

static void on_report_due(evutil_socket_t unused, short what, void *uplink)
{
    dialogue_remind(((struct uplink *)uplink)->dialogue, REMIND_REPORT);
}

static void on_clock_due(evutil_socket_t unused, short what, void *uplink)
{
    dialogue_remind(((struct uplink *)uplink)->dialogue, REMIND_CLOCK);
}

static void on_terms(struct line *line, bool is_first, int64_t interval_ms)
{
    struct uplink *uplink = (struct uplink *)line;
    const struct runs *runs = &uplink->keepers->runs;

    link_set_patience(uplink->link, interval_ms + REPLY_PATIENCE_MS);
    if (!is_first)
        return;
    log_line("registered as %s with server %s", runs->node, uplink->server->text);
    daemon_afterword(uplink->daemon, NULL);
    g_clear_pointer(&uplink->last_trouble, g_free);
    uplink->backoff_ms = FIRST_BACKOFF_MS;
    uplink->relay_is_open = true;
    link_send_message(uplink->relay, MSG_NODE_RELAY, 1,
                      &(struct relay_args){(char *)runs->node, (char *)runs->boot_id});
}

static void on_run_news(void *context, const struct node_run *run)
{
    const struct uplink *uplink = context;

    /* If the node is unfit, the server must know before the end frees CPUs for another job. */
    if (run->ended)
        health_note_end(uplink->health, attrs_get(&run->note.details, DETAIL_FAULT));
    if (run->out_of_reach)
        timer_start(uplink->look_again, LOOK_AGAIN_MS);
    else if (uplink->dialogue)
        dialogue_tell_news(uplink->dialogue, run);
}

/* A keeper that was out of reach has missed orders, which the server repeats over a new link. The
 * old one goes first, since it must renew no lease before those. */
static void on_look_again(evutil_socket_t unused, short what, void *context)
{
    struct uplink *uplink = context;

    if (uplink->link)
        hang_up(uplink, "the keeper of a job is out of reach");
    if (!runs_adopt(&uplink->keepers->runs))
        timer_start(uplink->look_again, LOOK_AGAIN_MS);
}

static void on_packet(void *context, struct reader packet)
{
    const struct uplink *uplink = context;

    if (uplink->relay_is_open)
        link_send_packet(uplink->relay, packet);
}

static void on_health_change(void *context)
{
    struct uplink *uplink = context;

    if (uplink->dialogue)
        dialogue_remind(uplink->dialogue, REMIND_REPORT);
    else if (!uplink->dialling && health_is_known(uplink->health))
        timer_start(uplink->redial, 0);
}

static void on_frame(void *context, const struct frame *frame)
{
    struct uplink *uplink = context;
    g_autoptr(GError) error = NULL;

    if (!dialogue_hear(uplink->dialogue, frame, &error))
        hang_up_for(uplink, error);
}

static void on_relay_frame(void *context, const struct frame *frame)
{
    struct uplink *uplink = context;
    g_autoptr(GError) error = NULL;

    if (frame->type == MSG_PACKET)
        keepers_pass_packet(uplink->keepers, frame->payload);
    else if (frame->type == MSG_REPLY
             && !reply_decode(MSG_NODE_RELAY, frame->payload, NULL, NULL, &error))
        hang_up_for(uplink, error);
}

static void on_close(void *uplink, const char *why)
{
    hang_up(uplink, why);
}

static void dial(void *task)
{
    struct uplink *uplink = task;

    uplink->session = session_open(uplink->server, PEER_NODE, &uplink->dial_error);
    if (uplink->session)
        uplink->relay_session = session_open(uplink->server, PEER_NODE, &uplink->dial_error);
}

static struct link *take_over(struct uplink *uplink, struct session *session,
                              const struct link_handlers *handlers)
{
    struct link *link =
        link_new(uplink->keepers->loop, fd_steal(&session->socket), handlers, uplink);

    link_set_channel(link, &session->channel);
    return link;
}

static void after_dial(void *task)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    static const struct link_handlers relay_handlers = {on_relay_frame, on_close};
    struct uplink *uplink = task;
    g_autoptr(Session) session = g_steal_pointer(&uplink->session);
    g_autoptr(Session) relay_session = g_steal_pointer(&uplink->relay_session);
    g_autoptr(GError) error = g_steal_pointer(&uplink->dial_error);

    uplink->dialling = false;
    if (error) {
        hang_up_for(uplink, error);
        return;
    }
    uplink->link = take_over(uplink, session, &handlers);
    uplink->relay = take_over(uplink, relay_session, &relay_handlers);
    link_set_patience(uplink->link, REPLY_PATIENCE_MS);
    uplink->dialogue = dialogue_open(&uplink->keepers->runs, &uplink->line);
}

static void on_redial_due(evutil_socket_t unused, short what, void *context)
{
    struct uplink *uplink = context;

    uplink->dialling = true;
    workers_run(uplink->dialler, dial, after_dial, uplink);
}

struct uplink *uplink_new(struct keepers *keepers, const struct address *server,
                          const struct attrs *settings, struct daemon *daemon)
{
    struct uplink *uplink = g_new(struct uplink, 1);
    struct event_base *loop = keepers->loop;

    *uplink = (struct uplink){
        {read_clock, read_status, send_frame, remind, on_terms},
        keepers,
        server,
        health_new(loop, settings, on_health_change, uplink),
        .daemon = daemon,
        .dialler = workers_new(loop, 1),
        .redial = evtimer_new(loop, on_redial_due, uplink),
        .look_again = evtimer_new(loop, on_look_again, uplink),
        .reminders = {[REMIND_REPORT] = evtimer_new(loop, on_report_due, uplink),
                      [REMIND_CLOCK] = evtimer_new(loop, on_clock_due, uplink)},
        .backoff_ms = FIRST_BACKOFF_MS,
    };
    keepers->runs.on_news = on_run_news;
    keepers->on_packet = on_packet;
    keepers->context = keepers->runs.context = uplink;
    if (health_is_known(uplink->health))
        timer_start(uplink->redial, 0);
    return uplink;
}

bool uplink_is_dialling(const struct uplink *uplink)
{
    return uplink->dialling;
}

void uplink_free(struct uplink *uplink)
{
    workers_free(uplink->dialler);
    drop_links(uplink);
    health_free(uplink->health);
    event_free(uplink->redial);
    event_free(uplink->look_again);
    for (enum reminder reminder = 0; reminder < REMINDER_COUNT; reminder++)
        event_free(uplink->reminders[reminder]);
    g_free(uplink->last_trouble);
    g_free(uplink);
}
