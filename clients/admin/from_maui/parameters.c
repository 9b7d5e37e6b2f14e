/* The settings of the scheduler as a whole. */
#include "clients/admin/from_maui/families.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/policy.h"

static const struct choice backfill_policies[] = {
    {"FIRSTFIT,ON,TRUE", "True"},
    {"NONE,OFF,FALSE", "False"},
    {"BESTFIT,BESTTIMEFIT,GREEDY,LAZY,PREEMPT", "True",
     "Capstan backfills in the order of priority, as FIRSTFIT does"},
    {0},
};

static const struct choice reservation_policies[] = {
    {"CURRENTHIGHEST,DEFAULT"},
    {"NEVER", "0"},
    {"HIGHEST", NULL, "reservations follow the present priorities, as with CURRENTHIGHEST"},
    {0},
};

static const struct choice allocation_policies[] = {
    {"FIRSTAVAILABLE", "first"},
    {"LASTAVAILABLE", "last"},
    {"MINRESOURCE", "smallest"},
    {"CPULOAD", "least_loaded"},
    {0},
};

static const struct choice match_policies[] = {
    {"EXACTNODE", "exactnode"},
    {"NONE,[NONE]", "pack"},
    {"*EXACTNODE*", "exactnode", "Capstan has nothing like EXACTPROC"},
    {"EXACTPROC", NULL, "a job may have any node that has enough CPUs"},
    {0},
};

static const struct choice preempt_policies[] = {
    {"REQUEUE", "requeue"}, {"SUSPEND", "suspend"}, {0}};

#define BY_CPUS_HELD "usage is the CPUs that jobs hold, as with DEDICATEDPS"

static const struct choice fairshare_policies[] = {
    {"DEDICATEDPS,PSDEDICATED,ON,TRUE", "difference"},
    {"DEDICATEDPS%,PSDEDICATED%", "ratio"},
    {"NONE,[NONE],OFF,FALSE", "off"},
    {"DEDICATEDPES,UTILIZEDPS", "difference", BY_CPUS_HELD},
    {"DEDICATEDPES%,UTILIZEDPS%", "ratio", BY_CPUS_HELD},
    {0},
};

#define ALWAYS(why)                                                                                \
    (const struct choice[])                                                                        \
    {                                                                                              \
        {"TRUE,ON,YES,1"}, {"*", NULL, why},                                                       \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }
