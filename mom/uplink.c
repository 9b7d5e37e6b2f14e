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

#define FIRST_BACKOFF_MS 20
#define LONGEST_BACKOFF_MS 3000
/* How long the server may take over a reply before the link counts as dead. */
#define REPLY_PATIENCE_MS 60000
/* The server's clock is read a few times in a row, and often only while a job goes by it. */
#define CLOCK_READINGS 4
#define GANG_CLOCK_INTERVAL_MS 2000
#define IDLE_CLOCK_INTERVAL_MS 60000

/* Ids for the requests of which there is one at a time. Later ones are for the ends of runs. */
enum {
    ID_REGISTER = 1,
    ID_REPORT,
    ID_CLOCK,
    FIRST_END_ID
};

struct uplink {
    struct runs *runs;
    const struct address *server;
    const char *node;
    struct health *health;
    struct workers *dialler;
    struct event *redial;
    struct event *report;
    struct event *clock_timer;
    gint64 clock_asked_us; /* 0 unless an answer is due */
    guint clock_readings;
    struct link *link;
    struct link *relay;
    bool relay_is_open;
    bool dialling;
    bool registered;
    int backoff_ms;
    char *last_trouble;
    GHashTable *unacknowledged; /* the name of a run, by the id of the report of its end */
    uint32_t last_id;
    /* The dialler's, while it works. */
    struct session *session;
    struct session *relay_session;
    GError *dial_error;
};

static void hang_up(struct uplink *uplink, const char *trouble)
{
    if (!text_equal(trouble, uplink->last_trouble))
        log_line("no link to server %s, and trying again: %s", uplink->server->text, trouble);
    g_free(uplink->last_trouble);
    uplink->last_trouble = g_strdup(trouble);
    uplink->registered = false;
    uplink->relay_is_open = false;
    g_clear_pointer(&uplink->relay, link_free);
    g_clear_pointer(&uplink->link, link_free);
    g_hash_table_remove_all(uplink->unacknowledged);
    evtimer_del(uplink->report);
    evtimer_del(uplink->clock_timer);
    uplink->clock_asked_us = 0;
    uplink->clock_readings = 0;
    timer_start(uplink->redial, g_random_int_range(uplink->backoff_ms / 2, uplink->backoff_ms));
    uplink->backoff_ms = MIN(uplink->backoff_ms * 3 / 2, LONGEST_BACKOFF_MS);
}

static void hang_up_for(struct uplink *uplink, const GError *error)
{
    g_autofree char *trouble = error_describe(error);

    hang_up(uplink, trouble);
}

static void on_news(void *context, const struct run *run)
{
    struct uplink *uplink = context;

    if (!uplink->registered)
        return;
    if (run->ended) {
        uplink->last_id = MAX(uplink->last_id + 1, FIRST_END_ID);
        g_hash_table_insert(uplink->unacknowledged, GUINT_TO_POINTER(uplink->last_id),
                            g_strdup(run->name));
    }
    link_send_message(uplink->link, run->ended ? MSG_RUN_END : MSG_RUN_PROGRESS,
                      run->ended ? uplink->last_id : 0, &run->note);
}

static void on_run_news(void *context, const struct run *run)
{
    const struct uplink *uplink = context;

    on_news(context, run);
    if (run->ended)
        health_note_end(uplink->health, attrs_get(&run->note.details, DETAIL_FAULT));
}

static void on_packet(void *context, struct reader packet)
{
    const struct uplink *uplink = context;

    if (uplink->relay_is_open)
        link_send_packet(uplink->relay, packet);
}

