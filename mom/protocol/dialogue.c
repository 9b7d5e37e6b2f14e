#include "mom/protocol/dialogue.h"

#include "lib/base/error.h"
#include "lib/base/log.h"
#include "lib/wire/details.h"

/* The server's clock is read a few times in a row, and often only while a job goes by it. */
#define CLOCK_READINGS 4
#define GANG_CLOCK_INTERVAL_MS 2000
#define IDLE_CLOCK_INTERVAL_MS (15 * 60000)
/* Two reports in a row may be slow before a lease runs out. */
#define REPORTS_PER_LEASE 3

struct dialogue {
    struct runs *runs;
    struct line *line;
    bool registered;
    GHashTable *questions; /* by id */
    uint32_t last_id;
    gint64 report_due_us; /* 0 while one is under way */
    bool is_reading_clock;
    guint clock_readings;
};

/* A request that has yet to be answered. */
struct question {
    enum message_type type;
    gint64 asked_us;
    char *run; /* whose end it reports */
};

static void free_question(void *question)
{
    g_free(((struct question *)question)->run);
    g_free(question);
}

static gint64 now_us(const struct dialogue *dialogue)
{
    return dialogue->line->now_us(dialogue->line);
}

static void say(const struct dialogue *dialogue, enum message_type type, uint32_t id,
                const void *arguments)
{
    g_autoptr(GBytes) payload = codec_encode(&message_form(type)->arguments, arguments);

    dialogue->line->send(dialogue->line, type, id, payload);
}

static void ask(struct dialogue *dialogue, enum message_type type, const void *arguments,
                const char *run)
{
    struct question question = {type, now_us(dialogue), g_strdup(run)};

    dialogue->last_id = dialogue->last_id + 1 ?: 1;
    g_hash_table_insert(dialogue->questions, GUINT_TO_POINTER(dialogue->last_id),
                        g_memdup2(&question, sizeof question));
    say(dialogue, type, dialogue->last_id, arguments);
}

void dialogue_tell_news(struct dialogue *dialogue, const struct node_run *run)
{
    if (dialogue->registered && run->ended)
        ask(dialogue, MSG_RUN_END, &run->note, run->name);
    else if (dialogue->registered)
        say(dialogue, MSG_RUN_PROGRESS, 0, &run->note);
}

static void report(struct dialogue *dialogue, enum message_type type)
{
    const struct runs *runs = dialogue->runs;
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(struct run_note));
    g_auto(Attrs) status = dialogue->line->status(dialogue->line);
    GHashTableIter each;
    struct node_run *run;

    g_hash_table_iter_init(&each, runs->by_name);
    while (g_hash_table_iter_next(&each, NULL, (void **)&run)) {
        g_array_append_val(notes, run->note);
        /* It cannot be stopped, and the server may count its CPUs as free. */
        if (run->out_of_reach)
            attrs_set(&status, STATUS_STATE, "down");
    }

    struct registration whole = {
        (char *)runs->node, (char *)runs->boot_id, {status, {notes->len, (void *)notes->data}}};

    dialogue->report_due_us = 0;
    ask(dialogue, type, type == MSG_NODE_REGISTER ? (void *)&whole : &whole.report, NULL);
}

static void report_by(struct dialogue *dialogue, gint64 due_us)
{
    dialogue->report_due_us = due_us;
    dialogue->line->remind(dialogue->line, REMIND_REPORT, (due_us - now_us(dialogue)) / 1000);
}

static void mind_lease(struct dialogue *dialogue, int64_t lease_ms)
{
    gint64 due_us = dialogue->runs->heard_us + lease_ms * 1000 / REPORTS_PER_LEASE;

    if (lease_ms && due_us < dialogue->report_due_us)
        report_by(dialogue, due_us);
}

static void read_clock(struct dialogue *dialogue)
{
    if (dialogue->is_reading_clock)
        return;
    dialogue->is_reading_clock = true;
    ask(dialogue, MSG_NODE_CLOCK, &(struct attrs){0}, NULL);
}

void dialogue_remind(struct dialogue *dialogue, enum reminder reminder)
{
    if (reminder == REMIND_CLOCK)
        read_clock(dialogue);
    else
        report(dialogue, MSG_NODE_REPORT);
}

static bool take_time(struct dialogue *dialogue, const struct question *question,
                      struct reader reply, GError **error)
{
    gint64 answered_us = now_us(dialogue);
    struct clock_reading reading = {0};

