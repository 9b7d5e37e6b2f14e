/* Whether this host's moms run, and have been accepted by the server. */
#include <string.h>
#include <unistd.h>

#include "clients/admin/doctor/checks.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

/* A mom dials again within 3 s. */
#define REDIAL_MS 4000
#define LOOK_AGAIN_US 100000
#define LOG_TAIL_BYTES 65536
#define LOG_TROUBLE "and trying again: "

char *mom_setting(const struct resident *mom, const char *key)
{
    g_autofree char *path = g_build_filename(mom->home, MOM_CONFIG, NULL);
    g_autofree char *pattern = g_strdup_printf("^\\$%s[\\s=:]+(\\S+)", key);
    g_auto(GStrv) lines = text_read_lines(path, NULL);

    for (char **line = lines; line && *line; line++) {
        g_auto(GStrv) parts =
            g_regex_split_simple(pattern, *line, G_REGEX_CASELESS | G_REGEX_RAW, 0);

        if (parts[0] && parts[1])
            return g_strdup(parts[1]);
    }
    return NULL;
}

/* Why its log says that it has no link; NULL if it has registered since, or we cannot read that. */
static char *logged_trouble(const struct resident *mom)
{
    g_autofree char *path = g_build_filename(mom->home, MOM_LOG, NULL);
    g_auto(Fd) file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0)
        return NULL;
    lseek(file, -LOG_TAIL_BYTES, SEEK_END);

    g_autoptr(GBytes) tail = read_all(file, G_MAXSIZE);
    const char *text = tail ? g_bytes_get_data(tail, NULL) : NULL;
    const char *last = g_strrstr(text ?: "", LOG_TROUBLE);

    if (!last || strstr(last, "registered as ") || strstr(last, " is node "))
        return NULL;
    last += strlen(LOG_TROUBLE);
    return g_strndup(last, strcspn(last, "\n"));
}

enum standing {
    STANDING_REGISTERED,
    STANDING_UNKNOWN, /* the server has no such node */
    STANDING_UNHEARD,
    STANDING_TWIN /* another mom has its name */
};

static enum standing standing_of(const struct site *site, const struct resident *mom)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Object) node =
        object_fetch(site->client, OBJECT_NODE, mom->node, "state,status", &error);
    g_autofree char *message = node ? node_status_item(node, STATUS_MESSAGE) : NULL;
    g_autofree char *trouble = logged_trouble(mom);

    if (!node)
        return error->code == PBSE_UNKNODE ? STANDING_UNKNOWN : STANDING_UNHEARD;
    if (trouble && strstr(trouble, "Another pbs_mom"))
        return STANDING_TWIN;
    return list_contains(object_text(node, "state", NULL), "down") && (!message || trouble)
             ? STANDING_UNHEARD
             : STANDING_REGISTERED;
}

/* Commands trust the socket that they were given, and a mom does not. */
static bool explain_distrust(const struct site *site, const struct resident *mom,
                             struct report *report)
{
    const struct resident *server = site->server;

    if (!server || client_address(site->client)->has_uid || !server->uid || server->uid == mom->uid)
        return false;

    g_autofree char *trust = trust_command(site, server->uid);
    g_autofree char *restart = resident_restart(mom);

    report_fault(report, "pbs_mom does not trust the server, which runs as uid %u", server->uid);
    report_advice(report, "If that is the user that it is meant to run as, run as root:");
    report_command(report, "%s && %s", trust, restart);
    return true;
}

static void explain_twin(const struct resident *mom, struct report *report)
{
    g_autofree char *restart = resident_restart(mom);

    report_fault(report, "the server takes another host's pbs_mom for %s", mom->node);
    report_advice(report, "As %s, run this, and type a name of its own for this one:", mom->admin);
    if (mom->is_unit)
        report_command(report, "read -r name && hostnamectl set-hostname \"$name\" && %s", restart);
    else
        report_command(report, "read -r name && %s -H \"$name\"", restart);
}

static void explain_standing(const struct site *site, const struct resident *mom,
                             enum standing standing, struct report *report)
{
    g_autofree char *trouble = logged_trouble(mom);
    g_autofree char *qmgr = shell_program(PROGRAM_COMMAND, "qmgr");

    if (standing == STANDING_REGISTERED || explain_distrust(site, mom, report))
        return;
    if (standing == STANDING_TWIN) {
        explain_twin(mom, report);
    } else if (standing == STANDING_UNKNOWN && (!trouble || strstr(trouble, "was deleted"))) {
        report_fault(report, "pbs_mom is running, but the server has no node %s", mom->node);
        report_advice(report, "One that was deleted stays out until a manager runs:");
        report_command(report, "%s -c 'create node %s'", qmgr, mom->node);
    } else {
        report_fault(report, "the pbs_mom of %s is running, but is not registered", mom->node);
        if (trouble)
            report_advice(report, "Its log says: %s", trouble);
        report_advice(report,
                      "It reads server_name, server_user and $pbsserver only as it starts.");
        resident_advise(mom, report);
    }
}

static void check_link(const struct site *site, const struct resident *mom, gint64 deadline,
                       struct report *report)
{
    enum standing standing;

    while ((standing = standing_of(site, mom)) != STANDING_REGISTERED
           && g_get_monotonic_time() < deadline)
        g_usleep(LOOK_AGAIN_US);
    explain_standing(site, mom, standing, report);
}

void check_moms(const struct site *site, struct report *report)
{
    gint64 deadline = g_get_monotonic_time()
                    + MIN(REDIAL_MS, site->history.limit_s * 1000 / 2) * G_TIME_SPAN_MILLISECOND;
    g_autoptr(GPtrArray) stopped = g_ptr_array_new();
    bool can_ask = site->client && !site->history.server_failed;

    for (guint i = 0; i < site->moms->len; i++) {
        const struct resident *mom = site->moms->pdata[i];

        if (!mom->pid) {
            g_ptr_array_add(stopped, mom->node);
        } else if (resident_is_paused(mom)) {
            report_fault(report, "the pbs_mom of %s stands still", mom->node);
            resident_advise(mom, report);
        } else if (can_ask) {
            check_link(site, mom, deadline, report);
        }
    }

    g_autofree char *names = some_names(stopped);

    if (stopped->len) {
        report_fault(report, "pbs_mom is not running for %s", names);
        resident_advise(site_mom(site, stopped->pdata[0]), report);
    }
    if (site->moms->len)
        report_otherwise(report, "%s running%s", site->moms->len > 1 ? "each is" : "pbs_mom is",
                         can_ask ? ", and is registered" : "");
}
