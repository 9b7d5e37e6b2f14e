#include "contrib/bench/load/moms.h"

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/workers.h"
#include "lib/client/session.h"
#include "lib/wire/details.h"
#include "lib/wire/link.h"
#include "mom/protocol/dialogue.h"

#define FIRST_BACKOFF_MS 20
#define LONGEST_BACKOFF_MS 3000
#define DIALLERS 64
/* Real moms spend their own hosts' CPUs on a server that is down. These share one with it, so for
 * this long they take each other's word that it is. */
#define REFUSAL_LASTS_US 5000

struct mom {
    struct line line;
    struct moms *all;
    char name[16];
    struct keepers keepers;
    struct runs runs;
    struct event *redial;
    struct event *reminders[REMINDER_COUNT];
    struct dialogue *dialogue;
    struct link *link;
    struct link *relay;
    bool is_registered;
    int backoff_ms;
    /* A dialler's, while it works. */
    struct session *session;
    struct session *relay_session;
    GError *dial_error;
};

static void drop_links(struct mom *mom)
{
    mom->all->registered -= mom->is_registered;
    mom->is_registered = false;
    g_clear_pointer(&mom->dialogue, dialogue_close);
    g_clear_pointer(&mom->relay, link_free);
    g_clear_pointer(&mom->link, link_free);
    for (enum reminder reminder = 0; reminder < REMINDER_COUNT; reminder++)
        evtimer_del(mom->reminders[reminder]);
}

/* `cause` is NULL if the server has only gone away. */
static void hang_up(struct mom *mom, const GError *cause)
{
    if (cause)
        log_failure(cause, "%s", mom->name);
    drop_links(mom);
    timer_start(mom->redial, g_random_int_range(mom->backoff_ms / 2, mom->backoff_ms));
    mom->backoff_ms = MIN(mom->backoff_ms * 3 / 2, LONGEST_BACKOFF_MS);
}

static gint64 read_clock(struct line *line)
{
    return node_clock_us();
}

static struct attrs read_status(struct line *line)
{
    const struct mom *mom = (struct mom *)line;
    struct attrs status = {0};

    attrs_append(&status, "opsys", "linux");
    attrs_setf(&status, "uname",
               "Linux %s 6.1.0-28-amd64 #1 SMP PREEMPT_DYNAMIC Debian 6.1.119-1 x86_64", mom->name);
    attrs_append(&status, "ncpus", G_STRINGIFY(NODE_CPUS));
    attrs_append(&status, "physmem", "263842816kb");
    attrs_append(&status, STATUS_CPU_GROUPS, "2x32/8x8");
    attrs_append(&status, "version", PBS_VERSION);
    attrs_append(&status, "totmem", "272231424kb");
    attrs_setf(&status, "availmem", "%dkb", g_random_int_range(100000000, 260000000));
    attrs_setf(&status, "loadave", "%d.%d", g_random_int_range(0, NODE_CPUS),
               g_random_int_range(10, 100));
    server_clock_describe(&mom->runs.clock, &status);
    return status;
}

static void send_frame(struct line *line, enum message_type type, uint32_t id, GBytes *payload)
{
    struct link *link = ((struct mom *)line)->link;

    link_send(link, type, id, payload);
    if (type == MSG_NODE_CLOCK)
        link_flush(link);
}

static void remind(struct line *line, enum reminder reminder, int64_t delay_ms)
{
    timer_start(((struct mom *)line)->reminders[reminder], delay_ms);
}

static void on_report_due(evutil_socket_t unused, short what, void *mom)
{
    dialogue_remind(((struct mom *)mom)->dialogue, REMIND_REPORT);
}

static void on_clock_due(evutil_socket_t unused, short what, void *mom)
{
    dialogue_remind(((struct mom *)mom)->dialogue, REMIND_CLOCK);
}

static void on_terms(struct line *line, bool is_first, int64_t interval_ms)
{
    struct mom *mom = (struct mom *)line;

    if (!is_first)
        return;
    mom->is_registered = true;
    mom->all->registered++;
    mom->all->registrations++;
    mom->backoff_ms = FIRST_BACKOFF_MS;
    if (mom->relay)
        link_send_message(mom->relay, MSG_NODE_RELAY, 1,
                          &(struct relay_args){mom->name, (char *)mom->runs.boot_id});
}

static void on_run_news(void *context, const struct node_run *run)
{
    const struct mom *mom = context;

    if (mom->dialogue)
        dialogue_tell_news(mom->dialogue, run);
}

