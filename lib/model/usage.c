#include "lib/model/usage.h"

#include <inttypes.h>

#include "lib/base/units.h"
#include "lib/model/attribute.h"
#include "lib/model/job_id.h"

/* So that no sum over nodes can overflow. */
#define LARGEST_FIGURE (INT64_C(1) << 47)

void usage_write(const struct usage *usage, struct attrs *details)
{
    attrs_set_number(details, "used.wall_ms", usage->wall_ms);
    attrs_set_number(details, "used.cpu_ms", usage->cpu_ms);
    attrs_set_number(details, "used.memory_bytes", usage->memory_bytes);
    attrs_set_number(details, "used.virtual_bytes", usage->virtual_bytes);
    attrs_set_number(details, "used.resident_bytes", usage->resident_bytes);
}

static int64_t read_figure(const struct attrs *details, const char *name)
{
    int64_t figure = attrs_get_number(details, name, 0);

    return CLAMP(figure, 0, LARGEST_FIGURE);
}

struct usage usage_read(const struct attrs *details)
{
    return (struct usage){read_figure(details, "used.wall_ms"), read_figure(details, "used.cpu_ms"),
                          read_figure(details, "used.memory_bytes"),
                          read_figure(details, "used.virtual_bytes"),
                          read_figure(details, "used.resident_bytes")};
}

void usage_add(struct usage *sum, const struct usage *part, int64_t times)
{
    sum->cpu_ms += times * part->cpu_ms;
    sum->memory_bytes += times * part->memory_bytes;
    sum->virtual_bytes += times * part->virtual_bytes;
}

void usage_describe(const struct usage *usage, struct attrs *job)
{
    attrs_take(job, "resources_used.cput", format_duration(usage->cpu_ms / 1000));
    attrs_setf(job, "resources_used.mem", "%" PRId64 "kb", usage->memory_bytes >> 10);
    attrs_setf(job, "resources_used.vmem", "%" PRId64 "kb", usage->virtual_bytes >> 10);
    attrs_take(job, "resources_used.walltime", format_duration(usage->wall_ms / 1000));
}

char *usage_breach(const struct usage *usage, const struct attrs *job, int *exit_status)
{
    const struct {
        const char *attribute;
        int64_t used;
        int exit_status;
    } limits[] = {
        {"Resource_List.walltime", usage->wall_ms / 1000, JOB_EXIT_OVER_WALLTIME},
        {"Resource_List.cput", usage->cpu_ms / 1000, JOB_EXIT_OVER_CPUT},
        {"Resource_List.vmem", usage->virtual_bytes, JOB_EXIT_OVER_MEMORY},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        int64_t limit = attribute_number(&job_attributes, job, limits[i].attribute, 0);

        if (limit && limits[i].used >= limit) {
            *exit_status = limits[i].exit_status;
            return g_strdup_printf("%s %" PRId64 " exceeded limit %" PRId64,
                                   attrs_member_of(limits[i].attribute, "Resource_List"),
                                   limits[i].used, limit);
        }
    }
    return NULL;
}
