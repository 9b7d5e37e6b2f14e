/* The attributes of the objects that come from PBS Pro: a site's own resources, and the schedulers
 * and hooks that Capstan keeps for its dumps. */
#include "lib/model/rows.h"

#define NO_SCHEDULER                                                                               \
    "Capstan's server does the scheduling, by the attributes of the server and the queues"
#define NO_HOOKS "Capstan runs no hooks; it has a submit filter, prologues and epilogues"

static const struct attribute definition_rows[] = {
    {"type", TYPE_CHOICE, ROLE_MANAGER,
     "The kind of value that it takes; when unset, a number with up to two decimals",
     .choices = "boolean,long,float,size,string,string_array"},
    {"flag", TYPE_WORD, ROLE_MANAGER, "PBS Pro's letters for where it is counted"},
    {"scope", TYPE_WORD, ROLE_NOBODY,
     "Once it is counted: node if nodes have it, or cluster if all jobs draw on one supply"},
};

static const struct attribute scheduler_rows[] = {
    INERT("sched_host", TYPE_WORD, NO_SCHEDULER),
    INERT("sched_port", TYPE_COUNT, NO_SCHEDULER),
    INERT("sched_cycle_length", TYPE_DURATION, NO_SCHEDULER),
    INERT("do_not_span_psets", TYPE_BOOLEAN, NO_SCHEDULER),
    INERT("only_explicit_psets", TYPE_BOOLEAN, NO_SCHEDULER),
    INERT("sched_preempt_enforce_resumption", TYPE_BOOLEAN, NO_SCHEDULER),
    INERT("preempt_targets_enable", TYPE_BOOLEAN, NO_SCHEDULER),
    INERT("job_sort_formula", TYPE_TEXT, NO_SCHEDULER),
    INERT("job_sort_formula_threshold", TYPE_WORD, NO_SCHEDULER),
    INERT("throughput_mode", TYPE_BOOLEAN, NO_SCHEDULER),
    INERT("job_run_wait", TYPE_WORD, NO_SCHEDULER),
    INERT("opt_backfill_fuzzy", TYPE_WORD, NO_SCHEDULER),
    INERT("partition", TYPE_LIST, NO_SCHEDULER),
    INERT("sched_priv", TYPE_TEXT, NO_SCHEDULER),
    INERT("sched_log", TYPE_TEXT, NO_SCHEDULER),
    INERT("scheduling", TYPE_BOOLEAN, NO_SCHEDULER),
    INERT("scheduler_iteration", TYPE_COUNT, NO_SCHEDULER),
    INERT("sched_user", TYPE_WORD, NO_SCHEDULER),
    INERT("comment", TYPE_TEXT, NO_SCHEDULER),
    INERT("preempt_queue_prio", TYPE_WORD, NO_SCHEDULER),
    INERT("preempt_prio", TYPE_TEXT, NO_SCHEDULER),
    INERT("preempt_order", TYPE_TEXT, NO_SCHEDULER),
    INERT("preempt_sort", TYPE_WORD, NO_SCHEDULER),
    INERT("log_events", TYPE_COUNT, NO_SCHEDULER),
    INERT("server_dyn_res_alarm", TYPE_COUNT, NO_SCHEDULER),
    INERT("attr_update_period", TYPE_COUNT, NO_SCHEDULER),
    DUMPED("state"),
    DUMPED("pbs_version"),
};

static const struct attribute hook_rows[] = {
    INERT("type", TYPE_WORD, NO_HOOKS),        INERT("enabled", TYPE_BOOLEAN, NO_HOOKS),
    INERT("event", TYPE_LIST, NO_HOOKS),       INERT("user", TYPE_WORD, NO_HOOKS),
    INERT("alarm", TYPE_COUNT, NO_HOOKS),      INERT("freq", TYPE_COUNT, NO_HOOKS),
    INERT("order", TYPE_WORD, NO_HOOKS),       INERT("debug", TYPE_BOOLEAN, NO_HOOKS),
    INERT("fail_action", TYPE_LIST, NO_HOOKS),
};

const struct attribute_table definition_attributes = {"resource", definition_rows,
                                                      G_N_ELEMENTS(definition_rows)};
const struct attribute_table scheduler_attributes = {"sched", scheduler_rows,
                                                     G_N_ELEMENTS(scheduler_rows)};
const struct attribute_table hook_attributes = {"hook", hook_rows, G_N_ELEMENTS(hook_rows)};
