#include "clients/policy/cells.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "lib/base/error.h"

static G_GNUC_PRINTF(1, 2) struct cell cell_of(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);
    struct cell cell;

    g_strlcpy(cell.text, text, sizeof cell.text);
    return cell;
}

struct cell span_cell(int64_t seconds)
{
    const char *sign = seconds < 0 ? "-" : "";
    int64_t length = ABS(seconds);
    int64_t days = length / 86400;
    int hours = (int)(length / 3600 % 24);
    struct cell rest = cell_of("%02d:%02d", (int)(length / 60 % 60), (int)(length % 60));

    return seconds == ENDLESS ? cell_of("INFINITY")
         : days               ? cell_of("%s%" PRId64 ":%02d:%s", sign, days, hours, rest.text)
                              : cell_of("%s%0*d:%s", sign, hours ? 1 : 2, hours, rest.text);
}

struct cell moment_cell(int64_t when)
{
    struct cell cell = {"-"};
    struct tm local;

    if (when != ENDLESS && localtime_r(&(time_t){when}, &local))
        strftime(cell.text, sizeof cell.text, "%a %b %e %H:%M:%S", &local);
    return cell;
}

struct cell job_cell(const char *id)
{
    return cell_of("%.*s", (int)strcspn(id, "."), id);
}
