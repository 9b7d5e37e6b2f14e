#include "lib/base/signals.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

#include "lib/base/units.h"

int signal_number(const char *text)
{
    const char *name = g_ascii_strncasecmp(text, "SIG", 3) == 0 ? text + 3 : text;
    int64_t number;

    if (parse_integer(text, 1, NSIG - 1, &number))
        return (int)number;
    for (int each = 1; each < NSIG; each++)
        if (sigabbrev_np(each) && g_ascii_strcasecmp(name, sigabbrev_np(each)) == 0)
            return each;
    return 0;
}

char *signal_name(int number)
{
    return g_strdup(sigabbrev_np(number)) ?: g_strdup_printf("%d", number);
}
