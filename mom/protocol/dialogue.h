/* What a mom says to the server over one link, and what it does with the answers. It registers with
 * the list of its runs, reports, takes orders, and repeats each run's end until that is
 * acknowledged.
 *
 * It reads no clock and does no I/O, but through `struct line`. */
#pragma once

#include "mom/protocol/runs.h"

enum reminder {
    REMIND_REPORT,
    REMIND_CLOCK,
    REMINDER_COUNT
};

struct line {
    gint64 (*now_us)(struct line *line); /* on a clock that nobody sets */
    struct attrs (*status)(struct line *line);
    void (*send)(struct line *line, enum message_type type, uint32_t id, GBytes *payload);
    /* Has dialogue_remind() called after the delay, instead of when it was last asked for. */
    void (*remind)(struct line *line, enum reminder reminder, int64_t delay_ms);
    /* The server has answered a report, and wants the next within so long. */
    void (*on_terms)(struct line *line, bool is_first, int64_t interval_ms);
};

struct dialogue;

/* Begins with the registration. */
struct dialogue *dialogue_open(struct runs *runs, struct line *line);
/* The link is gone. Reminders must not come any more. */
void dialogue_close(struct dialogue *dialogue);

/* After a failure the link is to be closed. */
bool dialogue_hear(struct dialogue *dialogue, const struct frame *frame, GError **error);
void dialogue_remind(struct dialogue *dialogue, enum reminder reminder);
/* Passes on a run's progress or its end. */
void dialogue_tell_news(struct dialogue *dialogue, const struct node_run *run);
