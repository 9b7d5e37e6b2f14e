#include "clients/admin/gang/picture.h"

#include <string.h>

#include "lib/base/ranges.h"
#include "lib/base/units.h"
#include "lib/model/node_status.h"
#include "lib/model/turns.h"
#include "lib/wire/details.h"

/* The parts of an entry of gang_jobs, after its CPUs. */
enum {
    PART_JOB,
    PART_ROW,
    PART_SHARE,
    PART_RUNS,
    PART_TURNS,
    PART_COUNT
};

static void free_job(void *data)
{
    struct gang_job *job = data;

    g_array_unref(job->runs);
    g_array_unref(job->turns);
    g_free(job->id);
    g_free(job);
}

static void free_node(void *data)
{
    struct gang_node *node = data;

    for (guint cpu = 0; cpu < node->cpu_count; cpu++)
        g_ptr_array_unref(node->cpus[cpu].jobs);
    g_free(node->cpus);
    g_free(node->state);
    g_free(node->name);
    g_free(node);
}

static struct gang_job *job_for(struct picture *picture, char *const *parts)
{
    struct gang_job *job = g_hash_table_lookup(picture->jobs_by_id, parts[PART_JOB]);
    int64_t row = 0;

    if (job)
        return job;
    parse_integer(parts[PART_ROW], 0, MOST_ROWS - 1, &row);
    job = g_new(struct gang_job, 1);
    *job = (struct gang_job){g_strdup(parts[PART_JOB]), (guint)row,
                             g_ascii_strtod(parts[PART_SHARE], NULL),
                             ranges_parse(parts[PART_RUNS]) ?: ranges_new(),
                             ranges_parse(parts[PART_TURNS]) ?: ranges_new()};
    g_ptr_array_add(picture->jobs, job);
    g_hash_table_insert(picture->jobs_by_id, job->id, job);
    picture->row_count = MAX(picture->row_count, job->row + 1);
    if (job->turns->len)
        picture->row_count =
            CLAMP(ranges_at(job->turns, job->turns->len - 1) + 1, picture->row_count, MOST_ROWS);
    return job;
}

static void add_seat(struct picture *picture, struct gang_node *node, const char *entry)
{
    g_auto(GStrv) halves = g_strsplit(entry, "/", 2);
    g_autoptr(GArray) cpus = halves[0] && halves[1] ? ranges_parse(halves[0]) : NULL;
    g_auto(GStrv) parts = cpus ? g_strsplit(halves[1], ":", -1) : NULL;

    if (!parts || g_strv_length(parts) < PART_COUNT)
        return;

    struct gang_job *job = job_for(picture, parts);

    job->cpu_count += cpus->len;
    for (guint i = 0; i < cpus->len && ranges_at(cpus, i) < node->cpu_count; i++)
        g_ptr_array_add(node->cpus[ranges_at(cpus, i)].jobs, job);
}

/* In 0,2-3/7.host,1/8.host every item starts with CPUs. */
static void mark_ordinary(struct gang_node *node, const char *jobs)
{
    g_auto(GStrv) items = g_strsplit(jobs, ",", -1);

    for (char **item = items; *item; item++) {
        g_autoptr(GArray) cpus = ranges_parse(g_strdelimit(*item, "/", '\0'));

        for (guint i = 0; cpus && i < cpus->len && ranges_at(cpus, i) < node->cpu_count; i++)
            node->cpus[ranges_at(cpus, i)].is_ordinary = !node->cpus[ranges_at(cpus, i)].jobs->len;
    }
}

static struct gang_cpu *new_cpus(guint count)
{
    GArray *cpus = g_array_sized_new(FALSE, FALSE, sizeof(struct gang_cpu), count);

    while (cpus->len < count)
        g_array_append_vals(cpus, &(struct gang_cpu){false, g_ptr_array_new()}, 1);
    return (struct gang_cpu *)g_array_free(cpus, FALSE);
}

