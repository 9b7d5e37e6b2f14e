/* This host's munged. Whether its key is the server's shows when the server is called. */
#include <unistd.h>

#include "clients/admin/doctor/checks.h"
#include "lib/base/hostname.h"
#include "lib/wire/credential.h"

const char *munge_restart(void)
{
    return systemd_is_running() ? "systemctl restart munge" : "service munge restart";
}

static bool makes_credentials(GError **error)
{
    struct claim nothing = {SPEAKER_CALLER, {.kind = PEER_CLIENT}};
    g_autofree char *credential = credential_make(&nothing, geteuid(), error);

    return credential && credential_check(credential, &nothing, &(uid_t){0}, error);
}

static void advise(const struct site *site, struct report *report)
{
    g_autofree char *munged =
        g_find_program_in_path("munged") ?: g_find_program_in_path("/usr/sbin/munged");

    if (site->is_personal) {
        g_autoptr(Resident) own = resident_munged(site->home);

        resident_advise(own, report);
    } else if (munged) {
        report_advice(report, "As root, run:");
        report_command(report, "%s", munge_restart());
    } else {
        report_advice(report, "It is not installed. As root, on Debian or Ubuntu, run:");
        report_command(report, "apt-get install munge");
    }
}

static bool has_nodes_elsewhere(const struct site *site)
{
    g_autoptr(GPtrArray) nodes =
        site->client ? objects_fetch(site->client, (struct status_args){OBJECT_NODE}, "np", NULL)
                     : NULL;

    for (guint i = 0; nodes && i < nodes->len; i++) {
        const char *name = ((const struct object_status *)nodes->pdata[i])->name;

        if (!hostname_is_local(name) && !site_mom(site, name))
            return true;
    }
    return false;
}

static void complain(const struct site *site, bool is_needed, const char *trouble,
                     struct report *report)
{
    if (is_needed)
        report_fault(report, "%s", trouble);
    else
        report_warning(report, "no other host can join the cluster: %s", trouble);
    advise(site, report);
}

void check_munge(const struct site *site, struct report *report)
{
    bool is_needed = site_is_remote(site) && (site->is_personal || !site->server);
    g_autoptr(GError) error = NULL;

    if (site->is_personal && !is_needed) {
        report_otherwise(report, "commands reach this cluster without it");
        return;
    }
    complain(site, true, "munged does not answer", report_if_stuck(report));
    if (makes_credentials(&error)) {
        report_otherwise(report, "munged makes and accepts credentials");
        return;
    }
    complain(site, is_needed, error->message, report_if_stuck(report));
    complain(site, is_needed || has_nodes_elsewhere(site), error->message, report);
}