#define NEVER(why)                                                                                 \
    (const struct choice[])                                                                        \
    {                                                                                              \
        {"FALSE,OFF,NO,0"}, {"*", NULL, why},                                                      \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

static bool reserves_nothing(const struct plan *plan)
{
    for (guint i = plan->settings->len; i--;) {
        const struct setting *setting = plan->settings->pdata[i];

        if (text_equal(setting->parameter, "RESERVATIONPOLICY"))
            return setting_is(setting, "NEVER");
    }
    return false;
}

static bool carry_depth(const struct transfer *transfer)
{
    int64_t depth;

    if (reserves_nothing(transfer->plan))
        return setting_omit(transfer->setting, "RESERVATIONPOLICY is NEVER");
    if (!parse_integer(transfer->setting->value, MOST_RESERVED_JOBS + 1, INT64_MAX, &depth))
        return carry_value(transfer);
    setting_qualify(transfer->setting, "Capstan reserves for at most %d jobs", MOST_RESERVED_JOBS);
    return transfer_set(transfer, G_STRINGIFY(MOST_RESERVED_JOBS));
}

/* Maui's commands had a key that worked from any host. Rights there are for the site to give. */
static bool carry_administrators(const struct transfer *transfer)
{
    g_auto(GStrv) users = setting_items(transfer->setting, ",");

    for (char **user = users; *user; user++) {
        g_autofree char *entry = g_strconcat(*user, "@localhost", NULL);

        if (text_equal(*user, "ALL") || !text_is_word(*user, "-_.$"))
            setting_qualify(transfer->setting, "%s is not the name of one user", *user);
        else if (!text_equal(*user, "root"))
            object_add(transfer->object, transfer->setting, transfer->rule->text, entry);
    }
    return true;
}

static bool carry_limit_if_any(const struct transfer *transfer)
{
    return list_contains("-1,0,INFINITY", transfer->setting->value) || carry_value(transfer);
}

static const struct rule rules[] = {
    {"BACKFILLPOLICY,BACKFILLTYPE", carry_choice, "backfill", backfill_policies},
    {"RESERVATIONDEPTH", carry_depth, "reservation_depth"},
    {"RESERVATIONPOLICY", carry_choice, "reservation_depth", reservation_policies},
    {"NODEALLOCATIONPOLICY", carry_choice, "node_allocation", allocation_policies},
    {"JOBNODEMATCHPOLICY", carry_choice, "node_match_policy", match_policies},
    {"NODEACCESSPOLICY", carry_choice, "resources_default.naccesspolicy", access_policies},
    {"PREEMPTPOLICY,PREEMPTIONPOLICY", carry_choice, "preempt_policy", preempt_policies},
    {"FSPOLICY", carry_choice, "fairshare", fairshare_policies},
    {"FSINTERVAL", carry_value, "fairshare_interval"},
    {"FSDEPTH", carry_value, "fairshare_depth"},
    {"FSDECAY", carry_value, "fairshare_decay"},
    {"XFMINWCLIMIT", carry_value, "xfactor_min_walltime"},
    {"SYSTEMMAXJOBWALLTIME", carry_limit_if_any, "resources_max.walltime"},
    {"SYSTEMMAXPROCPERJOB", carry_limit_if_any, "resources_max.procct"},
    {"ADMIN1,ADMINS", carry_administrators, "managers"},
    {"ADMIN2", carry_administrators, "operators"},
    {"ENABLEMULTIREQJOBS,ENABLEMULTINODEJOBS", carry_choice, NULL,
     ALWAYS("Capstan always runs such jobs")},
    {"ENABLENEGJOBPRIORITY", carry_choice, NULL, ALWAYS("a priority may always be negative")},
    {"REJECTNEGPRIOJOBS", carry_choice, NULL, NEVER("a job runs whatever its priority")},
    {"BACKFILLDEPTH", carry_choice, NULL, NEVER("Capstan tries every job for backfill")},
    {"SERVERMODE", carry_choice, NULL,
     (const struct choice[]){{"NORMAL"}, {"*", NULL, "try a policy with pbs_sim"}, {0}}},
    {"SIM*,PLOT*", carry_nothing, "try a policy with pbs_sim"},
    {"SERVER*,SCHEDCFG,RM*,LOG*,CLIENT*,CHECKPOINT*,STATDIR,TOOLSDIR,LOCKFILE,USESYSLOG,ADMINHOST*,"
     "NODEPOLLFREQUENCY,*SYNCTIME,*PURGETIME,JOBAGGREGATIONTIME,RESDEPTH,DEFAULTDOMAIN",
     carry_nothing, "it is not needed, as the scheduler is a part of pbs_server"},
    {"ADMIN3,ADMIN4", carry_nothing, "the server's query_other_jobs says who sees all jobs"},
    {MALFORMED, carry_nothing, "it is not of the form PARAMETER[INDEX] VALUE"},
    {"SYSCFG", carry_nothing, "write it for GROUPCFG[DEFAULT] or CLASSCFG[DEFAULT]"},
    {"AMCFG,BANK*", carry_nothing, "Capstan works with no allocation manager"},
    {"DEFER*", carry_nothing,
     "a job that cannot be placed just waits, and a failed start is tried again"},
    {"NODESET*", carry_nothing, "Capstan has no node sets; jobs can ask for a property"},
    {"NODEAVAILABILITYPOLICY,NODELOADPOLICY,NODEMAXLOAD", carry_nothing,
     "Capstan counts what jobs hold; for load, set $max_load in each mom's config"},
    {"RESOURCELIMITPOLICY,RESLIMITPOLICY,JOBMAXOVERRUN,WCVIOLATIONACTION", carry_nothing,
     "pbs_mom enforces each job's limits"},
    {"MAX*PER*COUNT,SMAX*PER*COUNT,MAX*PER*POLICY", carry_nothing,
     "write it in the newer form, as in USERCFG[DEFAULT] MAXJOB=SOFT,HARD"},
    {"FSCONFIGFILE", carry_nothing, "write its targets as in USERCFG[NAME] FSTARGET=25"},
    {"JOBPRIOACCRUALPOLICY,USESYSTEMQUEUETIME", carry_nothing,
     "the time queued always counts from submission"},
    {0},
};

void parameters_begin(struct plan *plan)
{
    static const struct attr defaults[] = {
        {"backfill", "True"},
        {"reservation_depth", "1"},
        {"node_allocation", "last"},
        {"node_match_policy", "pack"},
        {"fairshare", "off"},
        {"max_job_priority", "0"},
        {"xfactor_min_walltime", "00:02:00"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        attrs_set(&plan->server->values, defaults[i].name, defaults[i].value);
}

void parameters_carry(struct plan *plan, struct setting *setting)
{
    const struct rule *rule = rule_for(rules, setting->parameter);

    if (rule && rule->carry != carry_nothing && *setting->index && !text_equal(setting->index, "0"))
        setting_omit(setting, "Capstan has one such setting, for all partitions and jobs");
    else if (!weights_include(setting))
        rule_apply(rule, plan, plan->server, setting);
}
