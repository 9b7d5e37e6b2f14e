#include "mom/protocol/runs.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/log.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"

#define MOST_KEEPERS 4

static void free_run(void *data)
{
    struct node_run *run = data;

    run_note_clear(&run->note);
    g_free(run->name);
    g_free(run);
}

void runs_init(struct runs *runs, struct keeping *keeping, const char *node, const char *boot_id)
{
    *runs = (struct runs){keeping, node, boot_id,
                          g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_run)};
}

void runs_clear(struct runs *runs)
{
    g_clear_pointer(&runs->by_name, g_hash_table_unref);
}

static struct node_run *add_run(struct runs *runs, const struct start_order *order)
{
    const struct run_id *id = &order->run;
    struct node_run run = {runs,
                           run_id_format(id),
                           {{id->incarnation, g_strdup(id->job_id), id->number}},
                           .time_shared = attrs_get(&order->job, DETAIL_TURNS) != NULL,
                           .lease_ms = attrs_get_number(&order->job, DETAIL_LEASE, 0),
                           .predates_boot = !text_equal(order->boot_id, runs->boot_id)};
    struct node_run *added = g_memdup2(&run, sizeof run);

    g_hash_table_insert(runs->by_name, added->name, added);
    return added;
}

void runs_add(struct runs *runs, const struct start_order *order)
{
    add_run(runs, order);
}

static void end_run(struct node_run *run, struct attrs *result)
{
    attrs_move(&run->note.details, result);
    run->ended = true;
    run->runs->on_news(run->runs->context, run);
}

/* The node cannot see the run through. If its script never started, it is safe to try again, but
 * the next mom must not find the order and launch it as well. */
static void give_up(struct node_run *run, bool started, const GError *cause)
{
    g_auto(Attrs) result = {0};

    log_failure(cause, "job %s", run->note.run.job_id);
    if (!started)
        run->runs->keeping->remove(run->runs->keeping, run);
    attrs_set_number(&result, DETAIL_EXIT_STATUS, started ? JOB_EXIT_LOST : JOB_EXIT_RETRY);
    attrs_set(&result, DETAIL_RERUN, started && !run->predates_boot ? NULL : "True");
    attrs_set(&result, DETAIL_FAULT, started ? NULL : FAULT_NODE);
    attrs_setf(&result, DETAIL_REASON, "on node %s: %s", run->runs->node, cause->message);
    end_run(run, &result);
}

void run_hear_keeper(struct node_run *run, enum message_type type, struct attrs *details)
{
    if (run->ended || (type != MSG_RUN_PROGRESS && type != MSG_RUN_END))
        return;
    if (type == MSG_RUN_END) {
        end_run(run, details);
        return;
    }

    bool urgent = run->time_shared || !attrs_is_true(&run->note.details, DETAIL_READY)
               || attrs_is_true(details, DETAIL_EXITING) || attrs_is_true(details, DETAIL_LIMITED);

    attrs_move(&run->note.details, details);
    if (urgent)
        run->runs->on_news(run->runs->context, run);
}

static void tell_number(const struct node_run *run, enum message_type type, const char *name,
                        int64_t number)
{
    g_auto(Attrs) details = {0};

    attrs_set_number(&details, name, number);
    if (run->keeper)
        run->runs->keeping->tell(run->runs->keeping, run, type,
                                 &(struct run_note){run->note.run, details});
}

static void tell_clock(const struct node_run *run)
{
    if (run->time_shared && server_clock_is_known(&run->runs->clock))
        tell_number(run, MSG_ORDER_CLOCK, DETAIL_CLOCK_OFFSET, run->runs->clock.offset_us);
}

static void renew_lease(const struct node_run *run)
{
    if (run->lease_ms && run->runs->heard_us)
        tell_number(run, MSG_ORDER_LEASE, DETAIL_LEASE_FROM, run->runs->heard_us);
}

bool runs_tell_clock(struct runs *runs)
{
    GHashTableIter each;
    struct node_run *run;
    bool any = false;

    g_hash_table_iter_init(&each, runs->by_name);
    while (g_hash_table_iter_next(&each, NULL, (void **)&run)) {
        tell_clock(run);
        any |= run->time_shared;
    }
    return any;
}

