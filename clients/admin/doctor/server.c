/* Whether the server answers, and if not, why. */
#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

#include "clients/admin/doctor/checks.h"
#include "lib/base/error.h"
#include "lib/base/text.h"

#define KEY "/etc/munge/munge.key"

char *trust_command(const struct site *site, uid_t uid)
{
    g_autofree char *path = g_build_filename(site->home, "server_user", NULL);
    g_autofree char *file = shell_word(path);

    return *(g_getenv("PBS_SERVER_USER") ?: "") ? g_strdup_printf("export PBS_SERVER_USER=%u", uid)
                                                : g_strdup_printf("echo %u > %s", uid, file);
}

static bool lacks(const struct resident *server, const char *name)
{
    g_autofree char *path = g_build_filename(server->home, name, NULL);

    return access(path, F_OK) < 0 && errno == ENOENT;
}

static void explain_stopped(const struct site *site, struct report *report)
{
    const struct resident *server = site->server;

    /* Its unit makes the store of a home that is new. */
    if (!lacks(server, SERVER_STORE) || (server->is_unit && lacks(server, "server_priv"))) {
        report_fault(report, "pbs_server is not running");
        resident_advise(server, report);
        return;
    }
    report_fault(report, "pbs_server is not running, and %s has no store", server->home);
    report_advice(report, "If it had one, restore a backup: see pbs_backup(8).");
    if (site->is_personal || server->is_unit)
        return;
    report_advice(report, "For a new cluster, run as %s:", server->admin);
    report_command(report, "%s -t create", server->start);
}

static void explain_silence(const struct site *site, const char *cause, struct report *report)
{
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;

    if (site->server && !site->server->pid) {
        explain_stopped(site, report);
    } else if (site->server) {
        report_fault(report, "pbs_server is process %d, but does not answer (%s)",
                     site->server->pid, cause);
        resident_advise(site->server, report);
    } else if (site_server_place(site, &host, &port)) {
        report_fault(report, "%s does not answer (%s)", client_address(site->client)->text, cause);
        report_advice(report,
                      "It must be up, and let TCP port %s through its firewall. On %s, run:", port,
                      host);
        report_command(report, "pbs_doctor");
    }
}

static void advise_naming(const struct site *site, struct report *report)
{
    g_autofree char *known =
        site->moms->len ? mom_setting(site->moms->pdata[0], "pbsserver") : NULL;
    g_autofree char *name = known ? shell_word(known) : g_strdup("\"$name\"");
    g_autofree char *home = shell_word(site->home);

    if (*(g_getenv("PBS_DEFAULT") ?: "")) {
        report_advice(report, "PBS_DEFAULT names it. To go by %s/server_name instead:", site->home);
        report_command(report, "unset PBS_DEFAULT");
        return;
    }
    report_advice(report, "As root, run this%s:", known ? "" : ", and type the server's host name");
    report_command(report, "%smkdir -p %s && echo %s > %s/server_name",
                   known ? "" : "read -r name && ", home, name, home);
}

static void explain_unnamed(const struct site *site, struct report *report)
{
    const GError *error = site->client_error;
    g_autofree char *path = g_build_filename(site->home, "server_user", NULL);
    g_autofree char *file = shell_word(path);

    if (error->code == PBSE_NOSERVER && site->server) {
        explain_silence(site, "its socket is gone", report);
    } else if (error->code == PBSE_NOSERVER) {
        report_fault(report, "no server is named");
        advise_naming(site, report);
        report_advice(report, "To make this host the server instead, see pbs_server(8); and for a "
                              "cluster of your own, pbs_local(1).");
    } else if (error->code == PBSE_BADUSER && *(g_getenv("PBS_SERVER_USER") ?: "")) {
        report_fault(report, "%s", error->message);
        report_advice(report, "PBS_SERVER_USER names it. Run this, and then pbs_doctor again:");
        report_command(report, "unset PBS_SERVER_USER");
    } else if (error->code == PBSE_BADUSER) {
        report_fault(report, "%s", error->message);
        report_advice(report, "Add that user; or run this as root, and then pbs_doctor again:");
        report_command(report, "rm %s", file);
    } else {
        report_fault(report, "%s", error->message);
        if (error->code == PBSE_BADHOST)
            advise_naming(site, report);
    }
}

