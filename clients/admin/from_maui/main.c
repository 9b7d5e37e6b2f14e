#include <stdio.h>

#include "clients/admin/from_maui/families.h"
#include "lib/base/cli.h"
#include "lib/base/say.h"

static const struct program program = {
    "pbs_from_maui",
    "MAUI.CFG",
    "Print Maui's policy as qmgr statements, and list what cannot be carried over.",
    (const struct flag[]){{0}},
};

/* They are said even with PBS_HINTS=off, being half of the result. */
static void list_losses(const GPtrArray *settings)
{
    for (guint i = 0; i < settings->len; i++) {
        const struct setting *setting = settings->pdata[i];
        g_auto(GStrv) lines = g_strsplit(setting->losses->str, "\n", -1);

        for (char **line = lines; *line && **line; line++) {
            printf("# %s\n", *line);
            say("%s", *line);
        }
    }
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);

    if (arguments.operand_count != 1)
        cli_misuse(&program, "name one maui.cfg, or - for standard input");

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) settings = settings_read(arguments.operands[0], &error);
    g_auto(Plan) plan = {0};

    if (!settings) {
        say_error(error);
        return EXIT_FAILURE;
    }
    if (!settings->len)
        say_warning("%s has no settings, so these are Maui's defaults", arguments.operands[0]);
    families_carry(&plan, settings);
    plan_print(&plan);
    fflush(stdout);
    list_losses(settings);
    return cli_finish(EXIT_SUCCESS);
}
