/* SRCFG. A reservation whose nodes or times are lost is dropped whole: it would keep jobs out of
 * the wrong place. */
#include "clients/admin/from_maui/families.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/policy.h"

#define DAY_S (INT64_C(24) * 3600)
#define WEEK_S (7 * DAY_S)
#define SUNDAY 6
#define STARTS "STARTTIME,WSTARTTIME"
#define ENDS "ENDTIME,WENDTIME"
#define ESSENTIAL_KEYS                                                                             \
    "HOSTLIST,NODEFEATURES,FEATURES,TASKCOUNT," STARTS "," ENDS ",PERIOD,DAYS,RESOURCES"

static struct object *reservation_of(struct plan *plan, const struct setting *setting)
{
    return plan_named_object(plan, OBJECT_RESERVATION, *setting->index ? setting->index : "0");
}

/* The last of a reservation's settings that has one of the keys, or NULL. */
static struct setting *find_setting(struct plan *plan, const struct object *reservation,
                                    const char *keys)
{
    for (guint i = plan->settings->len; i--;) {
        struct setting *setting = plan->settings->pdata[i];

        if (text_equal(setting->parameter, "SRCFG") && names_match(keys, setting->key)
            && reservation_of(plan, setting) == reservation)
            return setting;
    }
    return NULL;
}

/* A name may end in a sign: + - or = for how its jobs like the reservation, or one for logic. */
static bool carry_access(const struct transfer *transfer)
{
    g_auto(GStrv) names = setting_items(transfer->setting, ",:|");
    bool of_qos = text_equal(transfer->rule->text, "acl_qos");

    for (char **name = names; *name; name++) {
        char *last = *name + strlen(*name) - 1;

        if (*last == '-')
            setting_qualify(transfer->setting, "jobs of %s do not try other nodes first", *name);
        if (strchr("+-=", *last))
            *last = '\0';
        if (!text_is_word(*name, "-_.$/"))
            setting_qualify(transfer->setting, "%s is left out, as each entry can only admit jobs",
                            *name);
        else
            object_append(transfer->object, transfer->setting, transfer->rule->text,
                          of_qos ? plan_named_object(transfer->plan, OBJECT_QOS, *name)->name
                                 : *name);
    }
    return true;
}

static bool carry_time_limit(const struct transfer *transfer)
{
    const char *value = transfer->setting->value + strspn(transfer->setting->value, "<=");
    g_autofree char *limit = g_strndup(value, strcspn(value, "+-="));

    if (strchr(limit, '*'))
        return setting_omit(transfer->setting,
                            "a job that meets any one condition may use a reservation");
    return transfer_set(transfer, limit);
}

static bool carry_days(const struct transfer *transfer)
{
    g_auto(GStrv) days = setting_items(transfer->setting, ",:|");
    g_autofree char *list = g_strjoinv(",", days);

    return transfer_set(transfer, list);
}

static bool carry_feature(const struct transfer *transfer)
{
    g_auto(GStrv) features = setting_items(transfer->setting, ",:[]");

    if (g_strv_length(features) != 1 || find_setting(transfer->plan, transfer->object, "HOSTLIST"))
        return setting_omit(transfer->setting,
                            "nodes are chosen by name or by one property, not by several at once");
    return transfer_set(transfer, features[0]);
}

static bool carry_count(const struct transfer *transfer)
{
    return setting_is(transfer->setting, "0") || carry_value(transfer);
}

static const struct rule rules[] = {
    {"HOSTLIST", carry_hosts, "nodes"},
    {"NODEFEATURES,FEATURES", carry_feature, "nodes"},
    {"TASKCOUNT", carry_count, "node_count"},
    {"RESOURCES", carry_choice, NULL,
     (const struct choice[]){{"PROCS:-1,PROCS=-1,PROCS:ALL,PROCS=ALL"},
                             {"*", NULL, "Capstan reserves whole nodes"},
                             {0}}},
    {"DAYS", carry_days, "days"},
    {"PERIOD", carry_choice, NULL,
     (const struct choice[]){{"DAY,DAILY,WEEK,WEEKLY,INFINITY,INFINITE"},
                             {"*", NULL, "a period is DAY, WEEK or INFINITY"},
                             {0}}},
    {"NAME," STARTS "," ENDS, carry_elsewhere},
    {"USERLIST", carry_access, "acl_users"},
    {"GROUPLIST", carry_access, "acl_groups"},
    {"ACCOUNTLIST", carry_access, "acl_accounts"},
    {"CLASSLIST", carry_access, "acl_queues"},
    {"QOSLIST", carry_access, "acl_qos"},
    {"MAXTIME,TIMELIMIT", carry_time_limit, "max_walltime"},
    {"DEPTH", carry_nothing, "it is not needed, as all periods to come are kept free"},
    {"FLAGS,ACCESS,OWNER,PRIORITY,TIMELOGIC", carry_nothing,
     "a reservation has fixed nodes, and admits any job that meets one of its conditions"},
    {0},
};

