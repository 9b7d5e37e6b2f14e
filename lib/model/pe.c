#include "lib/model/pe.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/request_parts.h"

#define MOST_RANGES 64
#define NO_ACCESS_LISTS "Capstan has no named access lists; use a queue with acl_users and pe_list"

/* In the order of Grid Engine's template, and with its defaults. */
static const struct attribute rows[] = {
    {"slots", TYPE_COUNT, ROLE_MANAGER, "The most slots that its jobs may have together", "0"},
    {"user_lists", TYPE_TEXT, ROLE_MANAGER, NO_ACCESS_LISTS, "NONE", ATTRIBUTE_REFUSED, "NONE"},
    {"xuser_lists", TYPE_TEXT, ROLE_MANAGER, NO_ACCESS_LISTS, "NONE", ATTRIBUTE_REFUSED, "NONE"},
    {"start_proc_args", TYPE_TEXT, ROLE_MANAGER, "Never run; use a prologue", "NONE"},
    {"stop_proc_args", TYPE_TEXT, ROLE_MANAGER, "Never run; use an epilogue", "NONE"},
    {"allocation_rule", TYPE_WORD, ROLE_MANAGER,
     "$pe_slots, $fill_up, $round_robin, or the number of slots on each node", "$pe_slots"},
    {"control_slaves", TYPE_BOOLEAN, ROLE_MANAGER, "Either way, a job's tasks are confined",
     "False"},
    {"job_is_first_task", TYPE_BOOLEAN, ROLE_MANAGER,
     "Either way, a job may start a task in each of its slots", "True"},
    {"urgency_slots", TYPE_WORD, ROLE_MANAGER, "A range always counts as its minimum", "min"},
    {"accounting_summary", TYPE_BOOLEAN, ROLE_MANAGER,
     "Either way, one record covers a job and its tasks", "False"},
    {"qsort_args", TYPE_TEXT, ROLE_MANAGER, "Never used; see the server's node_allocation", "NONE"},
};

const struct attribute_table pe_attributes = {"pe", rows, G_N_ELEMENTS(rows)};

/* 0 unless the rule is a number. */
static int64_t slots_per_node(const char *rule)
{
    int64_t count;

    return parse_integer(rule, 1, MOST_PIECES, &count) ? count : 0;
}

bool pe_rule_is_valid(const char *rule)
{
    return list_contains("$pe_slots,$fill_up,$round_robin", rule) || slots_per_node(rule);
}

static bool parse_range(const char *text, int64_t *low, int64_t *high)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);

    *low = 1;
    *high = MOST_PIECES;
    if (!ends[0] || text_equal(text, "-"))
        return false;

    const char *last = ends[1] ?: ends[0];

    return (!*ends[0] || parse_integer(ends[0], 1, MOST_PIECES, low))
        && (!*last || parse_integer(last, *low, MOST_PIECES, high));
}

bool pe_slots_are_valid(const char *ranges)
{
    g_auto(GStrv) items = g_strsplit(ranges, ",", -1);
    bool valid = *items && g_strv_length(items) <= MOST_RANGES;

    for (char **item = items; valid && *item; item++)
        valid = parse_range(*item, &(int64_t){0}, &(int64_t){0});
    return valid;
}

static int64_t round_up(int64_t count, int64_t step)
{
    return (count + step - 1) / step * step;
}

static int64_t first_multiple(const char *ranges, int64_t step, int64_t least)
{
    g_auto(GStrv) items = g_strsplit(ranges, ",", -1);
    int64_t first = 0;

    for (char **item = items; *item; item++) {
        int64_t low;
        int64_t high;
        int64_t size = parse_range(*item, &low, &high) ? round_up(MAX(low, least), step) : 0;

        if (size && size <= high && (!first || size < first))
            first = size;
    }
    return first;
}

static const char *rule_of(const struct attrs *job)
{
    return resource_asked(job, "pe_rule") ?: "$pe_slots";
}

static const char *ranges_of(const struct attrs *job)
{
    return resource_asked(job, "pe_slots") ?: "1";
}

int64_t pe_size_from(const struct attrs *job, int64_t least)
{
    return first_multiple(ranges_of(job), slots_per_node(rule_of(job)) ?: 1, least);
}

static struct request *request_by_rule(const char *rule, int64_t size)
{
    struct request *request = request_new();
    int64_t per_node = slots_per_node(rule);

    if (per_node) {
        request_add_chunk(request, round_up(size, per_node) / per_node, per_node);
        request->arrangement = ARRANGE_APART;
    } else if (text_equal(rule, "$pe_slots")) {
        request_add_chunk(request, 1, size);
    } else {
        request_add_chunk(request, size, 1)->loose = true;
        request->arrangement = text_equal(rule, "$fill_up") ? ARRANGE_FREELY : ARRANGE_EVENLY;
    }
    request_add_up(request);
    return request;
}

static bool is_well_asked(const struct attrs *job, GError **error)
{
    if (!resource_asked(job, "pe"))
        return refuse(error, PBSE_BADATVAL, "pe_slots= needs a parallel environment, in pe=");
    if (job_sizes_given(job) > 1)
        return refuse(error, PBSE_BADATVAL,
                      "A job in a parallel environment gives its size in pe_slots=, and not in "
                      "nodes=, select=, ncpus=, procs= or slots=");
    return pe_slots_are_valid(ranges_of(job))
        || refuse(error, PBSE_BADATVAL, "pe_slots takes N, N-M, -M or N-, from 1 up, not '%.100s'",
                  ranges_of(job));
}

/* A job whose rule allows none of its sizes still has a request, with which it waits. */
struct request *request_from_pe(const struct attrs *job, GError **error)
{
    int64_t granted = attrs_get_number(job, "Resource_List.pe_granted", 0);

    if (is_well_asked(job, error))
        return request_by_rule(
            rule_of(job), granted ?: pe_size_from(job, 1) ?: first_multiple(ranges_of(job), 1, 1));
    error_append(error, "Resource_List.pe");
    return NULL;
}

bool job_is_sge(const struct attrs *job)
{
    return text_equal(attrs_get(job, "dialect"), "sge");
}
