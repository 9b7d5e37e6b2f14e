#include "lib/model/policy.h"

#include <glib.h>
#include <string.h>

#include "lib/base/units.h"

#define DAYS_IN_WEEK 7

const char *principal_kind_name(enum principal_kind kind)
{
    static const char *const names[PRINCIPAL_KINDS] = {"user", "group", "account", "queue", "qos"};

    return names[kind];
}

const char *principal_name_in(const struct attrs *job, enum principal_kind kind)
{
    static const char *const attributes[PRINCIPAL_KINDS] = {"euser", "egroup", "Account_Name",
                                                            "queue", "Resource_List.qos"};

    return attrs_get(job, attributes[kind]);
}

const char *factor_name(enum factor factor)
{
    static const char *const names[FACTOR_COUNT] = {"user",
                                                    "group",
                                                    "account",
                                                    "queue",
                                                    "qos",
                                                    "job",
                                                    "fairshare_user",
                                                    "fairshare_group",
                                                    "fairshare_account",
                                                    "fairshare_queue",
                                                    "fairshare_qos",
                                                    "nodes",
                                                    "cpus",
                                                    "memory",
                                                    "walltime",
                                                    "cpu_seconds",
                                                    "queue_time",
                                                    "xfactor"};

    return names[factor];
}

enum component factor_component(enum factor factor)
{
    return factor < FACTOR_FAIRSHARE  ? COMPONENT_CREDENTIALS
         : factor < FACTOR_NODES      ? COMPONENT_FAIRSHARE
         : factor < FACTOR_QUEUE_TIME ? COMPONENT_SIZE
                                      : COMPONENT_SERVICE;
}

bool limit_parse(const char *text, struct limit *limit)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);

    return parts[0] && parse_integer(g_strstrip(parts[0]), 0, G_MAXINT32, &limit->soft)
        && parse_integer(g_strstrip(parts[parts[1] != NULL]), limit->soft, G_MAXINT32,
                         &limit->hard);
}

bool target_parse(const char *text, struct target *target)
{
    size_t length = strspn(text, "0123456789.");
    g_autofree char *number = g_strndup(text, length);
    const char *sign = text + length + (text[length] == '%');
    int64_t millionths;

    if (!parse_decimal(number, &millionths) || (*sign && (!strchr("+-", *sign) || sign[1])))
        return false;
    *target = (struct target){(double)millionths / 1e6, *sign != '-', *sign != '+'};
    return target->percent > 0 && target->percent <= 100;
}

bool target_is_missed(const struct target *target, double usage)
{
    double slack = target->raises && target->lowers ? 5 : 0;

    return (target->lowers && usage > target->percent + slack)
        || (target->raises && usage < target->percent - slack);
}

static const char *const day_names[DAYS_IN_WEEK] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                    "Friday", "Saturday", "Sunday"};

/* Two letters of its name are enough. Else -1. */
static int day_named(const char *word)
{
    for (int day = 0; strlen(word) >= 2 && day < DAYS_IN_WEEK; day++)
        if (g_ascii_strncasecmp(day_names[day], word, strlen(word)) == 0)
            return day;
    return -1;
}

static bool add_days(const char *item, unsigned *days)
{
    g_auto(GStrv) ends = g_strsplit(g_ascii_strcasecmp(item, "all") ? item : "Mon-Sun", "-", 2);
    int day = day_named(ends[0]);
    int last = day_named(ends[ends[1] != NULL]);

    if (day < 0 || last < 0)
        return false;
    for (*days |= 1U << last; day != last; day = (day + 1) % DAYS_IN_WEEK)
        *days |= 1U << day;
    return true;
}

bool days_parse(const char *text, unsigned *days)
{
    g_auto(GStrv) items = g_strsplit_set(text, ", ", -1);

    *days = 0;
    for (char **item = items; *item; item++)
        if (**item && !add_days(*item, days))
            return false;
    return *days != 0;
}

char *days_format(unsigned days)
{
    GString *text = g_string_new(NULL);

    for (int day = 0; day < DAYS_IN_WEEK; day++)
        if (days & 1U << day)
            g_string_append_printf(text, "%s%.3s", text->len ? "," : "", day_names[day]);
    return g_string_free(text, FALSE);
}
