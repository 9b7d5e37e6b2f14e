#include "mom/hardware.h"

#include <hwloc.h>
#include <inttypes.h>
#include <sys/utsname.h>

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/ranges.h"
#include "lib/base/units.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(hwloc_topology_t, hwloc_topology_destroy, NULL)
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
static int usable_cpus(hwloc_topology_t topology)
{
    g_auto(hwloc_bitmap_t) cpus = hwloc_bitmap_alloc_full();

    if (hwloc_get_cpubind(topology, cpus, HWLOC_CPUBIND_PROCESS) < 0)
        hwloc_bitmap_fill(cpus);
    hwloc_bitmap_and(cpus, cpus, hwloc_topology_get_allowed_cpuset(topology));
    return hwloc_bitmap_weight(cpus);
}

bool hardware_survey(const struct mom_config *config, struct attrs *fixed, GError **error)
{
    g_auto(hwloc_topology_t) topology = NULL;
    struct utsname system;

    if (hwloc_topology_init(&topology) < 0 || hwloc_topology_load(topology) < 0)
        return fail_errno(error, "hwloc cannot read this host's topology");
    if (config->cpuset && !bind_to(topology, config->cpuset, error))
        return false;
    uname(&system);
    attrs_set(fixed, "opsys", "linux");
    attrs_take(fixed, "uname",
               g_strdelimit(g_strjoin(" ", system.sysname, system.nodename, system.release,
                                      system.version, system.machine, NULL),
                            ",", ' '));
    attrs_set_number(fixed, "ncpus", usable_cpus(topology));
    attrs_setf(fixed, "physmem", "%" PRIu64 "kb",
               (uint64_t)hwloc_get_root_obj(topology)->total_memory >> 10);
    attrs_merge(fixed, &config->reported);
    attrs_set(fixed, "version", PBS_VERSION);
    return true;
}

static int64_t meminfo_kb(GBytes *meminfo, const char *heading)
{
    const char *line = meminfo ? strstr(g_bytes_get_data(meminfo, NULL) ?: "", heading) : NULL;

    return line ? g_ascii_strtoll(line + strlen(heading), NULL, 10) : 0;
}

/* As in TORQUE, totmem and availmem count swap. */
struct attrs hardware_status(const struct attrs *fixed)
{
    struct attrs status = attrs_copy(fixed);
    g_autoptr(GBytes) meminfo = read_file_at(AT_FDCWD, "/proc/meminfo");
    int64_t bytes = 0;
    double load = 0;

    parse_size(attrs_get(fixed, "physmem"), &bytes);
    getloadavg(&load, 1);
    attrs_setf(&status, "totmem", "%" PRId64 "kb",
               (bytes >> 10) + meminfo_kb(meminfo, "SwapTotal:"));
    attrs_setf(&status, "availmem", "%" PRId64 "kb",
               MIN(bytes >> 10, meminfo_kb(meminfo, "MemAvailable:"))
                   + meminfo_kb(meminfo, "SwapFree:"));
    attrs_setf(&status, "loadave", "%.2f", load);
    attrs_set(&status, "state", "free");
    return status;
}