static void add_node(const struct object_status *status, void *context)
{
    struct picture *picture = context;
    const struct attrs *attributes = &status->attributes;
    int64_t np = attrs_get_number(attributes, "np", 0);
    guint count = (guint)CLAMP(np, 0, RANGES_MAX_INDEX);
    g_auto(Attrs) reported = node_status_items(attributes);
    g_auto(GStrv) seats = g_strsplit(attrs_get(attributes, "gang_jobs") ?: "", " ", -1);
    struct gang_node *node = g_new(struct gang_node, 1);

    *node = (struct gang_node){g_strdup(status->name),
                               g_strdup(attrs_get(attributes, "state") ?: ""),
                               count,
                               new_cpus(count),
                               attrs_get_number(&reported, STATUS_CLOCK_OFFSET, NO_FIGURE),
                               attrs_get_number(&reported, STATUS_CLOCK_ERROR, NO_FIGURE),
                               attrs_get_number(attributes, "gang_switch_us", NO_FIGURE)};
    for (char **seat = seats; *seat; seat++)
        add_seat(picture, node, *seat);
    mark_ordinary(node, attrs_get(attributes, "jobs") ?: "");
    g_ptr_array_add(picture->nodes, node);
}

static void read_settings(const struct object_status *server, void *context)
{
    struct picture *picture = context;

    picture->slice =
        g_strdup(attribute_value(&server_attributes, &server->attributes, "gang_slice"));
    picture->row_limit = attribute_number(&server_attributes, &server->attributes, "gang_rows", 0);
}

static int compare_ids(const void *a, const void *b)
{
    return strverscmp((*(struct gang_job *const *)a)->id, (*(struct gang_job *const *)b)->id);
}

static bool take(struct picture *picture, struct client *client, char *const *names,
                 struct attrs options, GError **error)
{
    *picture = (struct picture){.jobs = g_ptr_array_new_with_free_func(free_job),
                                .jobs_by_id = g_hash_table_new(g_str_hash, g_str_equal),
                                .nodes = g_ptr_array_new_with_free_func(free_node)};
    if (!client_list(client, (struct status_args){OBJECT_SERVER}, read_settings, picture, error))
        return false;
    for (; *names; names++)
        if (!client_list(client, (struct status_args){OBJECT_NODE, *names, .options = options},
                         add_node, picture, error))
            return false;
    g_ptr_array_sort(picture->jobs, compare_ids);
    for (guint i = 0; i < picture->jobs->len; i++)
        ((struct gang_job *)picture->jobs->pdata[i])->letter = (char)('A' + i % ('Z' - 'A' + 1));
    return true;
}

bool picture_take(struct picture *picture, struct client *client, char *const *names,
                  GError **error)
{
    return take(picture, client, names, (struct attrs){0}, error);
}

bool picture_take_named(struct picture *picture, struct client *client, const char *names,
                        GError **error)
{
    g_auto(Attrs) options = {0};

    attrs_set(&options, OPTION_NAMES, names);
    return take(picture, client, (char *[]){"", NULL}, options, error);
}

void picture_clear(struct picture *picture)
{
    g_clear_pointer(&picture->nodes, g_ptr_array_unref);
    g_clear_pointer(&picture->jobs_by_id, g_hash_table_unref);
    g_clear_pointer(&picture->jobs, g_ptr_array_unref);
    g_free(picture->slice);
}

static bool has_row(const GArray *rows, guint row)
{
    for (guint i = 0; i < rows->len; i++)
        if (ranges_at(rows, i) == row)
            return true;
    return false;
}

const struct gang_job *cpu_job_in_row(const struct gang_cpu *cpu, guint row)
{
    const struct gang_job *guest = NULL;

    for (guint i = 0; i < cpu->jobs->len; i++) {
        const struct gang_job *job = cpu->jobs->pdata[i];

        if (job->row == row)
            return job;
        if (!guest && (has_row(job->runs, row) || job->turns->len == 1))
            guest = job;
    }
    return guest;
}

bool cpu_skips_row(const struct gang_cpu *cpu, guint row)
{
    for (guint i = 0; i < cpu->jobs->len; i++) {
        const struct gang_job *job = cpu->jobs->pdata[i];

        if (job->turns->len)
            return !has_row(job->turns, row);
    }
    return false;
}
