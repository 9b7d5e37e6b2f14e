#include "server/sched/calendar.h"

#define DAY_S (24 * INT64_C(3600))
#define WEEK 7
/* GLib's dates end with the year 9999. */
#define LAST_TIME INT64_C(250000000000)

/* Days are counted from the epoch, on the local calendar. */
static int64_t day_of(const struct calendar *calendar, int64_t time)
{
    int interval = g_time_zone_find_interval(calendar->zone, G_TIME_TYPE_UNIVERSAL, time);

    return (time + g_time_zone_get_offset(calendar->zone, interval)) / DAY_S;
}

/* A time that the clocks skip is the first after it. One that they show twice is the later. */
static int64_t moment(const struct calendar *calendar, int64_t day, int64_t clock_s)
{
    gint64 local = day * DAY_S + clock_s;
    int interval = g_time_zone_adjust_time(calendar->zone, G_TIME_TYPE_STANDARD, &local);

    return local - g_time_zone_get_offset(calendar->zone, interval);
}

static bool has_period_on(const struct calendar *calendar, int64_t day)
{
    /* The epoch was a Thursday. */
    return calendar->days & 1U << (day + 3 + WEEK * INT64_C(2)) % WEEK;
}

/* No period is longer than 8 days. What goes on for a week after that goes on for good. */
static struct period next_standing(const struct calendar *calendar, int64_t time)
{
    int64_t today = day_of(calendar, time);
    struct period found = {0};

    for (int64_t day = today - WEEK - 1; day <= today + WEEK * INT64_C(3); day++) {
        if (!has_period_on(calendar, day))
            continue;

        struct period next = {moment(calendar, day, calendar->daily.start),
                              moment(calendar, day, calendar->daily.end)};

        if (next.start >= next.end)
            continue;
        if (found.end > time && next.start > found.end)
            return found;
        found = (struct period){next.start <= found.end ? found.start : next.start, next.end};
    }
    return (struct period){found.start, calendar->life.end};
}

bool calendar_next(struct calendar *calendar, int64_t time, struct period *period)
{
    const struct period *life = &calendar->life;

    time = MAX(time, life->start);
    if (time >= life->end || (calendar->days && time > LAST_TIME))
        return false;
    if (time < calendar->known_from || time >= calendar->known.end) {
        calendar->known = calendar->days ? next_standing(calendar, time) : *life;
        calendar->known_from = time;
    }
    *period = (struct period){MAX(calendar->known.start, life->start),
                              MIN(calendar->known.end, life->end)};
    return period->start < period->end;
}