int64_t runs_renew_leases(struct runs *runs)
{
    GHashTableIter each;
    struct node_run *run;
    int64_t shortest_ms = 0;

    g_hash_table_iter_init(&each, runs->by_name);
    while (g_hash_table_iter_next(&each, NULL, (void **)&run)) {
        renew_lease(run);
        if (run->lease_ms)
            shortest_ms = MIN(shortest_ms ?: run->lease_ms, run->lease_ms);
    }
    return shortest_ms;
}

/* Orders die with the keeper that had them, so one that takes over may clean up, but not launch. */
static void start_keeper(struct node_run *run)
{
    struct keeping *keeping = run->runs->keeping;
    bool started = run->predates_boot || keeping->has_started(keeping, run);
    g_autoptr(GError) error = NULL;

    if (run->keepers_started++ == MOST_KEEPERS)
        fail(&error, PBSE_SYSTEM, "the job's keeper keeps failing; see the mom's log");
    else if (run->has_lost_keeper && !started)
        fail(&error, PBSE_SYSTEM, "the job's keeper has failed; see the mom's log");
    if (error || !keeping->start_keeper(keeping, run, &error))
        give_up(run, started, error);
}

static void attend(struct node_run *run)
{
    struct keeping *keeping = run->runs->keeping;
    g_auto(Attrs) result = {0};
    g_autoptr(GError) error = NULL;
    enum finding finding = keeping->look(keeping, run, &result, &error);
    bool is_news = finding == CANNOT_LOOK && !run->out_of_reach;

    run->out_of_reach = finding == CANNOT_LOOK;
    if (finding == FOUND_END)
        end_run(run, &result);
    else if (finding == FOUND_DEBRIS)
        give_up(run, true, error);
    else if (finding == FOUND_NOTHING)
        start_keeper(run);
    if (is_news) {
        log_failure(error, "job %s is out of reach for now", run->note.run.job_id);
        run->runs->on_news(run->runs->context, run);
    }
    tell_clock(run);
    renew_lease(run);
}

void run_lose_keeper(struct node_run *run)
{
    run->has_lost_keeper = true;
    if (!run->ended)
        attend(run);
}

bool runs_adopt(struct runs *runs)
{
    GHashTableIter each;
    struct node_run *run;
    bool all = true;

    g_hash_table_iter_init(&each, runs->by_name);
    while (g_hash_table_iter_next(&each, NULL, (void **)&run)) {
        if (!run->keeper && !run->ended)
            attend(run);
        all &= !run->out_of_reach;
    }
    return all;
}

void runs_start(struct runs *runs, const struct start_order *order)
{
    g_autofree char *name = run_id_format(&order->run);
    g_autoptr(GError) error = NULL;

    if (g_hash_table_contains(runs->by_name, name))
        return;
    if (!job_id_is_valid(order->run.job_id) || strchr(name, '/')) {
        log_line("an order for '%s' is refused: that is not a job id", order->run.job_id);
        return;
    }

    struct node_run *run = add_run(runs, order);

    if (runs->keeping->spool(runs->keeping, run, order, &error))
        start_keeper(run);
    else /* It may be there already, with an order that could not be read. */
        give_up(run, runs->keeping->has_started(runs->keeping, run), error);
    tell_clock(run);
    renew_lease(run);
}

const struct node_run *runs_find_kept(const struct runs *runs, const struct run_id *id)
{
    g_autofree char *name = run_id_format(id);
    const struct node_run *run = g_hash_table_lookup(runs->by_name, name);

    return run && run->keeper ? run : NULL;
}

void runs_relay(struct runs *runs, enum message_type type, const struct run_note *order)
{
    const struct node_run *run = runs_find_kept(runs, &order->run);

    if (run)
        runs->keeping->tell(runs->keeping, run, type, order);
}

void runs_forget(struct runs *runs, const char *name)
{
    struct node_run *run = g_hash_table_lookup(runs->by_name, name);

    if (!run)
        return;
    runs->keeping->remove(runs->keeping, run);
    g_hash_table_remove(runs->by_name, name);
}
