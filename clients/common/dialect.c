#include "clients/common/dialect.h"

#include "lib/base/say.h"

bool dialect_is_pro(void)
{
    static bool warned;
    const char *dialect = g_getenv("PBS_DIALECT") ?: "";

    if (g_ascii_strcasecmp(dialect, "pro") == 0)
        return true;
    if (*dialect && g_ascii_strcasecmp(dialect, "torque") != 0 && !warned) {
        say_warning("PBS_DIALECT=%s has no effect: it takes torque or pro", dialect);
        warned = true;
    }
    return false;
}
