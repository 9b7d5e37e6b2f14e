#include "server/jobs/census.h"

#include <inttypes.h>

static void free_party(void *data)
{
    struct party *party = data;

    g_free(party->key);
    g_free(party->queue);
    g_free(party->user);
    g_free(party->group);
    g_free(party);
}

void census_init(struct census *census)
{
    census->parties = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_party);
    census->tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    census->server = census_tally(census, NULL);
}

void census_clear(struct census *census)
{
    g_hash_table_unref(census->parties);
    g_hash_table_unref(census->tallies);
}

static struct tally *tally_for(struct census *census, const char *queue, const char *user,
                               const char *group)
{
    g_autofree char *key = g_strjoin("\n", queue, user, group, NULL);
    struct tally *tally = g_hash_table_lookup(census->tallies, key);

    if (!tally)
        g_hash_table_insert(census->tallies, g_steal_pointer(&key),
                            tally = g_new0(struct tally, 1));
    return tally;
}

struct party *census_party(struct census *census, const char *queue, const struct attrs *job)
{
    const char *user = principal_name_in(job, PRINCIPAL_USER);
    const char *group = principal_name_in(job, PRINCIPAL_GROUP);
    g_autofree char *key =
        g_strjoin("\n", queue, user, group, principal_name_in(job, PRINCIPAL_ACCOUNT) ?: "",
                  principal_name_in(job, PRINCIPAL_QOS), NULL);
    struct party *party = g_hash_table_lookup(census->parties, key);

    if (party)
        return party;
    party = g_new(struct party, 1);
    *party = (struct party){g_steal_pointer(&key),
                            g_strdup(queue),
                            g_strdup(user),
                            g_strdup(group),
                            {
                                [SCOPE_SERVER] = tally_for(census, "", "", ""),
                                [SCOPE_USER] = tally_for(census, "", user, ""),
                                [SCOPE_GROUP] = tally_for(census, "", "", group),
                                [SCOPE_QUEUE] = tally_for(census, queue, "", ""),
                                [SCOPE_QUEUE_USER] = tally_for(census, queue, user, ""),
                                [SCOPE_QUEUE_GROUP] = tally_for(census, queue, "", group),
                            }};
    g_hash_table_insert(census->parties, party->key, party);
    return party;
}

const struct tally *census_tally(struct census *census, const char *queue)
{
    return tally_for(census, queue ?: "", "", "");
}

static void add_wrapping(int64_t *sum, int64_t part, int64_t times)
{
    *sum = (int64_t)((uint64_t)*sum + (uint64_t)part * (uint64_t)times);
}

void load_add(struct load *sum, const struct load *part, int64_t times)
{
    add_wrapping(&sum->nodect, part->nodect, times);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        add_wrapping(&sum->amounts.of[metric], part->amounts.of[metric], times);
}

int64_t tally_pending(const struct tally *tally)
{
    return tally->jobs[JOB_QUEUED] + tally->jobs[JOB_HELD] + tally->jobs[JOB_WAITING];
}

int64_t tally_running(const struct tally *tally)
{
    return tally->jobs[JOB_RUNNING] + tally->jobs[JOB_SUSPENDED] + tally->jobs[JOB_EXITING];
}

int64_t tally_unfinished(const struct tally *tally)
{
    return tally_pending(tally) + tally_running(tally);
}

void tally_describe(const struct tally *tally, const struct metrics *metrics, struct attrs *derived)
{
    static const char *const names[] = {"Queued",  "Held",    "Waiting",
                                        "Running", "Exiting", "Complete"};
    GString *counts = g_string_new("Transit:0");

    for (int state = 0; state <= JOB_COMPLETE; state++)
        g_string_append_printf(counts, " %s:%" PRId64, names[state],
                               tally->jobs[state]
                                   + (state == JOB_RUNNING ? tally->jobs[JOB_SUSPENDED] : 0));
    attrs_take(derived, "state_count", g_string_free(counts, FALSE));
    attrs_set_number(derived, "total_jobs", tally_unfinished(tally) + tally->jobs[JOB_COMPLETE]);
    attrs_set_number(derived, "resources_assigned.nodect", tally->nodect);
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        int64_t assigned = tally->assigned.of[metric];
        g_autofree char *text = assigned ? amount_format(metrics, metric, assigned) : NULL;

        if (text)
            attrs_set_member(derived, "resources_assigned", metric_name(metrics, metric), text);
    }
}
