#include "mom/hardware.h"

#include <hwloc.h>
#include <inttypes.h>
#include <sys/utsname.h>

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/cpu_groups.h"
#include "lib/wire/details.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(hwloc_bitmap_t, hwloc_bitmap_free, NULL)

static bool bind_to(hwloc_topology_t topology, const GArray *cpuset, GError **error)
{
    g_auto(hwloc_bitmap_t) cpus = hwloc_bitmap_alloc();

    for (guint i = 0; i < cpuset->len; i++)
        hwloc_bitmap_set(cpus, ranges_at(cpuset, i));
    if (!hwloc_bitmap_isincluded(cpus, hwloc_topology_get_allowed_cpuset(topology)))
        return fail(error, PBSE_IVALREQ,
                    "$cpuset names CPUs that this host does not have, or does not allow");
    return hwloc_set_cpubind(topology, cpus, HWLOC_CPUBIND_PROCESS) == 0
        || fail_errno(error, "cannot keep to the CPUs of $cpuset");
}

/* Jobs inherit the mom's binding, so the CPUs outside it are of no use to them. */
static GArray *usable_cpus(hwloc_topology_t topology)
{
    g_auto(hwloc_bitmap_t) bound = hwloc_bitmap_alloc_full();
    GArray *cpus = ranges_new();

    if (hwloc_get_cpubind(topology, bound, HWLOC_CPUBIND_PROCESS) < 0)
        hwloc_bitmap_fill(bound);
    for (hwloc_obj_t cpu = NULL; (cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu));)
        if (hwloc_bitmap_isset(bound, cpu->os_index))
            g_array_append_val(cpus, cpu->os_index);
    return cpus;
}

static GArray *group_sizes(const struct hardware *hardware, int depth)
{
    GArray *sizes = ranges_new();
    hwloc_obj_t last = NULL;

    for (guint i = 0; i < hardware->cpus->len; i++) {
        hwloc_obj_t cpu =
            hwloc_get_pu_obj_by_os_index(hardware->topology, ranges_at(hardware->cpus, i));
        hwloc_obj_t group = hwloc_get_ancestor_obj_by_depth(hardware->topology, depth, cpu);

        if (!i || group != last)
            g_array_append_vals(sizes, &(guint){0}, 1);
        g_array_index(sizes, guint, sizes->len - 1)++;
        last = group;
    }
    return sizes;
}

/* A level that parts the CPUs no further than the one above it, or into single ones, says nothing.
 */
static char *describe_groups(const struct hardware *hardware)
{
    GString *text = g_string_new(NULL);
    guint groups = 1;

    for (int depth = 1; depth < hwloc_topology_get_depth(hardware->topology); depth++) {
        g_autoptr(GArray) sizes = group_sizes(hardware, depth);

        if (sizes->len > groups && sizes->len < hardware->cpus->len)
            cpu_groups_append(text, sizes);
        groups = sizes->len;
    }
    return g_string_free(text, !text->len);
}

bool hardware_survey(const struct mom_config *config, struct hardware *hardware, GError **error)
{
    struct attrs *fixed = &hardware->fixed;
    struct utsname system;

    if (hwloc_topology_init(&hardware->topology) < 0 || hwloc_topology_load(hardware->topology) < 0)
        return fail_errno(error, "hwloc cannot read this host's topology");
    if (config->cpuset && !bind_to(hardware->topology, config->cpuset, error))
        return false;
    hardware->cpus = usable_cpus(hardware->topology);
    hardware->binds = !text_equal(attrs_get(&config->settings, SETTING_BIND_CPUS), "False");
    gpus_find(config, &hardware->gpus);
    uname(&system);
    attrs_set(fixed, "opsys", "linux");
    attrs_take(fixed, "uname",
               g_strdelimit(g_strjoin(" ", system.sysname, system.nodename, system.release,
                                      system.version, system.machine, NULL),
                            ",", ' '));
    attrs_set_number(fixed, "ncpus", hardware->cpus->len);
    attrs_setf(fixed, "physmem", "%" PRIu64 "kb",
               (uint64_t)hwloc_get_root_obj(hardware->topology)->total_memory >> 10);
    if (hardware->gpus.reported)
        attrs_set_number(fixed, "ngpus", hardware->gpus.reported);
    attrs_merge(fixed, &config->reported);
    attrs_take(fixed, STATUS_CPU_GROUPS, hardware->binds ? describe_groups(hardware) : NULL);
    attrs_set(fixed, "version", PBS_VERSION);
    return true;
}