    if (!reply_decode(MSG_NODE_CLOCK, reply, NULL, &reading, error))
        return false;
    server_clock_take(&dialogue->runs->clock, question->asked_us, reading.time_us, answered_us);
    dialogue->is_reading_clock = false;
    if (++dialogue->clock_readings % CLOCK_READINGS) {
        read_clock(dialogue);
        return true;
    }
    dialogue->line->remind(dialogue->line, REMIND_CLOCK,
                           runs_tell_clock(dialogue->runs) ? GANG_CLOCK_INTERVAL_MS
                                                           : IDLE_CLOCK_INTERVAL_MS);
    if (dialogue->clock_readings == CLOCK_READINGS)
        report(dialogue, MSG_NODE_REPORT);
    return true;
}

static void catch_up(void *name, void *run, void *dialogue)
{
    dialogue_tell_news(dialogue, run);
}

/* Leases count from when the report was sent, which is no later than the server counts them from.
 * The orders to stop runs that the server has given up came before this answer. */
static bool take_terms(struct dialogue *dialogue, const struct question *question,
                       struct reader reply, GError **error)
{
    bool is_first = !dialogue->registered;
    g_auto(node_terms) terms = {0};

    if (!reply_decode(MSG_NODE_REPORT, reply, NULL, &terms, error))
        return false;
    dialogue->registered = true;
    dialogue->runs->heard_us = question->asked_us;
    report_by(dialogue, now_us(dialogue) + terms.report_interval_ms * G_TIME_SPAN_MILLISECOND);
    mind_lease(dialogue, runs_renew_leases(dialogue->runs));
    dialogue->line->on_terms(dialogue->line, is_first, terms.report_interval_ms);
    if (is_first) {
        g_hash_table_foreach(dialogue->runs->by_name, catch_up, dialogue);
        read_clock(dialogue);
    }
    return true;
}

static bool take_acknowledgement(struct dialogue *dialogue, const struct question *question,
                                 struct reader reply, GError **error)
{
    if (!reply_decode(MSG_RUN_END, reply, NULL, NULL, error))
        return false;
    runs_forget(dialogue->runs, question->run);
    return true;
}

static bool take_reply(struct dialogue *dialogue, const struct frame *frame, GError **error)
{
    void *id = GUINT_TO_POINTER(frame->id);
    const struct question *question = g_hash_table_lookup(dialogue->questions, id);
    bool taken = !question
              || (question->type == MSG_NODE_CLOCK ? take_time
                  : question->type == MSG_RUN_END
                      ? take_acknowledgement
                      : take_terms)(dialogue, question, frame->payload, error);

    g_hash_table_remove(dialogue->questions, id);
    return taken;
}

static bool take_order(struct dialogue *dialogue, const struct frame *frame, GError **error)
{
    struct reader payload = frame->payload;
    g_auto(start_order) start = {0};
    g_auto(run_note) note = {0};

    if (frame->type == MSG_ORDER_START && codec_read_last(&payload, CODEC(start_order), &start))
        runs_start(dialogue->runs, &start);
    else if (frame->type != MSG_ORDER_START && codec_read_last(&payload, CODEC(run_note), &note))
        runs_relay(dialogue->runs, frame->type, &note);
    else
        return refuse(error, PBSE_PROTOCOL, "The server's %s cannot be decoded",
                      message_form(frame->type)->name);
    if (attrs_get(&start.job, DETAIL_TURNS))
        read_clock(dialogue);
    mind_lease(dialogue, attrs_get_number(&start.job, DETAIL_LEASE, 0));
    return true;
}

static void decline(const struct dialogue *dialogue, const struct frame *frame)
{
    g_autoptr(GError) error = NULL;

    refuse(&error, PBSE_UNKREQ,
           "This mom, of version " PACKAGE_VERSION ", knows no message of type %u", frame->type);
    log_failure(error, "a message from the server is declined");

    g_autoptr(GBytes) reply = reply_encode_error(error);

    if (frame->id)
        dialogue->line->send(dialogue->line, MSG_REPLY, frame->id, reply);
}

bool dialogue_hear(struct dialogue *dialogue, const struct frame *frame, GError **error)
{
    if (frame->type == MSG_REPLY)
        return take_reply(dialogue, frame, error);
    if (frame->type >= MSG_ORDER_START && message_form(frame->type))
        return take_order(dialogue, frame, error);
    if (frame->type == MSG_PING)
        report(dialogue, MSG_NODE_REPORT);
    else
        decline(dialogue, frame);
    return true;
}

struct dialogue *dialogue_open(struct runs *runs, struct line *line)
{
    struct dialogue *dialogue = g_new(struct dialogue, 1);

    *dialogue = (struct dialogue){
        runs, line, .questions = g_hash_table_new_full(NULL, NULL, NULL, free_question)};
    report(dialogue, MSG_NODE_REGISTER);
    return dialogue;
}

void dialogue_close(struct dialogue *dialogue)
{
    dialogue->runs->heard_us = 0;
    g_hash_table_unref(dialogue->questions);
    g_free(dialogue);
}
