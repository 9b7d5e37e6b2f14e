/* The attributes of the objects of scheduling policy. */
#include "lib/model/rows.h"

#define PRIORITY_ROW(kind)                                                                         \
    {                                                                                              \
        "Priority", TYPE_INTEGER, ROLE_OPERATOR,                                                   \
            "Counts towards the priority of its jobs, by the server's weight_" kind, "0",          \
            .min = G_MININT32, .max = G_MAXINT32                                                   \
    }
#define COMMENT_ROW                                                                                \
    {                                                                                              \
        "comment", TYPE_TEXT, ROLE_OPERATOR, "A note for people"                                   \
    }
#define LONGEST_PERIOD_S (INT64_C(7) * 24 * 3600)

static const struct attribute user_rows[] = {PRIORITY_ROW("user or weight_group"), SHARE_ROWS,
                                             QOS_ROWS, COMMENT_ROW};

static const struct attribute account_rows[] = {
    PRIORITY_ROW("account"),
    SHARE_ROWS,
    QOS_ROWS,
    {"acl_users", TYPE_LIST, ROLE_MANAGER,
     "The users who may name it with qsub -A; when unset, all"},
    COMMENT_ROW,
};

static const struct attribute qos_rows[] = {
    PRIORITY_ROW("qos"),
    SHARE_ROWS,
    {"flags", TYPE_LIST, ROLE_MANAGER,
     "A preemptor's jobs displace a preemptee's that have a lower priority. Jobs with no_backfill "
     "overtake no job that has a reservation, and those with no_reservation get none",
     .choices = "preemptor,preemptee,no_backfill,no_reservation"},
    COMMENT_ROW,
};

static const struct attribute reservation_rows[] = {
    {"nodes", TYPE_LIST, ROLE_OPERATOR,
     "The names or properties of its nodes, in which * is a wildcard; or ALL"},
    {"node_count", TYPE_COUNT, ROLE_OPERATOR,
     "It takes only so many of those nodes, or of all, and keeps them. It prefers those that are "
     "not reserved, then those that are up and online, then those that will be free",
     .min = 1},
    {"start", TYPE_TIME, ROLE_OPERATOR, "When it begins. A standing one has no period before"},
    {"end", TYPE_TIME, ROLE_OPERATOR, "When it is deleted"},
    {"duration", TYPE_DURATION, ROLE_OPERATOR, "Instead of end: how long after start that is",
     .min = 1},
    {"days", TYPE_DAYS, ROLE_OPERATOR, "Makes it a standing one, with a period on these days"},
    {"period_start", TYPE_DURATION, ROLE_OPERATOR,
     "The time of day at which each period begins, on the server's clock", "00:00:00",
     .max = INT64_C(24) * 3600 - 1},
    {"period_end", TYPE_DURATION, ROLE_OPERATOR,
     "The time of day at which it ends: on the next day if that is no later, and past 24:00:00 "
     "on a later one",
     "24:00:00", .max = LONGEST_PERIOD_S + INT64_C(24) * 3600},
    {"acl_users", TYPE_LIST, ROLE_OPERATOR,
     "Users whose jobs may use it. A job that is on any one of its lists may"},
    {"acl_groups", TYPE_LIST, ROLE_OPERATOR, "Groups whose jobs may use it"},
    {"acl_accounts", TYPE_LIST, ROLE_OPERATOR, "Accounts whose jobs may use it"},
    {"acl_queues", TYPE_LIST, ROLE_OPERATOR, "Queues whose jobs may use it"},
    {"acl_qos", TYPE_LIST, ROLE_OPERATOR, "QOS levels whose jobs may use it"},
    {"max_walltime", TYPE_DURATION, ROLE_OPERATOR,
     "Any job whose walltime is at most this may use it", .min = 1},
    COMMENT_ROW,
    {"state", TYPE_TEXT, ROLE_NOBODY, "active, pending, or incomplete and what it lacks"},
    {"assigned_nodes", TYPE_LIST, ROLE_NOBODY, "The nodes that it has"},
    {"assigned_cpus", TYPE_COUNT, ROLE_NOBODY, "Their CPUs"},
    {"periods", TYPE_LIST, ROLE_NOBODY,
     "Its present or next period, and a standing one's next too, as START-END in seconds since the "
     "epoch"},
};

static const struct attribute share_rows[] = {
    {"usage", TYPE_DECIMAL, ROLE_NOBODY, "Its percentage of all usage, with the windows decayed"},
    {"fairshare_target", TYPE_TARGET, ROLE_NOBODY, "Its own target, or else DEFAULT's"},
    {"windows", TYPE_LIST, ROLE_NOBODY, "Its CPU-seconds in each window, the present one first"},
};

static const struct attribute ratio_entry[] = {{"a consumer", TYPE_CONSUMER},
                                               {"a share ratio", TYPE_AMOUNT}};
static const struct attribute limit_entry[] = {{"a consumer", TYPE_CONSUMER},
                                               {"a limit", TYPE_VECTOR}};
static const struct attribute usage_entry[] = {{"a consumer", TYPE_WORD},
                                               {"a share", TYPE_DECIMAL}};

static const struct attribute resource_plan_rows[] = {
    {"resource_groups", TYPE_LABELS, ROLE_MANAGER,
     "The properties or names of the nodes that it shares out; when unset, all nodes"},
    {"placement", TYPE_CHOICE, ROLE_MANAGER,
     "Whether slots fill one node after another, or each goes to the node with the most room",
     "pack", .choices = "pack,spread"},
    {"share_ratio", TYPE_MAP, ROLE_OPERATOR,
     "A consumer's weight among its siblings, as in share_ratio.finance/risk = 2. It is 1 unless "
     "it is set, and with 0 the consumer gets nothing",
     .entry = ratio_entry},
    {"limit", TYPE_MAP, ROLE_OPERATOR,
     "The most that the running jobs of a consumer and of those below it may have, as in "
     "limit.finance = ncpus=16:maxmem=32000",
     .entry = limit_entry},
    COMMENT_ROW,
    {"dominant_share", TYPE_MAP, ROLE_NOBODY,
     "For each consumer that has running jobs, the largest part that it has of any one metric",
     .entry = usage_entry},
};

const struct attribute_table resource_plan_attributes = {"plan", resource_plan_rows,
                                                         G_N_ELEMENTS(resource_plan_rows)};
const struct attribute_table user_attributes = {"user", user_rows, G_N_ELEMENTS(user_rows)};
const struct attribute_table group_attributes = {"group", user_rows, G_N_ELEMENTS(user_rows)};
const struct attribute_table account_attributes = {"account", account_rows,
                                                   G_N_ELEMENTS(account_rows)};
const struct attribute_table qos_attributes = {"qos", qos_rows, G_N_ELEMENTS(qos_rows)};
const struct attribute_table reservation_attributes = {"reservation", reservation_rows,
                                                       G_N_ELEMENTS(reservation_rows)};
const struct attribute_table share_attributes = {"share", share_rows, G_N_ELEMENTS(share_rows)};
