#include "mom/protocol/rota.h"

#include "lib/wire/details.h"

/* A job that starts with no rival needs no clock. */
static void take_turns(struct rota *rota, const char *text)
{
    struct turns turns = turns_parse(text);

    if (!turns.slots)
        return;
    if (!rota->turns.slots && turns.period == 1)
        rota->turns = turns;
    rota->next_turns = turns_equal(&turns, &rota->turns) ? (struct turns){0} : turns;
}

int64_t rota_take(struct rota *rota, const struct attrs *details, gint64 now_us)
{
    int64_t question = attrs_get_number(details, DETAIL_QUESTION, rota->question);

    rota_advance(rota, now_us);
    rota->knows_clock |= attrs_get(details, DETAIL_CLOCK_OFFSET) != NULL;
    rota->offset_us = attrs_get_number(details, DETAIL_CLOCK_OFFSET, rota->offset_us);
    rota->question = rota->knows_clock ? 0 : question;
    take_turns(rota, attrs_get(details, DETAIL_TURNS));
    return rota->knows_clock ? question : 0;
}

bool rota_advance(struct rota *rota, gint64 now_us)
{
    int64_t server_us = now_us + rota->offset_us;

    if (!rota->knows_clock)
        return false;
    if (rota->next_turns.slots && server_us >= rota->next_turns.from_us) {
        rota->turns = rota->next_turns;
        rota->next_turns = (struct turns){0};
    }
    return rota->turns.slots && !turns_run_at(&rota->turns, server_us);
}

gint64 rota_next_us(const struct rota *rota, gint64 now_us)
{
    if (!rota->knows_clock)
        return NEVER_US;

    int64_t next = turns_next_switch_us(&rota->turns, now_us + rota->offset_us);

    if (rota->next_turns.slots)
        next = MIN(next, rota->next_turns.from_us);
    return next == NEVER_US ? next : next - rota->offset_us;
}