static void on_frame(void *context, const struct frame *frame)
{
    struct mom *mom = context;
    g_autoptr(GError) error = NULL;

    if (!dialogue_hear(mom->dialogue, frame, &error))
        hang_up(mom, error);
}

static void on_relay_frame(void *mom, const struct frame *frame)
{
    g_autoptr(GError) error = NULL;

    if (frame->type == MSG_REPLY
        && !reply_decode(MSG_NODE_RELAY, frame->payload, NULL, NULL, &error))
        hang_up(mom, error);
}

static void on_close(void *mom, const char *why)
{
    hang_up(mom, NULL);
}

static void dial(void *task)
{
    struct mom *mom = task;
    struct moms *all = mom->all;

    if (!g_atomic_int_get(&all->closing))
        mom->session = session_open(all->server, PEER_NODE, &mom->dial_error);
    if (mom->session && mom < all->each + all->relay_count)
        mom->relay_session = session_open(all->server, PEER_NODE, &mom->dial_error);
}

static struct link *take_over(struct mom *mom, struct session *session,
                              const struct link_handlers *handlers)
{
    struct link *link = link_new(mom->all->loop, fd_steal(&session->socket), handlers, mom);

    link_set_channel(link, &session->channel);
    return link;
}

static void after_dial(void *task)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    static const struct link_handlers relay_handlers = {on_relay_frame, on_close};
    struct mom *mom = task;
    g_autoptr(Session) session = g_steal_pointer(&mom->session);
    g_autoptr(Session) relay_session = g_steal_pointer(&mom->relay_session);
    g_autoptr(GError) error = g_steal_pointer(&mom->dial_error);
    bool is_down = error && error->code == PBSE_NOSERVER;

    if (is_down)
        mom->all->refused_us = g_get_monotonic_time();
    if (error || !session) {
        hang_up(mom, is_down ? NULL : error);
        return;
    }
    mom->link = take_over(mom, session, &handlers);
    mom->relay = relay_session ? take_over(mom, relay_session, &relay_handlers) : NULL;
    mom->dialogue = dialogue_open(&mom->runs, &mom->line);
}

static void on_redial_due(evutil_socket_t unused, short what, void *context)
{
    struct mom *mom = context;

    if (g_get_monotonic_time() < mom->all->refused_us + REFUSAL_LASTS_US)
        hang_up(mom, NULL);
    else
        workers_run(mom->all->diallers, dial, after_dial, mom);
}

/* With the same boot id each time, a server that has jobs on these nodes orders them anew. */
void moms_start(struct moms *moms)
{
    moms->scripts.running = g_sequence_new(NULL);
    moms->diallers = workers_new(moms->loop, DIALLERS);
    moms->each = g_new(struct mom, moms->count);
    for (guint i = 0; i < moms->count; i++) {
        struct mom *mom = &moms->each[i];

        *mom = (struct mom){
            {read_clock, read_status, send_frame, remind, on_terms},
            moms,
            .keepers = keepers_for(&moms->scripts),
            .redial = evtimer_new(moms->loop, on_redial_due, mom),
            .reminders = {[REMIND_REPORT] = evtimer_new(moms->loop, on_report_due, mom),
                          [REMIND_CLOCK] = evtimer_new(moms->loop, on_clock_due, mom)},
            .backoff_ms = FIRST_BACKOFF_MS,
        };
        g_snprintf(mom->name, sizeof mom->name, "n%05u", i + 1);
        runs_init(&mom->runs, &mom->keepers.keeping, mom->name,
                  "0f8e2a4c-6b1d-4e37-9c55-7a3d1b2e8f60");
        mom->runs.on_news = on_run_news;
        mom->runs.context = mom;
        timer_start(mom->redial, 0);
    }
}

void moms_clear(struct moms *moms)
{
    if (!moms->each)
        return;
    g_atomic_int_set(&moms->closing, true);
    workers_free(moms->diallers);
    for (struct mom *mom = moms->each; mom < moms->each + moms->count; mom++) {
        drop_links(mom);
        event_free(mom->redial);
        for (enum reminder reminder = 0; reminder < REMINDER_COUNT; reminder++)
            event_free(mom->reminders[reminder]);
        keepers_dismiss(&mom->runs);
        runs_clear(&mom->runs);
    }
    g_free(moms->each);
    g_sequence_free(moms->scripts.running);
}
