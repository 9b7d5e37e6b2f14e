/* The nodes' times of day, which their moms keep measuring against the server's. */
#include <inttypes.h>

#include "clients/admin/doctor/checks.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

/* From here make and the like go wrong on a shared disk. */
#define WARNING_S 2
/* MUNGE refuses credentials from 300 s. */
#define FAULT_S 60

void advise_on_clocks(struct report *report, const char *hosts)
{
    report_advice(report, "As root on %s, have the time kept by NTP:", hosts);
    report_command(report, "timedatectl set-ntp true");
}

void check_clocks(const struct site *site, struct report *report)
{
    g_autoptr(GPtrArray) nodes = site_fetch(site, OBJECT_NODE, "state,status", report);
    g_autoptr(GPtrArray) astray = g_ptr_array_new();
    int64_t worst_s = 0;
    guint measured = 0;

    if (!nodes)
        return;
    for (guint i = 0; i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];
        g_auto(object_status) status = object_pairs(node, "status");

        if (!object_text(&status, STATUS_CLOCK_OFFSET, NULL)
            || list_contains(object_text(node, "state", NULL), "down"))
            continue;

        int64_t offset_us = object_number(&status, STATUS_CLOCK_OFFSET, 0);
        int64_t error_us = MAX(object_number(&status, STATUS_CLOCK_ERROR, 0), 0);
        int64_t least_us = ABS(offset_us) - error_us;

        measured++;
        if (least_us < WARNING_S * G_USEC_PER_SEC)
            continue;
        worst_s = MAX(worst_s, (ABS(offset_us) + G_USEC_PER_SEC / 2) / G_USEC_PER_SEC);
        g_ptr_array_add(astray, node->name);
    }
    if (astray->len) {
        g_autofree char *names = some_names(astray);

        (worst_s >= FAULT_S ? report_fault : report_warning)(
            report, "the time on %s is %s%" PRId64 " s from the server's", names,
            astray->len > 1 ? "up to " : "", worst_s);
        advise_on_clocks(report, "each and on the server");
    } else if (measured) {
        report_otherwise(report, "the time on %u node%s is within %d s of the server's", measured,
                         plural(measured), WARNING_S);
    } else {
        report_unchecked(report, "no node has measured its clock yet");
    }
}