static bool explain_unknown_host(const struct site *site, struct report *report)
{
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;
    struct addrinfo *places;

    if (site->server || !site_server_place(site, &host, &port))
        return false;

    int code = getaddrinfo(host, NULL, NULL, &places);
    g_autofree char *word = shell_word(host);

    if (code == 0) {
        freeaddrinfo(places);
        return false;
    }
    report_fault(report, "the server's name, %s, has no address here (%s)", host,
                 gai_strerror(code));
    report_advice(report, "If the name is right, run this as root, and type its address:");
    report_command(report, "read -r address && echo \"$address\" %s >> /etc/hosts", word);
    return true;
}

/* A failed handshake has one error number for all its causes, so they are told by their words. */
static bool explain_distrust(const struct site *site, const char *message, struct report *report)
{
    const char *uid = strstr(message, "runs as uid ");
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;

    if (uid) {
        g_autofree char *command =
            trust_command(site, (uid_t)g_ascii_strtoull(uid + strlen("runs as uid "), NULL, 10));

        report_fault(report, "%s", message);
        report_advice(report, "If that is the user that it is meant to run as, run%s:",
                      g_str_has_prefix(command, "export") ? "" : " as root");
        report_command(report, "%s", command);
        return true;
    }
    if (!g_str_has_prefix(message, "MUNGE") || !site_server_place(site, &host, &port))
        return false;

    g_autofree char *word = shell_word(host);
    g_autofree char *both = g_strconcat("this host and on ", host, NULL);

    if (strstr(message, "Invalid credential")) {
        report_fault(report, "this host's MUNGE key is not that of %s", host);
        report_advice(report, "As root, run:");
        report_command(report, "scp %s:" KEY " " KEY " && %s", word, munge_restart());
    } else if (strstr(message, "Expired credential") || strstr(message, "Rewound credential")) {
        report_fault(report, "MUNGE finds this host's clock minutes from that of %s", host);
        advise_on_clocks(report, both);
    } else {
        report_fault(report, "%s", message);
        report_advice(report, "As root on %s, run:", host);
        report_command(report, "%s", munge_restart());
    }
    return true;
}

static void explain_failure(const struct site *site, const GError *error, struct report *report)
{
    const char *cause = error->code == PBSE_NOSERVER ? strchr(error->message, '(') : NULL;
    g_autofree char *bare = cause ? g_strndup(cause + 1, strlen(cause) - 2) : NULL;

    if (cause && strstr(cause, g_strerror(EACCES)) && site->server) {
        report_fault(report, "you may not reach %s", client_address(site->client)->text);
    } else if (cause) {
        if (!explain_unknown_host(site, report))
            explain_silence(site, bare, report);
    } else if (error->code != PBSE_BADCRED || !explain_distrust(site, error->message, report)) {
        report_fault(report, "%s", error->message);
        if (error_hint(error))
            report_advice(report, "%s", error_hint(error));
        else if (error->code == PBSE_BADHOST)
            advise_naming(site, report);
    }
}

static void warn_of_solitude(const struct site *site, struct report *report)
{
    const struct resident *server = site->server;

    if (!server || site->is_personal
        || !g_strv_contains((const char *const *)server->words, "--no-tcp"))
        return;
    report_warning(report, "no other host can join the cluster: pbs_server runs with --no-tcp");
    if (server->is_unit)
        report_advice(report, "Take that out of its unit's options.");

    g_autoptr(GString) start = g_string_new(server->start);
    struct resident opened = *server;

    g_string_replace(start, " --no-tcp", "", 1);
    opened.start = start->str;
    resident_advise(&opened, report);
}

void check_server(const struct site *site, struct report *report)
{
    g_autofree char *silence = g_strdup_printf("within %d s", site->history.limit_s);
    g_autoptr(GError) error = NULL;

    if (!site->client) {
        explain_unnamed(site, report);
        return;
    }
    if (site->history.munge_failed && site_is_remote(site)
        && (site->is_personal || !site->server)) {
        report_fault(report, "it cannot be asked until this host's munged works");
        return;
    }
    explain_silence(site, silence, report_if_stuck(report));

    g_autoptr(Object) server =
        object_fetch(site->client, OBJECT_SERVER, NULL, "pbs_version", &error);

    if (!server) {
        explain_failure(site, error, report);
        return;
    }
    warn_of_solitude(site, report);
    report_otherwise(report, "%s answers, and has version %s", server->name,
                     object_text(server, "pbs_version", "unknown"));
}
