/* USERCFG, GROUPCFG, ACCOUNTCFG, QOSCFG, CLASSCFG and NODECFG. */
#include "clients/admin/from_maui/families.h"
#include "lib/base/text.h"
#include "lib/model/entity_limits.h"
#include "lib/model/policy.h"

#define NO_LIMIT "2147483647"

static const struct choice qos_flags[] = {
    {"PREEMPTOR", "preemptor"},
    {"PREEMPTEE", "preemptee"},
    {"NOBF", "no_backfill"},
    {"NORESERVATION", "no_reservation"},
    {0},
};

static bool is_zero(const char *text)
{
    return !text[strspn(text, "0.,")];
}

/* In Maui a priority of 0 is as good as none, so that DEFAULT's holds. A queue has PBS's too. */
static bool carry_priority(const struct transfer *transfer)
{
    if (!is_zero(transfer->setting->value) || transfer->object->kind == OBJECT_QUEUE)
        return carry_value(transfer);
    attrs_set(&transfer->object->values, transfer->rule->text, NULL);
    return true;
}

static bool carry_target(const struct transfer *transfer)
{
    if (strpbrk(transfer->setting->value, "^%"))
        return setting_omit(transfer->setting, "fair share changes priorities, and stops no job");
    return is_zero(transfer->setting->value) || carry_value(transfer);
}

static bool carry_limit(const struct transfer *transfer)
{
    if (is_zero(transfer->setting->value))
        return setting_omit(transfer->setting,
                            "to Maui a limit of 0 is none, and in Capstan it stops all jobs");
    return transfer_set(transfer,
                        setting_is(transfer->setting, "-1") ? NO_LIMIT : transfer->setting->value);
}

/* For an attribute that has no soft limit. NULL if there is none to set. */
static char *hard_limit(struct setting *setting, const char *unit)
{
    const char *comma = strchr(setting->value, ',');
    const char *hard = comma ? comma + 1 : setting->value;

    if (is_zero(hard) || text_equal(hard, "-1"))
        return NULL;
    if (comma)
        setting_qualify(setting, "only the hard limit is kept");
    return g_strconcat(hard, g_ascii_isdigit(hard[strlen(hard) - 1]) ? unit : "", NULL);
}

static bool carry_hard_limit(const struct transfer *transfer)
{
    bool is_memory = g_str_has_suffix(transfer->rule->text, ".mem");
    g_autofree char *limit = hard_limit(transfer->setting, is_memory ? "mb" : "");

    return !limit || transfer_set(transfer, limit);
}

static bool carry_memory_quota(const struct transfer *transfer)
{
    const struct object *object = transfer->object;
    g_autofree char *limit = hard_limit(transfer->setting, "mb");
    g_autofree char *quota = g_strdup_printf(
        "[%c:%s=%s]", object->kind == OBJECT_USER ? 'u' : 'g',
        text_equal(object->name, DEFAULT_PRINCIPAL) ? ENTITY_GENERIC : object->name, limit ?: "");

    return !limit
        || object_add(transfer->plan->server, transfer->setting, transfer->rule->text, quota);
}

/* Maui makes each QOS that is named. */
static bool carry_qos(const struct transfer *transfer)
{
    g_auto(GStrv) names = setting_items(transfer->setting, ",:&^");
    g_autoptr(GString) list = g_string_new(NULL);

    if (strpbrk(transfer->setting->value, "&^"))
        setting_qualify(transfer->setting,
                        "a job may have any QOS that one of its credentials grants");
    for (char **name = names; *name; name++)
        g_string_append_printf(list, "%s%s", list->len ? "," : "",
                               plan_named_object(transfer->plan, OBJECT_QOS, *name)->name);
    return transfer_set(transfer, list->str);
}

static bool carry_flags(const struct transfer *transfer)
{
    g_auto(GStrv) flags = setting_items(transfer->setting, ",:|");

    for (char **flag = flags; *flag; flag++) {
        const struct choice *choice = choice_for(qos_flags, *flag);

        if (choice)
            object_append(transfer->object, transfer->setting, transfer->rule->text, choice->value);
        else
            setting_qualify(transfer->setting, "Capstan has no flag %s", *flag);
    }
    return true;
}

static bool carry_features(const struct transfer *transfer)
{
    g_auto(GStrv) features = setting_items(transfer->setting, ",:[]");
    bool of_node = transfer->object->kind == OBJECT_NODE;
    g_autofree char *list = g_strjoinv(of_node ? "," : ":", features);

    return (of_node ? object_add : object_set)(transfer->object, transfer->setting,
                                               transfer->rule->text, list);
}

#define NO_PARTITIONS                                                                              \
    "Capstan has no partitions; set the hostlist of a queue, or make a reservation"

