#include "lib/model/turns.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/text.h"
#include "lib/base/units.h"

#define LONGEST_SLICE_US G_TIME_SPAN_DAY

static uint64_t first_bits(unsigned count)
{
    return count < LONGEST_PERIOD ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static uint64_t rotate(uint64_t slots, unsigned period, unsigned count)
{
    return count ? (slots << count | slots >> (period - count)) & first_bits(period) : slots;
}

struct turns turns_make(uint64_t slots, unsigned period, int64_t slice_us, int64_t phase_us)
{
    unsigned shortest = 1;

    while (shortest < period && (period % shortest || rotate(slots, period, shortest) != slots))
        shortest++;
    /* With one slot there is no switch, and neither slice nor phase makes a difference. */
    if (shortest == 1)
        return (struct turns){slots & 1, 1, G_USEC_PER_SEC};
    return (struct turns){slots & first_bits(shortest), shortest, slice_us, .phase_us = phase_us};
}

struct turns turns_always(void)
{
    return turns_make(1, 1, 0, 0);
}

struct turns turns_delayed(const struct turns *turns, unsigned count)
{
    struct turns delayed = *turns;

    delayed.slots = rotate(turns->slots, turns->period, count % turns->period);
    return delayed;
}

bool turns_equal(const struct turns *a, const struct turns *b)
{
    return a->slots == b->slots && a->period == b->period && a->slice_us == b->slice_us
        && a->phase_us == b->phase_us;
}

static int64_t slot_at(const struct turns *turns, int64_t time_us)
{
    return (time_us + turns->phase_us) / turns->slice_us;
}

static int64_t start_of(const struct turns *turns, int64_t slot)
{
    return slot * turns->slice_us - turns->phase_us;
}

static bool has_slot(const struct turns *turns, int64_t slot)
{
    return turns->slots >> ((uint64_t)slot % turns->period) & 1;
}

bool turns_run_at(const struct turns *turns, int64_t time_us)
{
    return turns->slots && has_slot(turns, slot_at(turns, time_us));
}

int64_t turns_next_switch_us(const struct turns *turns, int64_t time_us)
{
    int64_t slot = turns->slots ? slot_at(turns, time_us) : 0;

    for (unsigned ahead = 1; ahead < turns->period; ahead++)
        if (has_slot(turns, slot + ahead) != has_slot(turns, slot))
            return start_of(turns, slot + ahead);
    return NEVER_US;
}

static int64_t time_before(const struct turns *turns, int64_t time_us)
{
    int64_t slot = slot_at(turns, time_us);
    int64_t whole =
        slot / turns->period * __builtin_popcountll(turns->slots)
        + __builtin_popcountll(turns->slots & first_bits((unsigned)(slot % turns->period)));

    return whole * turns->slice_us + (has_slot(turns, slot) ? time_us - start_of(turns, slot) : 0);
}

int64_t turns_time_us(const struct turns *turns, int64_t start_us, int64_t end_us)
{
    return turns->slots && start_us < end_us
             ? time_before(turns, end_us) - time_before(turns, start_us)
             : 0;
}

double turns_share(const struct turns *turns)
{
    return turns->slots ? __builtin_popcountll(turns->slots) / (double)turns->period : 0;
}

char *turns_format(const struct turns *turns)
{
    GString *text = g_string_new(turns->slots ? "" : "0");

    for (unsigned slot = 0; slot < turns->period; slot++)
        g_string_append_c(text, has_slot(turns, slot) ? '1' : '0');
    g_string_append_printf(text, " %" PRId64 " %" PRId64 " %" PRId64, turns->slice_us,
                           turns->from_us, turns->phase_us);
    return g_string_free(text, FALSE);
}

struct turns turns_parse(const char *text)
{
    g_auto(GStrv) words = text_words(text ?: "");
    struct turns turns = {0};

    if (g_strv_length(words) != 4 || strlen(words[0]) > LONGEST_PERIOD
        || words[0][strspn(words[0], "01")]
        || !parse_integer(words[1], 1, LONGEST_SLICE_US, &turns.slice_us)
        || !parse_integer(words[2], 0, INT64_MAX / 2, &turns.from_us)
        || !parse_integer(words[3], 0, turns.slice_us - 1, &turns.phase_us))
        return (struct turns){0};
    for (; words[0][turns.period]; turns.period++)
        turns.slots |= (uint64_t)(words[0][turns.period] == '1') << turns.period;
    return turns;
}
