#include "server/jobs/limits.h"

#include <inttypes.h>

#include "lib/base/text.h"

static const struct {
    const char *attribute;
    const char *noun;
} words[LIMITED_COUNT] = {{"job_limit", "job"}, {"cpu_limit", "CPU"}, {"node_limit", "node"}};

static int64_t in_use(const struct principal *principal, enum limited what)
{
    return what == LIMITED_JOBS ? principal->jobs
         : what == LIMITED_CPUS ? amount_rounded_up(principal->cpus)
                                : g_hash_table_size(principal->nodes);
}

static int64_t allowed(const struct principal *principal, enum limited what,
                       enum strictness strictness)
{
    return strictness == BY_SOFT_LIMITS ? principal->limits[what].soft
                                        : principal->limits[what].hard;
}

struct excess limits_excess(const struct party *party, const struct request *request,
                            enum strictness strictness)
{
    struct excess found = {0};

    EACH_PRINCIPAL (principal, party)
        for (enum limited what = LIMITED_JOBS; what <= LIMITED_CPUS && !found.for_good; what++) {
            int64_t more = what == LIMITED_JOBS ? 1 : request_cpus(request);
            int64_t then = what == LIMITED_JOBS
                             ? principal->jobs + 1
                             : amount_rounded_up(principal->cpus + request->total.of[METRIC_CPUS]);
            int64_t most = allowed(principal, what, strictness);

            if (then > most)
                found = (struct excess){principal, what, more > most};
        }
    return found;
}

static bool has_node_limit(const struct principal *principal)
{
    return principal->limits[LIMITED_NODES].hard != INT64_MAX;
}

bool limits_count_nodes(const struct party *party)
{
    EACH_PRINCIPAL (principal, party)
        if (has_node_limit(principal))
            return true;
    return false;
}

struct excess limits_node_excess(const struct party *party, const struct stay *stay,
                                 enum strictness strictness)
{
    EACH_PRINCIPAL (principal, party) {
        int64_t most = allowed(principal, LIMITED_NODES, strictness);
        int64_t more = 0;

        for (guint i = 0; has_node_limit(principal) && i < stay->visits->len; i++)
            more += !g_hash_table_contains(principal->nodes, stay_visit(stay, i)->timetable->owner);
        if (more && in_use(principal, LIMITED_NODES) + more > most)
            return (struct excess){principal, LIMITED_NODES, stay->visits->len > most};
    }
    return (struct excess){0};
}

int limits_node_cost(const struct party *party, const struct node *node)
{
    int cost = 0;

    EACH_PRINCIPAL (principal, party)
        cost += has_node_limit(principal) && !g_hash_table_contains(principal->nodes, node);
    return cost;
}

char *excess_describe(const struct excess *excess)
{
    const struct principal *principal = excess->principal;
    int64_t used = in_use(principal, excess->what);
    g_autofree char *name = text_printable(principal->name);
    g_autofree char *limit = g_strdup_printf(
        "the %s of %" PRId64 " for %s %s", words[excess->what].attribute,
        principal->limits[excess->what].hard, principal_kind_name(principal->kind), name);

    if (excess->for_good)
        return g_strconcat("it needs more than ", limit, NULL);
    return g_strdup_printf("it would exceed %s, with %" PRId64 " %s%s already", limit, used,
                           words[excess->what].noun, plural(used));
}

char *excess_remedy(const struct excess *excess)
{
    g_autofree char *name = text_printable(excess->principal->name);

    return g_strdup_printf("%s, or an operator runs: qmgr -c 'set %s %s %s = NUMBER'",
                           excess->for_good ? "It asks for less" : "One of those jobs ends",
                           principal_kind_name(excess->principal->kind), name,
                           words[excess->what].attribute);
}
