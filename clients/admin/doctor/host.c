/* Says what the other checks take this host for. */
#include "clients/admin/doctor/checks.h"
#include "lib/base/text.h"

void check_host(const struct site *site, struct report *report)
{
    static const char *const roles[2][2] = {{"a submit host", "a node"},
                                            {"the server", "the server and a node"}};

    if (site->is_personal)
        report_otherwise(report, "a personal cluster of %u node%s, in %s", site->moms->len,
                         plural(site->moms->len), site->home);
    else
        report_otherwise(report, "%s is %s, and its PBS home is %s", g_get_host_name(),
                         roles[site->server != NULL][site->moms->len > 0],
                         site->server ? site->server->home : site->home);
}
