/* Room on the disks that the daemons write to. */
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "clients/admin/doctor/checks.h"
#include "lib/base/text.h"

/* A mom takes no jobs below these, and the server is about to refuse them. */
#define FULL_MB 1
#define FULL_FILES 32
#define LOW_MB 100

struct tour {
    struct report *report;
    GArray *seen; /* dev_t */
    uint64_t least_mb;
};

/* The topmost folder above a path that is on the same disk. */
static char *top_of_disk(const char *path, dev_t device)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *top = g_strdup(real ?: path);

    for (struct stat above; !text_equal(top, "/");) {
        g_autofree char *parent = g_path_get_dirname(top);

        if (stat(parent, &above) < 0 || above.st_dev != device)
            break;
        g_free(top);
        top = g_steal_pointer(&parent);
    }
    return shell_word(top);
}

static bool is_new(struct tour *tour, dev_t device)
{
    for (guint i = 0; i < tour->seen->len; i++)
        if (g_array_index(tour->seen, dev_t, i) == device)
            return false;
    g_array_append_val(tour->seen, device);
    return true;
}

static void judge(struct tour *tour, const char *path, const struct statvfs *disk, const char *top)
{
    uint64_t free_mb =
        disk->f_blocks ? (uint64_t)disk->f_bavail * disk->f_frsize >> 20 : UINT64_MAX;
    bool lacks_files = disk->f_files && disk->f_favail < FULL_FILES;
    struct report *report = tour->report;

    tour->least_mb = MIN(tour->least_mb, free_mb);
    if (disk->f_flag & ST_RDONLY) {
        report_fault(report, "the disk of %s is read-only", path);
        report_advice(report, "If dmesg shows no errors on it, run as root:");
        report_command(report, "mount -o remount,rw %s", top);
        return;
    }
    if (lacks_files)
        report_fault(report, "the disk of %s can hold no more files", path);
    else if (free_mb < FULL_MB)
        report_fault(report, "the disk of %s is full", path);
    else if (free_mb < LOW_MB)
        report_warning(report, "the disk of %s has only %" PRIu64 " MiB free", path, free_mb);
    else
        return;
    report_advice(report, "Make room; no daemon needs a restart. To see what takes the most:");
    report_command(report, "du -x %s %s | sort -rh | head", lacks_files ? "--inodes" : "-ah", top);
}

static void visit(struct tour *tour, const char *home, const char *name)
{
    g_autofree char *path = g_build_filename(home, name, NULL);
    struct statvfs disk;
    struct stat file;

    if (stat(path, &file) < 0 || statvfs(path, &disk) < 0) {
        if (errno != ENOENT)
            report_unchecked(tour->report, "the disk of %s: %s", path, g_strerror(errno));
    } else if (is_new(tour, file.st_dev)) {
        g_autofree char *top = top_of_disk(path, file.st_dev);

        judge(tour, path, &disk, top);
    }
}

void check_disks(const struct site *site, struct report *report)
{
    g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(dev_t));
    struct tour tour = {report, seen, UINT64_MAX};

    if (site->server) {
        visit(&tour, site->server->home, SERVER_STORE);
        visit(&tour, site->server->home, SERVER_ACCOUNTING);
        visit(&tour, site->server->home, SERVER_LOG);
    }
    for (guint i = 0; i < site->moms->len; i++) {
        const struct resident *mom = site->moms->pdata[i];

        visit(&tour, mom->home, MOM_SPOOL);
        visit(&tour, mom->home, MOM_LOG);
    }
    if (tour.least_mb < UINT64_MAX)
        report_otherwise(report, "the daemons' disks have at least %" PRIu64 " MiB free",
                         tour.least_mb);
}
