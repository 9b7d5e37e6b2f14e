#include "mom/warnings.h"

#include "lib/base/error.h"
#include "lib/base/log.h"
#include "lib/base/say.h"

Warnings *warnings_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void warnings_add(Warnings *warnings, const char *format, ...)
{
    char *text = FORMAT_ARGUMENTS(format);

    say_warning("%s", text);
    g_ptr_array_add(warnings, text);
}

void warnings_log(const Warnings *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        log_line("warning: %s", (const char *)warnings->pdata[i]);
}
