#include "clients/user/qhist/span.h"

#include <glib.h>
#include <string.h>
#include <time.h>

#include "lib/base/text.h"
#include "lib/base/units.h"

enum precision {
    TO_DAY,
    TO_MINUTE,
    TO_SECOND
};

/* mktime(3) would take the 30th of February for a day in March. */
static bool span_from(struct tm start, enum precision precision, struct span *span)
{
    if (!g_date_valid_dmy(start.tm_mday, start.tm_mon + 1, start.tm_year + 1900))
        return false;
    start.tm_isdst = -1;

    struct tm next = start;

    *(precision == TO_DAY      ? &next.tm_mday
      : precision == TO_MINUTE ? &next.tm_min
                               : &next.tm_sec) += 1;
    *span = (struct span){mktime(&start), mktime(&next) - 1};
    return true;
}

static struct tm start_of_day(time_t now, int days_ago)
{
    struct tm today;

    localtime_r(&now, &today);

    struct tm noon = {.tm_year = today.tm_year,
                      .tm_mon = today.tm_mon,
                      .tm_mday = today.tm_mday - days_ago,
                      .tm_hour = 12};

    mktime(&noon);
    noon.tm_hour = 0;
    return noon;
}

static bool parse_calendar(const char *text, int64_t now, struct span *span)
{
    static const struct {
        const char *format;
        enum precision precision;
        size_t length; /* where the fields have nothing between them */
    } forms[] = {
        {"%Y-%m-%d", TO_DAY},
        {"%Y-%m-%d %H:%M", TO_MINUTE},
        {"%Y-%m-%d %H:%M:%S", TO_SECOND},
        {"%Y-%m-%dt%H:%M", TO_MINUTE},
        {"%Y-%m-%dt%H:%M:%S", TO_SECOND},
        {"%H:%M", TO_MINUTE},
        {"%H:%M:%S", TO_SECOND},
        {"%Y%m%d", TO_DAY, 8},
        {"%Y%m%d%H%M", TO_MINUTE, 12},
        {"%Y%m%d%H%M.%S", TO_SECOND, 15},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        struct tm start = start_of_day(now, 0);

        if (text_equal(strptime(text, forms[i].format, &start), "")
            && (!forms[i].length || forms[i].length == strlen(text)))
            return start.tm_year >= 70 && span_from(start, forms[i].precision, span);
    }
    return false;
}

bool span_parse(const char *given, int64_t now, struct span *span)
{
    g_autofree char *text = g_strstrip(g_ascii_strdown(given, -1));
    int64_t ago = 0;

    if (text_equal(text, "today") || text_equal(text, "yesterday"))
        return span_from(start_of_day(now, *text == 'y'), TO_DAY, span);
    if (!*text || !g_ascii_isalpha(text[strlen(text) - 1]))
        return parse_calendar(text, now, span);
    if (!text_equal(text, "now") && !parse_duration(text, &ago))
        return false;
    *span = (struct span){now - ago, now - ago};
    return true;
}