static void send_report(struct uplink *uplink, enum message_type type)
{
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(struct run_note));
    g_auto(Attrs) status = hardware_status(uplink->runs->hardware);
    GHashTableIter each;
    void *run;

    server_clock_describe(&uplink->runs->clock, &status);
    health_describe(uplink->health, &status);
    g_hash_table_iter_init(&each, uplink->runs->by_name);
    while (g_hash_table_iter_next(&each, NULL, &run))
        g_array_append_val(notes, ((struct run *)run)->note);

    struct registration whole = {
        (char *)uplink->node, uplink->runs->boot_id, {status, {notes->len, (void *)notes->data}}};

    if (type == MSG_NODE_REGISTER)
        link_send_message(uplink->link, type, ID_REGISTER, &whole);
    else
        link_send_message(uplink->link, type, ID_REPORT, &whole.report);
}

static void on_report_due(evutil_socket_t unused, short what, void *uplink)
{
    send_report(uplink, MSG_NODE_REPORT);
}

static void on_health_change(void *context)
{
    struct uplink *uplink = context;

    if (uplink->link)
        send_report(uplink, MSG_NODE_REPORT);
    else if (!uplink->dialling && health_is_known(uplink->health))
        timer_start(uplink->redial, 0);
}

static void ask_time(struct uplink *uplink)
{
    if (uplink->clock_asked_us)
        return;
    evtimer_del(uplink->clock_timer);
    link_send_message(uplink->link, MSG_NODE_CLOCK, ID_CLOCK, &(struct attrs){0});
    uplink->clock_asked_us = node_clock_us();
    link_flush(uplink->link);
}

static void on_clock_due(evutil_socket_t unused, short what, void *uplink)
{
    ask_time(uplink);
}

static bool take_time(struct uplink *uplink, const struct frame *frame, GError **error)
{
    gint64 now_us = node_clock_us();
    struct clock_reading reading = {0};

    if (!reply_decode(MSG_NODE_CLOCK, frame->payload, NULL, &reading, error))
        return false;
    server_clock_take(&uplink->runs->clock, uplink->clock_asked_us, reading.time_us, now_us);
    uplink->clock_asked_us = 0;
    if (++uplink->clock_readings % CLOCK_READINGS) {
        ask_time(uplink);
        return true;
    }
    timer_start(uplink->clock_timer,
                runs_tell_clock(uplink->runs) ? GANG_CLOCK_INTERVAL_MS : IDLE_CLOCK_INTERVAL_MS);
    if (uplink->clock_readings == CLOCK_READINGS)
        send_report(uplink, MSG_NODE_REPORT);
    return true;
}

static void catch_up(void *name, void *run, void *uplink)
{
    on_news(uplink, run);
}

static bool take_terms(struct uplink *uplink, const struct frame *frame, GError **error)
{
    g_auto(node_terms) terms = {0};

    if (!reply_decode(MSG_NODE_REPORT, frame->payload, NULL, &terms, error))
        return false;
    timer_start(uplink->report, terms.report_interval_ms);
    link_set_patience(uplink->link, (int64_t)terms.report_interval_ms + REPLY_PATIENCE_MS);
    if (frame->id == ID_REGISTER) {
        log_line("registered as %s with server %s", uplink->node, uplink->server->text);
        g_clear_pointer(&uplink->last_trouble, g_free);
        uplink->registered = true;
        uplink->backoff_ms = FIRST_BACKOFF_MS;
        uplink->relay_is_open = true;
        link_send_message(uplink->relay, MSG_NODE_RELAY, ID_REGISTER,
                          &(struct relay_args){(char *)uplink->node, uplink->runs->boot_id});
        g_hash_table_foreach(uplink->runs->by_name, catch_up, uplink);
        ask_time(uplink);
    }
    return true;
}

static bool take_acknowledgement(struct uplink *uplink, const struct frame *frame, GError **error)
{
    const char *name = g_hash_table_lookup(uplink->unacknowledged, GUINT_TO_POINTER(frame->id));

    if (!reply_decode(MSG_RUN_END, frame->payload, NULL, NULL, error))
        return false;
    if (name)
        runs_forget(uplink->runs, name);
    g_hash_table_remove(uplink->unacknowledged, GUINT_TO_POINTER(frame->id));
    return true;
}