static void drop(struct object *reservation, struct setting *cause, const char *why)
{
    if (!reservation->is_dropped)
        setting_omit(cause, "reservation %s is left out whole, %s", reservation->name, why);
    reservation->is_dropped = true;
}

void reservations_carry(struct plan *plan, struct setting *setting)
{
    struct object *reservation = reservation_of(plan, setting);

    if (!rule_apply(rule_for(rules, setting->key), plan, reservation, setting)
        && list_contains(ESSENTIAL_KEYS, setting->key))
        drop(reservation, setting, "as it would be wrong without this");
}

/* A time of 0, like none, leaves the fallback. */
static int64_t read_time(struct plan *plan, struct object *reservation, const char *keys,
                         int64_t fallback_s, int64_t latest_s)
{
    struct setting *setting = find_setting(plan, reservation, keys);
    int64_t seconds = 0;

    if (setting && (!parse_duration(setting->value, &seconds) || seconds > latest_s)) {
        drop(reservation, setting,
             latest_s > DAY_S ? "as this is no time of the week, [DD:]HH:MM:SS"
                              : "as this is no time of day, HH:MM:SS");
        return fallback_s;
    }
    return seconds ?: fallback_s;
}

static void set_period(struct object *reservation, int64_t start_s, int64_t end_s)
{
    attrs_take(&reservation->values, "period_start", format_duration(start_s));
    attrs_take(&reservation->values, "period_end", format_duration(end_s));
}

/* Maui's week begins on Sunday. */
static void settle_week(struct plan *plan, struct object *reservation)
{
    int64_t start_s = read_time(plan, reservation, STARTS, 0, WEEK_S - 1);
    int64_t end_s = read_time(plan, reservation, ENDS, WEEK_S, WEEK_S);
    int64_t day = start_s / DAY_S;

    attrs_take(&reservation->values, "days", days_format(1U << (day + SUNDAY) % 7));
    set_period(reservation, start_s % DAY_S, end_s + (end_s <= start_s ? WEEK_S : 0) - day * DAY_S);
}

static void settle_day(struct plan *plan, struct object *reservation)
{
    struct setting *weekly = find_setting(plan, reservation, "WSTARTTIME,WENDTIME");

    if (weekly)
        drop(reservation, weekly, "as this needs PERIOD=WEEK");
    if (!attrs_get(&reservation->values, "days"))
        attrs_set(&reservation->values, "days", "all");
    set_period(reservation, read_time(plan, reservation, STARTS, 0, DAY_S - 1),
               read_time(plan, reservation, ENDS, DAY_S, DAY_S));
}

static void pass_over(struct plan *plan, const struct object *reservation, const char *keys)
{
    struct setting *setting = find_setting(plan, reservation, keys);

    if (setting)
        setting_omit(setting, "with this PERIOD it has no effect in Maui either");
}

static void settle(struct plan *plan, struct object *reservation)
{
    const struct setting *given = find_setting(plan, reservation, "PERIOD");
    int period = given ? g_ascii_toupper(*given->value) : 'D';

    if (!attrs_get(&reservation->values, "nodes") && !attrs_get(&reservation->values, "node_count"))
        drop(reservation, find_setting(plan, reservation, "*"),
             "as it has no HOSTLIST or TASKCOUNT");
    if (period == 'D') {
        settle_day(plan, reservation);
        return;
    }
    pass_over(plan, reservation, "DAYS");
    if (period == 'W') {
        settle_week(plan, reservation);
        return;
    }
    pass_over(plan, reservation, STARTS);
    pass_over(plan, reservation, ENDS);
    attrs_set(&reservation->values, "days", "all");
}

void reservations_finish(struct plan *plan)
{
    for (GTreeNode *at = g_tree_node_first(plan->objects); at; at = g_tree_node_next(at)) {
        struct object *object = g_tree_node_value(at);

        if (object->kind == OBJECT_RESERVATION)
            settle(plan, object);
    }
}
