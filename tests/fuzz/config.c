/* Configuration files. The first line says which. */
#include "mom/config.h"

#include "clients/admin/from_maui/families.h"
#include "clients/admin/qconf/pe_file.h"
#include "clients/detect/component.h"
#include "clients/user/qsub/site_config.h"
#include "lib/base/pasted.h"
#include "tests/fuzz/nodes_file.h"
#include "tests/fuzz/target.h"

static void read_for_mom(typeof(mom_config_read) *read, const char *input, size_t size)
{
    g_autoptr(Warnings) warnings = warnings_new();
    g_auto(MomConfig) config = {warnings};
    GError *error = NULL;

    judged(read(scratch_file("config", input, size), &config, &error), &error);
}

static void read_mom_config(const char *input, size_t size)
{
    read_for_mom(mom_config_read, input, size);
}

static void read_environment(const char *input, size_t size)
{
    read_for_mom(mom_config_read_environment, input, size);
}

static bool includes_only_own_file(const char *input)
{
    g_autofree char *mended = pasted_mend(input, LOOKALIKE_ALL);

    for (const char *at = mended; (at = strstr(at, "#INCLUDE")); at++)
        if (!g_str_has_prefix(at, "#INCLUDE private.cfg\n"))
            return false;
    return true;
}

static void read_maui(const char *input, size_t size)
{
    static const char private[] = "USERCFG[ann] PRIORITY=5\n";

    if (!includes_only_own_file(input))
        return;
    scratch_file("private.cfg", private, strlen(private));

    GError *error = NULL;
    g_autoptr(GPtrArray) settings = settings_read(scratch_file("maui.cfg", input, size), &error);
    g_auto(Plan) plan = {0};

    if (!judged(settings != NULL, &error))
        return;
    families_carry(&plan, settings);
    plan_print(&plan);
}

/* What qconf -sp prints, qconf -Mp must take. */
static void read_pe(const char *input, size_t size)
{
    g_auto(Attrs) pe = {0};
    GError *error = NULL;

    if (!judged(pe_file_read(scratch_file("pe", input, size), &pe, &error), &error))
        return;

    g_autofree char *text = pe_file_format(&pe);

    pe_file_read(scratch_file("pe", text, strlen(text)), &pe, &error);
    g_assert_no_error(error);
}

static void read_torque_cfg(const char *input, size_t size)
{
    g_auto(SiteConfig) config = {0};
    GError *error = NULL;

    scratch_file("torque.cfg", input, size);
    judged(site_config_read(&config, &error), &error);
    g_assert_cmpint(config.patience_s, >=, 0);
}

static void read_component(const char *input, size_t size)
{
    GError *error = NULL;
    g_autoptr(Component) component = component_read(scratch_file("a.conf", input, size), &error);

    if (judged(component != NULL, &error) && !component_is_none(component))
        g_assert_true(g_path_is_absolute(component->values[KEY_TEST]));
}

void fuzz(const char *input, size_t size)
{
    static const struct parser parsers[] = {
        {"mom", read_mom_config},
        {"environment", read_environment},
        {"nodes", read_nodes_file},
        {"maui", read_maui},
        {"pe", read_pe},
        {"torque", read_torque_cfg},
        {"component", read_component},
        {NULL},
    };

    fuzz_one_of(parsers, input, size);
}
