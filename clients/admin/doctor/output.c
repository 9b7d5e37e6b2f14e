/* Output that this host's moms could not deliver. */
#include <errno.h>

#include "clients/admin/doctor/checks.h"
#include "lib/base/files.h"
#include "lib/base/text.h"

static void check_undelivered(const struct resident *mom, struct report *report)
{
    g_autofree char *path = g_build_filename(mom->home, MOM_UNDELIVERED, NULL);
    g_autofree char *word = shell_word(path);
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, path);
    g_auto(GStrv) names = folder < 0 ? NULL : list_folder(folder);
    guint count = names ? g_strv_length(names) : 0;

    if (!names && errno != ENOENT)
        report_unchecked(report, "what is in %s: %s", path, g_strerror(errno));
    if (!count)
        return;
    report_warning(report, "%s has kept %u file%s that it could not deliver", mom->node, count,
                   plural(count));
    report_advice(report, "Each job's comment says why. Where scp failed, users need ssh keys, or "
                          "the mom a $usecp line.");
    report_advice(report, "Have their owners take them away. To see whose they are:");
    report_command(report, "ls -l %s", word);
}

void check_output(const struct site *site, struct report *report)
{
    for (guint i = 0; i < site->moms->len; i++)
        check_undelivered(site->moms->pdata[i], report);
    if (site->moms->len)
        report_otherwise(report, "none is kept here as undelivered");
}
