#include "server/sched/profile.h"

struct step {
    int64_t time;
    struct amounts gain;
    int starts;
    int ends;
    GQueue endings; /* the stays of running jobs among those */
};

static struct step *step_at(const struct profile *profile, guint index)
{
    return profile->steps->pdata[index];
}

void profile_init(struct profile *profile)
{
    profile->steps = g_ptr_array_new_with_free_func(g_free);
}

void profile_clear(struct profile *profile)
{
    g_ptr_array_unref(profile->steps);
}

static guint first_step_from(const struct profile *profile, int64_t time)
{
    guint low = 0;

    for (guint high = profile->steps->len; low < high;) {
        guint middle = (low + high) / 2;

        if (step_at(profile, middle)->time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_step(struct profile *profile, struct step change, struct stay *stay)
{
    guint index = first_step_from(profile, change.time);

    if (index == profile->steps->len || step_at(profile, index)->time != change.time)
        g_ptr_array_insert(profile->steps, (int)index,
                           g_memdup2(&(struct step){change.time}, sizeof change));

    struct step *step = step_at(profile, index);

    amounts_add(&step->gain, &stay->total, change.ends - change.starts);
    step->starts += change.starts;
    step->ends += change.ends;
    stay->ending.data = stay;
    if (change.ends && !stay->start)
        (change.ends > 0 ? g_queue_push_tail_link : g_queue_unlink)(&step->endings, &stay->ending);
    if (!step->starts && !step->ends)
        g_ptr_array_remove_index(profile->steps, index);
}

static void count(struct profile *profile, struct stay *stay, int sign)
{
    if (stay->is_posted == (sign > 0))
        return;
    stay->is_posted = sign > 0;
    profile->claim_count += stay->start ? sign : 0;
    if (stay->start)
        add_step(profile, (struct step){stay->start, .starts = sign}, stay);
    add_step(profile, (struct step){stay->end, .ends = sign}, stay);
}

void profile_post(struct profile *profile, struct stay *stay)
{
    count(profile, stay, +1);
}

void profile_lift(struct profile *profile, struct stay *stay)
{
    count(profile, stay, -1);
}

static bool is_enough(const struct amounts *room, const struct amounts *need)
{
    return amounts_lack(room, need) == NO_METRIC;
}

/* Overdue jobs count as gone, here and below: these answers may only err towards yes. */
bool profile_allows_now(const struct profile *profile, const struct inquiry *inquiry)
{
    struct amounts room = inquiry->free;

    for (int i = 0, claims_left = profile->claim_count; claims_left > 0; i++) {
        const struct step *step = step_at(profile, (guint)i);

        claims_left -= step->starts;
        if (step->time - inquiry->now >= inquiry->length_s)
            break;
        amounts_add(&room, &step->gain, 1);
        if (step->starts && step->time > inquiry->now && !is_enough(&room, &inquiry->need))
            return false;
    }
    return true;
}

const GList *profile_endings(const struct profile *profile, guint index, int64_t *time)
{
    *time = index < profile->steps->len ? step_at(profile, index)->time : INT64_MAX;
    return index < profile->steps->len ? step_at(profile, index)->endings.head : NULL;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b)
         - (*(const int64_t *)a < *(const int64_t *)b);
}

static void put_in_order(GArray *times)
{
    for (guint i = 1; i < times->len; i++)
        if (g_array_index(times, int64_t, i - 1) > g_array_index(times, int64_t, i)) {
            g_array_sort(times, compare_times);
            return;
        }
}

GArray *profile_ends(const struct profile *profile, int64_t now, int64_t before)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(int64_t));

    for (guint i = 0; i < profile->steps->len && step_at(profile, i)->time < before; i++)
        if (step_at(profile, i)->ends)
            g_array_append_vals(times, &(int64_t){expected_end(step_at(profile, i)->time, now)}, 1);
    put_in_order(times);
    return times;
}

/* Each step is taken once: `room` holds after those before `next`, and the job does not fit
 * anywhere before `short_until`. */
void profile_sift(const struct profile *profile, const struct inquiry *inquiry, GArray *times)
{
    struct amounts room = inquiry->free;
    int64_t short_until = inquiry->now;
    guint next = 0;
    guint kept = 0;

    put_in_order(times);
    for (guint i = 0; i < times->len; i++) {
        int64_t time = g_array_index(times, int64_t, i);

        for (;
             next < profile->steps->len && step_at(profile, next)->time - time < inquiry->length_s;
             next++) {
            if (!is_enough(&room, &inquiry->need))
                short_until = MAX(short_until, step_at(profile, next)->time);
            amounts_add(&room, &step_at(profile, next)->gain, 1);
        }
        if (time >= short_until && is_enough(&room, &inquiry->need)
            && (!kept || g_array_index(times, int64_t, kept - 1) != time))
            g_array_index(times, int64_t, kept++) = time;
    }
    g_array_set_size(times, kept);
}
