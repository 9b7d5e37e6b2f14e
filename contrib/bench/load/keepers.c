#include "contrib/bench/load/keepers.h"

#include <string.h>

#include "lib/base/units.h"
#include "lib/model/layout.h"
#include "lib/model/usage.h"
#include "lib/wire/details.h"
#include "mom/protocol/verdict.h"

enum phase {
    AWAITING_START,
    RUNNING,
    AWAITING_SISTERS,
    ENDED
};

struct keeper {
    struct node_run *run;
    struct scripts *scripts;
    enum phase phase;
    bool is_first;
    bool has_sisters;
    bool concluded;
    int64_t length_s;
    int64_t end_s;
    GSequenceIter *place; /* among the scripts that are running */
    struct attrs result;
};

static void describe(const struct keeper *keeper, struct attrs *details)
{
    int64_t wall_ms = keeper->phase == RUNNING ? 0 : keeper->length_s * 1000;

    attrs_append(details, DETAIL_PROLOGUE_PASSED, "True");
    if (keeper->is_first)
        attrs_append(details, DETAIL_SESSION, "41234");
    attrs_append(details, DETAIL_READY, "True");
    usage_write(&(struct usage){wall_ms, wall_ms, 200 << 20, 300 << 20, 100 << 20}, details);
}

static void enter(struct keeper *keeper, enum phase phase)
{
    g_auto(Attrs) details = phase == ENDED ? attrs_copy(&keeper->result) : (struct attrs){0};

    keeper->phase = phase;
    describe(keeper, &details);
    if (phase == AWAITING_SISTERS)
        attrs_append(&details, DETAIL_EXITING, "True");
    run_hear_keeper(keeper->run, phase == ENDED ? MSG_RUN_END : MSG_RUN_PROGRESS, &details);
}

static int compare_ends(const void *a, const void *b, void *unused)
{
    int64_t difference = ((const struct keeper *)a)->end_s - ((const struct keeper *)b)->end_s;

    return (difference > 0) - (difference < 0);
}

static void launch(struct keeper *keeper)
{
    struct scripts *scripts = keeper->scripts;

    if (keeper->is_first) {
        keeper->end_s = scripts->now_s + keeper->length_s;
        keeper->place = g_sequence_insert_sorted(scripts->running, keeper, compare_ends, NULL);
        scripts->started++;
    }
    enter(keeper, RUNNING);
}

static void wind_down(struct keeper *keeper)
{
    g_clear_pointer(&keeper->place, g_sequence_remove);
    keeper->scripts->ending += keeper->is_first;
    enter(keeper, keeper->has_sisters && !keeper->concluded ? AWAITING_SISTERS : ENDED);
}

bool scripts_end_next(struct scripts *scripts)
{
    if (g_sequence_is_empty(scripts->running))
        return false;

    struct keeper *keeper = g_sequence_get(g_sequence_get_begin_iter(scripts->running));

    scripts->now_s = keeper->end_s;
    verdict_set(&keeper->result, 0, false, NULL);
    wind_down(keeper);
    return true;
}

static bool spool(struct keeping *keeping, const struct node_run *run,
                  const struct start_order *order, GError **error)
{
    ((struct keepers *)keeping)->order = order;
    return true;
}

static bool spans_nodes(const struct attrs *job)
{
    const char *hosts = attrs_get(job, "exec_host") ?: "";
    g_autoptr(Layout) layout = strchr(hosts, '+') ? layout_parse(hosts, NULL) : NULL;

    return layout && layout->node_count > 1;
}

/* A played keeper never fails, so only a new run is asked about. */
static bool has_started(struct keeping *keeping, const struct node_run *run)
{
    return false;
}

static bool start_keeper(struct keeping *keeping, struct node_run *run, GError **error)
{
    struct keepers *keepers = (struct keepers *)keeping;
    const struct attrs *job = &keepers->order->job;
    struct keeper *keeper = run->keeper = g_new(struct keeper, 1);
    bool is_first = !attrs_get_number(job, DETAIL_SHARE_INDEX, 0);
    int64_t walltime_s = 3600;

    parse_duration(attrs_get(job, "Resource_List.walltime") ?: "", &walltime_s);
    *keeper = (struct keeper){run,
                              keepers->scripts,
                              AWAITING_START,
                              is_first,
                              .has_sisters = is_first && spans_nodes(job),
                              .length_s = 1 + (int64_t)(g_random_double() * (double)walltime_s)};
    if (!keeper->has_sisters)
        launch(keeper);
    return true;
}

static void tell(struct keeping *keeping, const struct node_run *run, enum message_type type,
                 const struct run_note *order)
{
    struct keeper *keeper = run->keeper;

    keeper->concluded |= type == MSG_ORDER_CONCLUDE;
    if (type == MSG_ORDER_PROCEED && keeper->phase == AWAITING_START) {
        launch(keeper);
    } else if (type == MSG_ORDER_STOP && keeper->phase <= RUNNING) {
        verdict_take_stop(&keeper->result, &order->details, keeper->is_first);
        wind_down(keeper);
    } else if (type == MSG_ORDER_CONCLUDE && keeper->phase == AWAITING_SISTERS) {
        verdict_take_conclusion(&keeper->result, &order->details);
        enter(keeper, ENDED);
    }
}

static void free_keeper(void *name, void *run, void *unused)
{
    g_autofree struct keeper *keeper = g_steal_pointer(&((struct node_run *)run)->keeper);

    g_clear_pointer(&keeper->place, g_sequence_remove);
    attrs_clear(&keeper->result);
}

static void remove_run(struct keeping *keeping, struct node_run *run)
{
    const struct keeper *keeper = run->keeper;

    keeper->scripts->ending -= keeper->is_first;
    keeper->scripts->finished += keeper->is_first;
    free_keeper(NULL, run, NULL);
}

void keepers_dismiss(struct runs *runs)
{
    g_hash_table_foreach(runs->by_name, free_keeper, NULL);
}

/* No keeper is ever lost or fails to start, so none is looked for. */
struct keepers keepers_for(struct scripts *scripts)
{
    return (struct keepers){{.spool = spool,
                             .start_keeper = start_keeper,
                             .has_started = has_started,
                             .tell = tell,
                             .remove = remove_run},
                            scripts};
}