static bool take_order(struct uplink *uplink, const struct frame *frame, GError **error)
{
    struct reader payload = frame->payload;
    g_auto(start_order) start = {0};
    g_auto(run_note) note = {0};

    if (frame->type == MSG_ORDER_START && codec_read_last(&payload, CODEC(start_order), &start))
        runs_start(uplink->runs, &start);
    else if (frame->type != MSG_ORDER_START && codec_read_last(&payload, CODEC(run_note), &note))
        runs_relay(uplink->runs, frame->type, &note);
    else
        return refuse(error, PBSE_PROTOCOL, "The server's %s cannot be decoded",
                      message_form(frame->type)->name);
    if (attrs_get(&start.job, DETAIL_TURNS))
        ask_time(uplink);
    return true;
}

static void decline(struct uplink *uplink, const struct frame *frame)
{
    g_autoptr(GError) error = NULL;

    refuse(&error, PBSE_UNKREQ,
           "This mom, of version " PACKAGE_VERSION ", knows no message of type %u", frame->type);
    log_failure(error, "a message from the server is declined");

    g_autoptr(GBytes) reply = reply_encode_error(error);

    if (frame->id)
        link_send(uplink->link, MSG_REPLY, frame->id, reply);
}

static void on_frame(void *context, const struct frame *frame)
{
    struct uplink *uplink = context;
    g_autoptr(GError) error = NULL;

    if (frame->type == MSG_REPLY && frame->id == ID_CLOCK)
        take_time(uplink, frame, &error);
    else if (frame->type == MSG_REPLY)
        (frame->id < FIRST_END_ID ? take_terms : take_acknowledgement)(uplink, frame, &error);
    else if (frame->type >= MSG_ORDER_START && message_form(frame->type))
        take_order(uplink, frame, &error);
    else if (frame->type == MSG_PING)
        send_report(uplink, MSG_NODE_REPORT);
    else
        decline(uplink, frame);
    if (error)
        hang_up_for(uplink, error);
}

static void on_relay_frame(void *context, const struct frame *frame)
{
    struct uplink *uplink = context;
    g_autoptr(GError) error = NULL;

    if (frame->type == MSG_PACKET)
        runs_pass_packet(uplink->runs, frame->payload);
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
    struct link *link = link_new(uplink->runs->loop, fd_steal(&session->socket), handlers, uplink);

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
    send_report(uplink, MSG_NODE_REGISTER);
}

static void on_redial_due(evutil_socket_t unused, short what, void *context)
{
    struct uplink *uplink = context;

    uplink->dialling = true;
    workers_run(uplink->dialler, dial, after_dial, uplink);
}

struct uplink *uplink_new(struct runs *runs, const struct address *server, const char *node,
                          const struct attrs *settings)
{
    struct uplink *uplink = g_new(struct uplink, 1);

    *uplink = (struct uplink){
        runs,
        server,
        node,
        health_new(runs->loop, settings, on_health_change, uplink),
        .dialler = workers_new(runs->loop, 1),
        .redial = evtimer_new(runs->loop, on_redial_due, uplink),
        .report = evtimer_new(runs->loop, on_report_due, uplink),
        .clock_timer = evtimer_new(runs->loop, on_clock_due, uplink),
        .backoff_ms = FIRST_BACKOFF_MS,
        .unacknowledged = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    runs->on_news = on_run_news;
    runs->on_packet = on_packet;
    runs->context = uplink;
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
    g_clear_pointer(&uplink->link, link_free);
    g_clear_pointer(&uplink->relay, link_free);
    health_free(uplink->health);
    event_free(uplink->redial);
    event_free(uplink->report);
    event_free(uplink->clock_timer);
    g_hash_table_unref(uplink->unacknowledged);
    g_free(uplink->last_trouble);
    g_free(uplink);
}
