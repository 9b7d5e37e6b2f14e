/* The matrix for programs. pbs_gang(8) describes the format. */
#include "clients/admin/gang/picture.h"
#include "lib/base/ranges.h"

/* Enough for a slice of 3599.999999, and few enough that 0.1 stays 0.1. */
#define DIGITS 10

static json_t *figure(int64_t number)
{
    return number == NO_FIGURE ? json_null() : json_integer(number);
}

static json_t *numbers(const GArray *indices)
{
    json_t *list = json_array();

    for (guint i = 0; i < indices->len; i++)
        json_array_append_new(list, json_integer(ranges_at(indices, i)));
    return list;
}

static json_t *describe_job(const struct gang_job *job)
{
    return json_pack("{ss si si sf so so}", "id", job->id, "row", job->row, "cpus", job->cpu_count,
                     "share", job->share, "runs_in_rows", numbers(job->runs), "rows_in_turn",
                     numbers(job->turns));
}

static json_t *describe_row(const struct gang_node *node, guint row)
{
    json_t *cells = json_array();

    for (guint cpu = 0; cpu < node->cpu_count; cpu++) {
        const struct gang_job *job = cpu_job_in_row(&node->cpus[cpu], row);

        json_array_append_new(cells, job ? json_string(job->id) : json_null());
    }
    return cells;
}

static json_t *describe_node(const struct gang_node *node, guint row_count)
{
    json_t *rows = json_array();
    json_t *ordinary = json_array();

    for (guint row = 0; row < row_count; row++)
        json_array_append_new(rows, describe_row(node, row));
    for (guint cpu = 0; cpu < node->cpu_count; cpu++)
        if (node->cpus[cpu].is_ordinary)
            json_array_append_new(ordinary, json_integer(cpu));
    return json_pack("{ss ss si so so so so so}", "name", node->name, "state", node->state, "cpus",
                     node->cpu_count, "rows", rows, "ordinary_cpus", ordinary, "clock_offset_us",
                     figure(node->clock_offset_us), "clock_error_us", figure(node->clock_error_us),
                     "switch_us", figure(node->switch_us));
}

json_t *picture_json(const struct picture *picture)
{
    json_t *jobs = json_array();
    json_t *nodes = json_array();

    for (guint i = 0; i < picture->jobs->len; i++)
        json_array_append_new(jobs, describe_job(picture->jobs->pdata[i]));
    for (guint i = 0; i < picture->nodes->len; i++)
        json_array_append_new(nodes, describe_node(picture->nodes->pdata[i], picture->row_count));
    return json_pack("{sf sI si so so}", "slice", g_ascii_strtod(picture->slice, NULL), "row_limit",
                     (json_int_t)picture->row_limit, "row_count", picture->row_count, "jobs", jobs,
                     "nodes", nodes);
}

void picture_print_json(const struct picture *picture)
{
    json_t *whole = picture_json(picture);

    json_dumpf(whole, stdout, JSON_REAL_PRECISION(DIGITS));
    putchar('\n');
    json_decref(whole);
}