void hardware_clear(struct hardware *hardware)
{
    g_clear_pointer(&hardware->topology, hwloc_topology_destroy);
    g_clear_pointer(&hardware->cpus, g_array_unref);
    gpus_clear(&hardware->gpus);
    attrs_clear(&hardware->fixed);
}

/* As in TORQUE, totmem and availmem count swap. */
struct attrs hardware_status(const struct hardware *hardware)
{
    struct attrs status = attrs_copy(&hardware->fixed);
    g_autofree char *meminfo = read_text_at(AT_FDCWD, "/proc/meminfo");
    int64_t bytes = 0;
    double load = 0;

    parse_size(attrs_get(&status, "physmem"), &bytes);
    getloadavg(&load, 1);
    attrs_setf(&status, "totmem", "%" PRId64 "kb",
               (bytes >> 10) + text_figure(meminfo, "SwapTotal:"));
    attrs_setf(&status, "availmem", "%" PRId64 "kb",
               MIN(bytes >> 10, text_figure(meminfo, "MemAvailable:"))
                   + text_figure(meminfo, "SwapFree:"));
    attrs_setf(&status, "loadave", "%.2f", load);
    return status;
}

static char *list_text(hwloc_const_bitmap_t set)
{
    char *text = NULL;

    hwloc_bitmap_list_asprintf(&text, set);
    return text;
}

/* A job that asks for more memory than is beside its CPUs may take it from anywhere. */
static char *local_memory_nodes(hwloc_topology_t topology, hwloc_const_bitmap_t cpus,
                                int64_t asked_bytes)
{
    g_auto(hwloc_bitmap_t) nodes = hwloc_bitmap_alloc();
    uint64_t bytes = 0;

    for (hwloc_obj_t node = NULL;
         (node = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_NUMANODE, node));)
        if (hwloc_bitmap_intersects(node->cpuset, cpus)) {
            hwloc_bitmap_set(nodes, node->os_index);
            bytes += node->attr->numanode.local_memory;
        }
    return bytes && (uint64_t)asked_bytes <= bytes ? list_text(nodes) : NULL;
}

/* With a larger np than the node has CPUs, there are none for a job to have to itself. */
static void allot_cpus(const struct hardware *hardware, const struct attrs *job,
                       struct attrs *settings)
{
    g_autoptr(GArray) indices = ranges_parse(attrs_get(job, DETAIL_SHARE_CPU_INDICES) ?: "");
    g_auto(hwloc_bitmap_t) cpus = hwloc_bitmap_alloc();

    if (!hardware->binds || !indices || !indices->len
        || attrs_get_number(job, DETAIL_SHARE_NP, 0) > hardware->cpus->len
        || ranges_at(indices, indices->len - 1) >= hardware->cpus->len)
        return;
    for (guint i = 0; i < indices->len; i++)
        hwloc_bitmap_set(cpus, ranges_at(hardware->cpus, ranges_at(indices, i)));
    attrs_take(settings, SETTING_CPUS, list_text(cpus));
    attrs_take(settings, SETTING_MEMORY_NODES,
               local_memory_nodes(hardware->topology, cpus,
                                  attrs_get_number(job, DETAIL_SHARE_MEMORY, 0)));
}

void hardware_allot(const struct hardware *hardware, const struct attrs *job,
                    struct attrs *settings)
{
    g_autoptr(GArray) gpus =
        ranges_parse(attrs_get(job, DETAIL_SHARE_GPU_INDICES) ?: "") ?: ranges_new();

    allot_cpus(hardware, job, settings);
    gpus_allot(&hardware->gpus, gpus, settings);
}
