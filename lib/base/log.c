#include "lib/base/log.h"

#include <stdio.h>
#include <time.h>

#include "lib/base/error.h"
#include "lib/base/text.h"

void log_line(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);
    g_autofree char *line = text_printable(text);
    struct timespec now;
    struct tm local;
    char stamp[32];

    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%d %H:%M:%S", localtime_r(&now.tv_sec, &local));
    fprintf(stderr, "%s.%03ld %s: %s\n", stamp, now.tv_nsec / 1000000, g_get_prgname(), line);
}

void log_failure(const GError *error, const char *format, ...)
{
    g_autofree char *doing = FORMAT_ARGUMENTS(format);
    g_autofree char *cause = error_describe(error);

    log_line("%s: %s", doing, cause);
}