#define SHARE_RULES                                                                                \
    {"PRIORITY", carry_priority, "Priority"}, {"FSTARGET", carry_target, "fairshare_target"},      \
        {"MAXJOB", carry_limit, "job_limit"}, {"MAXPROC", carry_limit, "cpu_limit"},               \
        {"MAXNODE", carry_limit, "node_limit"},                                                    \
        {"MAXI*,MAXJOBQUEUED", carry_nothing,                                                      \
         "every waiting job is eligible; max_user_queuable limits how many are taken"},            \
        {"MAXPS,MAXPE,MAXWC", carry_nothing, "Capstan limits jobs, CPUs and nodes"},               \
        {"OMAX*", carry_nothing, "a QOS overrides no other limit"},                                \
    {                                                                                              \
        "PLIST,PDEF", carry_nothing, NO_PARTITIONS                                                 \
    }
#define QOS_RULES                                                                                  \
    {"QDEF", carry_qos, "qos_default"}, {"QLIST", carry_qos, "qos_list"},                          \
    {                                                                                              \
        "JOBFLAGS,FLAGS", carry_nothing, "only a QOS has flags; name one with QDEF"                \
    }

static const struct rule people_rules[] = {
    SHARE_RULES,
    QOS_RULES,
    {"MAXMEM", carry_memory_quota, "max_run_res.mem"},
    {"ADEF,ALIST", carry_nothing,
     "jobs name an account with qsub -A, and its acl_users says who may"},
    {0},
};

static const struct rule account_rules[] = {SHARE_RULES, QOS_RULES, {0}};

static const struct rule qos_rules[] = {
    SHARE_RULES,
    {"NAME", carry_elsewhere},
    {"QFLAGS,FLAGS,JOBFLAGS", carry_flags, "flags"},
    {"QTWEIGHT,XFWEIGHT", carry_nothing, "weights are the same for every QOS"},
    {"QTTARGET,XFTARGET,TARGETQT,TARGETXF", carry_nothing,
     "Capstan has no service targets; overtake_age bounds waits"},
    {0},
};

static const struct rule queue_rules[] = {
    SHARE_RULES,
    QOS_RULES,
    {"MAXJOBPERUSER,MAXJOB[USER]", carry_hard_limit, "max_user_run"},
    {"MAXJOB[GROUP]", carry_hard_limit, "max_group_run"},
    {"MAXPROCPERUSER,MAXPROC[USER]", carry_hard_limit, "max_user_res.ncpus"},
    {"MAXPROC[GROUP]", carry_hard_limit, "max_group_res.ncpus"},
    {"MAXNODEPERUSER,MAXNODE[USER]", carry_hard_limit, "max_user_res.nodect"},
    {"MAXNODE[GROUP]", carry_hard_limit, "max_group_res.nodect"},
    {"MAXMEM", carry_hard_limit, "resources_available.mem"},
    {"MAXNODEPERJOB,MAX.NODE", carry_hard_limit, "resources_max.nodect"},
    {"MAXPROCPERJOB,MAX.PROC", carry_hard_limit, "resources_max.procct"},
    {"MAX.WCLIMIT", carry_value, "resources_max.walltime"},
    {"DEFAULT.WCLIMIT", carry_value, "resources_default.walltime"},
    {"DEFAULT.FEATURES", carry_features, "resources_default.neednodes"},
    {"HOSTLIST", carry_hosts, "hostlist"},
    {"NODEACCESSPOLICY", carry_choice, "resources_default.naccesspolicy", access_policies},
    {0},
};

static const struct rule node_rules[] = {
    {"FEATURES", carry_features, "properties"},
    {"MAXJOB*,MAXPROC*,MAXPE*", carry_nothing, "a node is limited only by its np"},
    {"MAXLOAD", carry_nothing, "set $max_load in the mom's config"},
    {"PRIORITY*,*SPEED", carry_nothing, "the server's node_allocation orders the nodes"},
    {"PARTITION", carry_nothing, NO_PARTITIONS},
    {0},
};

/* Queues and nodes have no DEFAULT, so each of them gets its settings. */
static struct object *object_of(struct plan *plan, enum object_kind kind, const char *index)
{
    bool for_all =
        (kind == OBJECT_QUEUE || kind == OBJECT_NODE) && text_equal(index, DEFAULT_PRINCIPAL);

    return kind == OBJECT_QOS ? plan_named_object(plan, kind, index)
                              : plan_object(plan, kind, for_all ? ALL_OBJECTS : index);
}

void principals_carry(struct plan *plan, enum object_kind kind, struct setting *setting)
{
    static const struct rule *const rules[] = {
        [OBJECT_USER] = people_rules,     [OBJECT_GROUP] = people_rules,
        [OBJECT_ACCOUNT] = account_rules, [OBJECT_QOS] = qos_rules,
        [OBJECT_QUEUE] = queue_rules,     [OBJECT_NODE] = node_rules,
    };

    if (!text_is_word(setting->index, "-_.$/:"))
        setting_omit(setting, "the brackets must hold the name of one %s",
                     attributes_of(kind)->object);
    else
        rule_apply(rule_for(rules[kind], setting->key), plan, object_of(plan, kind, setting->index),
                   setting);
}
