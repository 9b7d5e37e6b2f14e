/* How the nodes confine their jobs. Without cgroups they still run them, so these are warnings. */
#include <string.h>
#include <sys/statvfs.h>

#include "clients/admin/doctor/checks.h"
#include "lib/base/cgroups.h"
#include "lib/base/text.h"

#define UNCONFINED "can leave their CPUs, and overrun their memory"

/* The mount in which a mom that is root would make its cgroups, or NULL. */
static char *cgroup_mount(void)
{
    char *top = NULL;

    g_free(cgroup_own("freezer", &top) ?: cgroup_own(NULL, &top));
    return top;
}

static void explain_plain(const struct resident *mom, struct report *report)
{
    g_autofree char *wanted = mom_setting(mom, "confinement");
    g_autofree char *path = g_build_filename(mom->home, MOM_CONFIG, NULL);
    g_autofree char *config = shell_word(path);
    g_autofree char *restart = resident_restart(mom);
    g_autofree char *top = cgroup_mount();
    struct statvfs mount;

    report_warning(report, "jobs on %s have no cgroups, so they " UNCONFINED, mom->node);
    if (text_equal(wanted, "plain")) {
        report_advice(report, "Its configuration asks for that. As root, run:");
        report_command(report, "sed -i --follow-symlinks '/^ *[$]confinement/Id' %s && %s", config,
                       restart);
    } else if (!top) {
        report_advice(report, "None are mounted. As root, run:");
        report_command(report, "mount -t cgroup2 none /sys/fs/cgroup && %s", restart);
    } else if (statvfs(top, &mount) == 0 && mount.f_flag & ST_RDONLY) {
        g_autofree char *word = shell_word(top);

        report_advice(report, "They are mounted read-only, as in a container. As root, run:");
        report_command(report, "mount -o remount,bind,rw %s && %s", word, restart);
    } else {
        report_advice(report, "Its pbs_mom could not write in %s when it started.", top);
        resident_advise(mom, report);
    }
}

static bool has_controller(const char *confinement, const char *name)
{
    g_autofree char *top = NULL;
    g_autofree char *own = cgroup_own(text_equal(confinement, "cgroup-v1") ? name : NULL, &top);

    if (!own || text_equal(confinement, "cgroup-v1"))
        return own != NULL;

    g_autofree char *list = cgroup_read(top, "cgroup.controllers");

    return list && list_contains(g_strdelimit(list, " ", ','), name);
}

static void check_controllers(const char *confinement, struct report *report)
{
    static const struct attr controllers[] = {{"cpuset", "leave their CPUs"},
                                              {"memory", "overrun their memory"}};

    for (size_t i = 0; i < G_N_ELEMENTS(controllers); i++) {
        if (has_controller(confinement, controllers[i].name))
            continue;
        report_warning(report, "%s has no %s controller here, so jobs can %s", confinement,
                       controllers[i].name, controllers[i].value);
        report_advice(report, "Boot with cgroup_enable=%s, or let the container have it.",
                      controllers[i].name);
    }
}

void check_cgroups(const struct site *site, struct report *report)
{
    if (site->is_personal && site->server->uid) {
        report_otherwise(report, "a cluster that runs only its owner's jobs needs none");
        return;
    }

    g_autoptr(GPtrArray) nodes = site_fetch(site, OBJECT_NODE, "status", report);
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    g_autofree char *own_confinement = NULL;
    guint confined = 0;

    for (guint i = 0; nodes && i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];
        const struct resident *mom = site_mom(site, node->name);
        g_autofree char *confinement = node_status_item(node, "confinement");

        if (text_equal(confinement, "plain") && mom)
            explain_plain(mom, report);
        else if (text_equal(confinement, "plain"))
            g_ptr_array_add(plain, node->name);
        else if (confinement)
            confined++;
        if (mom && !own_confinement && g_str_has_prefix(confinement ?: "", "cgroup"))
            own_confinement = g_steal_pointer(&confinement);
    }
    if (own_confinement)
        check_controllers(own_confinement, report);
    if (plain->len) {
        g_autofree char *names = some_names(plain);

        report_warning(report, "jobs on %s have no cgroups, so they " UNCONFINED, names);
        report_advice(report, "For the cause, run there:");
        report_command(report, "pbs_doctor");
    }
    if (confined)
        report_otherwise(report, "jobs have cgroups on %u node%s", confined, plural(confined));
}
