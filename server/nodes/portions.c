#include "server/nodes/portions.h"

#include "lib/base/ranges.h"
#include "lib/base/units.h"
#include "lib/model/amounts.h"
#include "lib/model/cpu_groups.h"

static GArray *portions_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct portion));
}

/* Takes `each` of up to `wanted` free CPUs, and returns how much that is. */
static int64_t take_free(const char *groups, int64_t *room, guint count, guint wanted, int64_t each)
{
    g_autofree bool *busy = g_new0(bool, count + 1);
    guint free = 0;
    int64_t taken = 0;

    for (guint cpu = 0; cpu < count; cpu++) {
        busy[cpu] = room[cpu] < AMOUNT_ONE;
        free += !busy[cpu];
    }
    cpu_groups_choose(groups, busy, count, MIN(wanted, free));
    for (guint cpu = 0; cpu < count; cpu++)
        if (busy[cpu] && room[cpu] == AMOUNT_ONE) {
            room[cpu] -= each;
            taken += each;
        }
    return taken;
}

/* Of the CPUs that are partly used: the fullest that holds the amount, else the emptiest. */
static int64_t *best_part(int64_t *room, guint count, int64_t amount)
{
    int64_t *best = NULL;

    for (int64_t *each = room; each < room + count; each++)
        if (*each > 0 && *each < AMOUNT_ONE
            && (!best || (*best < amount ? *each > *best : *each >= amount && *each < *best)))
            best = each;
    return best;
}

GArray *portions_choose(const char *groups, int64_t *room, guint count, int64_t amount)
{
    g_autofree int64_t *before = g_memdup2(room, count * sizeof *room);
    GArray *portions = portions_new();

    amount -= take_free(groups, room, count, (guint)(amount / AMOUNT_ONE), AMOUNT_ONE);

    const int64_t *holder = amount ? best_part(room, count, amount) : NULL;

    if (amount && amount < AMOUNT_ONE && (!holder || *holder < amount))
        amount -= take_free(groups, room, count, 1, amount);
    for (int64_t *part; amount && (part = best_part(room, count, amount));) {
        int64_t taken = MIN(*part, amount);

        *part -= taken;
        amount -= taken;
    }
    for (guint cpu = 0; cpu < count; cpu++)
        if (room[cpu] < before[cpu])
            g_array_append_vals(portions, &(struct portion){cpu, before[cpu] - room[cpu]}, 1);
    return portions;
}

GArray *portions_cpus(const GArray *portions)
{
    GArray *cpus = ranges_new();

    for (guint i = 0; i < portions->len; i++)
        g_array_append_vals(cpus, &(guint){portion_at(portions, i).cpu}, 1);
    return cpus;
}

char *portions_format(const GArray *portions)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < portions->len; i++)
        g_string_append_printf(text, "%s%u:%d", i ? "," : "", portion_at(portions, i).cpu,
                               (int)portion_at(portions, i).amount);
    return g_string_free(text, FALSE);
}

GArray *portions_parse(const char *text)
{
    g_auto(GStrv) numbers = g_strsplit_set(text, ":,", -1);
    g_autoptr(GArray) portions = portions_new();
    int64_t cpu;
    int64_t amount;

    for (char **pair = numbers; *pair; pair += 2) {
        if (!pair[1] || !parse_integer(pair[0], 0, RANGES_MAX_INDEX, &cpu)
            || !parse_integer(pair[1], 1, AMOUNT_ONE, &amount))
            return NULL;
        g_array_append_vals(portions, &(struct portion){(guint)cpu, amount}, 1);
    }
    return g_steal_pointer(&portions);
}
