#include "lib/base/units.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "lib/base/text.h"

#define DIGITS "0123456789"
#define SIZE_PREFIXES "kmgtp"
#define LARGEST_SIZE (INT64_C(1) << 60)
#define LONGEST_DURATION_S (INT64_C(1) << 40)

bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value)
{
    return g_ascii_string_to_signed(text, 10, min, max, value, NULL);
}

bool parse_boolean(const char *text, bool *value)
{
    g_autofree char *word = g_ascii_strdown(text, -1);

    *value = list_contains("true,t,yes,y,on,1", word);
    return *value || list_contains("false,f,no,n,off,0", word);
}

/* Reads digits with an optional fraction, and moves past them. */
static bool take_decimal(const char **text, long double *value)
{
    const char *at = *text;
    long double scale = 1;

    if (!g_ascii_isdigit(at[*at == '.']))
        return false;
    for (*value = 0; g_ascii_isdigit(*at); at++)
        *value = *value * 10 + (*at - '0');
    if (*at == '.')
        for (at++; g_ascii_isdigit(*at); at++) {
            *value = *value * 10 + (*at - '0');
            scale *= 10;
        }
    *value /= scale;
    *text = at;
    return true;
}

struct size {
    int64_t count;
    int power; /* of 1024 */
    bool words;
};

static bool split_size(const char *text, struct size *size)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    const char *unit = lower;
    long double count;

    if (!take_decimal(&unit, &count))
        return false;

    unit += unit[strspn(unit, " ")] ? strspn(unit, " ") : 0;

    const char *prefix = *unit ? strchr(SIZE_PREFIXES, *unit) : NULL;

    size->power = prefix ? (int)strcspn(SIZE_PREFIXES, (char[]){*unit, '\0'}) + 1 : 0;
    unit += prefix != NULL;
    size->words = text_equal(unit, "w");
    if (*unit && !list_contains(prefix ? "b,w,ib,i" : "b,w", unit))
        return false;
    if (!(count <= (long double)(LARGEST_SIZE >> (10 * size->power + 3 * size->words))))
        return false;
    /* A fraction moves to smaller units, but is rounded at kilobytes rather than split further. */
    for (; count != (long double)(int64_t)count && size->power > (count > 1 ? 1 : 0); size->power--)
        count *= 1024;
    size->count = (int64_t)(count + 0.5L);
    return size->power > 0 || prefix || count == (long double)size->count;
}

static char *join_size(struct size size)
{
    return g_strdup_printf("%" PRId64 "%.*s%c", size.count, size.power > 0,
                           &SIZE_PREFIXES[MAX(size.power - 1, 0)], size.words ? 'w' : 'b');
}

bool parse_size(const char *text, int64_t *bytes)
{
    struct size size;

    if (!split_size(text, &size))
        return false;
    *bytes = size.count << (10 * size.power + 3 * size.words);
    return true;
}

char *canonical_size(const char *text)
{
    struct size size;

    return split_size(text, &size) ? join_size(size) : NULL;
}

char *format_size(int64_t bytes)
{
    struct size size = {.count = bytes};

    for (; size.count && size.count % 1024 == 0 && SIZE_PREFIXES[size.power]; size.power++)
        size.count /= 1024;
    return join_size(size);
}

/* Fields counted from the right are seconds, minutes, hours and days. After "D-" they are counted
 * from the left instead, starting with hours, as Slurm does. */
static bool sum_fields(const char *text, long double *total)
{
    static const int weights[] = {1, 60, 3600, 86400};
    long double fields[G_N_ELEMENTS(weights)];
    bool days_first = text[strspn(text, DIGITS)] == '-';
    size_t count = 0;

    for (;; text++) {
        if (count == G_N_ELEMENTS(fields) || !take_decimal(&text, &fields[count++]))
            return false;
        if (!*text)
            break;
        if (*text != (days_first && count == 1 ? '-' : ':'))
            return false;
    }
    *total = 0;
    for (size_t i = 0; i < count; i++)
        *total += fields[i] * weights[(days_first ? G_N_ELEMENTS(weights) : count) - 1 - i];
    return true;
}

static int unit_seconds(const char *text, size_t length)
{
    static const struct {
        const char *names;
        int seconds;
    } units[] = {
        {"s,sec,secs,second,seconds", 1}, {"m,min,mins,minute,minutes", 60},
        {"h,hr,hrs,hour,hours", 3600},    {"d,day,days", 86400},
        {"w,week,weeks", 7 * 86400},
    };
    g_autofree char *name = g_ascii_strdown(text, (gssize)length);

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (list_contains(units[i].names, name))
            return units[i].seconds;
    return 0;
}

