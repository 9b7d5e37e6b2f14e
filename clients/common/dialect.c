#include "clients/common/dialect.h"

#include "lib/base/say.h"
#include "lib/base/text.h"

static bool dialect_is(const char *name)
{
    static bool warned;
    const char *given = g_getenv("PBS_DIALECT") ?: "";
    g_autofree char *dialect = g_ascii_strdown(given, -1);

    if (*dialect && !list_contains("torque,pro,sge", dialect) && !warned) {
        say_warning("PBS_DIALECT=%s has no effect: it takes torque, pro or sge", given);
        warned = true;
    }
    return text_equal(dialect, name);
}

bool dialect_is_pro(void)
{
    return dialect_is("pro");
}

bool dialect_is_sge(void)
{
    return dialect_is("sge");
}