static bool sum_units(const char *text, long double *total)
{
    *total = 0;
    do {
        long double count;
        size_t length = 0;

        /* As in 1d12:00:00. With fewer fields it could be hours or minutes. */
        if (*total >= 86400 && strchr(text, ':') != strrchr(text, ':')
            && sum_fields(text, &count)) {
            *total += count;
            return true;
        }
        if (!take_decimal(&text, &count))
            return false;
        text += strspn(text, " ");
        while (g_ascii_isalpha(text[length]))
            length++;

        int seconds = unit_seconds(text, length);

        if (!seconds)
            return false;
        *total += count * seconds;
        text += length + strspn(text + length, " ");
    } while (*text);
    return true;
}

bool parse_duration(const char *text, int64_t *seconds)
{
    long double total;

    if (!(sum_fields(text, &total) || sum_units(text, &total)) || !(total < LONGEST_DURATION_S))
        return false;
    *seconds = (int64_t)(total + 0.5L);
    return true;
}

char *format_duration(int64_t seconds)
{
    return g_strdup_printf("%02" PRId64 ":%02d:%02d", seconds / 3600, (int)(seconds / 60 % 60),
                           (int)(seconds % 60));
}

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

static bool make_time(struct tm fields, int64_t *when)
{
    if (fields.tm_hour > 23 || fields.tm_min > 59 || fields.tm_sec > 59
        || !g_date_valid_dmy((GDateDay)fields.tm_mday, (GDateMonth)(fields.tm_mon + 1),
                             (GDateYear)(fields.tm_year + 1900)))
        return false;
    fields.tm_isdst = -1;
    *when = mktime(&fields);
    return *when >= 0;
}

/* Steps the smallest field that a date of so many digits leaves out. */
static void step_date(struct tm *fields, size_t digits)
{
    if (digits == 4) {
        fields->tm_mday++;
        timegm(fields);
    } else if (digits == 8) {
        fields->tm_year++;
    } else if (++fields->tm_mon == 12) {
        fields->tm_mon = 0;
        fields->tm_year++;
    }
}

bool parse_date(const char *text, int64_t now, int64_t *when)
{
    size_t digits = strspn(text, DIGITS);
    const char *end = text + digits;
    struct tm fields;

    if (digits < 4 || digits > 12 || digits % 2)
        return false;
    if (*end && (*end != '.' || strspn(end + 1, DIGITS) != 2 || end[3]))
        return false;
    localtime_r(&(time_t){now}, &fields);
    fields.tm_sec = *end ? two_digits(end + 1) : 0;
    fields.tm_min = two_digits(end - 2);
    fields.tm_hour = two_digits(end - 4);
    if (fields.tm_hour > 23 || fields.tm_min > 59 || fields.tm_sec > 59)
        return false;
    if (digits >= 6)
        fields.tm_mday = two_digits(end - 6);
    if (digits >= 8)
        fields.tm_mon = two_digits(end - 8) - 1;
    if (digits >= 10) {
        int year = two_digits(end - 10);

        fields.tm_year = (digits == 12 ? two_digits(text)
                          : year < 69  ? 20
                                       : 19)
                           * 100
                       + year - 1900;
        return make_time(fields, when);
    }
    /* The 29th of February can be eight years away. The current minute has not yet passed. */
    for (int tries = 0; tries < 9; tries++, step_date(&fields, digits))
        if (make_time(fields, when) && *when > now - 60)
            return true;
    return false;
}

bool parse_iso_date(const char *text, int64_t *when)
{
    static const char *const forms[] = {"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S",
                                        "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"};

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        struct tm fields = {0};
        const char *rest = strptime(text, forms[i], &fields);

        if (rest && !*rest)
            return make_time(fields, when);
    }
    return false;
}

char *format_time(const char *format, int64_t when)
{
    struct tm local;
    char text[64] = "";

    if (localtime_r(&(time_t){when}, &local))
        strftime(text, sizeof text, format, &local);
    return g_strdup(text);
}

char *format_date(int64_t when)
{
    return format_time("%a %b %e %H:%M:%S %Y", when);
}

bool parse_decimal(const char *text, int64_t *millionths)
{
    int sign = *text == '-' ? -1 : 1;

    text += sign < 0;

    size_t whole = strspn(text, "0123456789");
    size_t decimals = text[whole] == '.' ? strspn(text + whole + 1, "0123456789") : 0;

    if (whole + decimals == 0 || whole > 9 || decimals > 6
        || text[whole + (text[whole] == '.') + decimals])
        return false;
    *millionths = sign * (int64_t)(g_ascii_strtod(text, NULL) * 1e6 + 0.5);
    return true;
}

char *format_decimal(int64_t millionths)
{
    char *text = g_strdup_printf("%s%" PRId64 ".%06d", millionths < 0 ? "-" : "",
                                 ABS(millionths) / 1000000, (int)(ABS(millionths) % 1000000));
    char *last = text + strlen(text) - 1;

    while (*last == '0')
        last--;
    last[*last != '.'] = '\0';
    return text;
}
