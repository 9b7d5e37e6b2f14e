/* The promises. They are checked against what really happens on the nodes wherever that can be
 * done, and not against what the server believes. */
#include <inttypes.h>

#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/reports.h"
#include "tests/simulation/simulation.h"

/* An answer to the server's question about new turns counts for so long. */
#define CONSENT_MS 3000

static const char *id_of(const struct keeper *keeper)
{
    return keeper->folder->order.run.job_id;
}

static void check_no_job_is_lost(struct simulation *simulation)
{
    const GPtrArray *all = simulation->users->submissions;

    for (guint i = 0; i < all->len; i++) {
        struct submission *submission = all->pdata[i];

        if (submission->acknowledged && !submission->is_safe
            && !head_has_job(simulation->head, submission->number, &submission->is_safe))
            breach(simulation, "job %" PRIu64 " is lost", submission->number);
    }
}

static gboolean check_bookings(void *name, void *data, void *simulation)
{
    const struct node *node = data;
    int64_t alone = 0;

    for (guint i = 0; i < node->shares->len; i++) {
        const struct share *share = node->shares->pdata[i];

        alone += share->time_shared ? 0 : share->amounts.of[METRIC_CPUS];
    }
    if (alone > node->timetable.capacity.of[METRIC_CPUS])
        breach(simulation, "%s is overcommitted", node->name);
    return FALSE;
}

/* NULL if the server has given up the run, or this node's part of it. */
static const struct tenant *tenant_of(const struct simulation *simulation,
                                      const struct keeper *keeper)
{
    const struct job *job =
        jobs_find_run(&simulation->head->server->jobs, &keeper->folder->order.run);
    const struct share *share =
        job ? job_share(job,
                        (guint)attrs_get_number(&keeper->folder->order.job, DETAIL_SHARE_INDEX, 0))
            : NULL;

    return share && !share->ended ? job->run->tenant : NULL;
}

/* Whether it has had all that the server has said, and knows that server's clock. */
static bool is_informed(const struct simulation *simulation, const struct keeper *keeper)
{
    const struct machine *machine = keeper->machine;

    return keeper->is_time_shared && keeper->phase == RUNNING && keeper->run
        && head_is_quiet(simulation->head) && machine_is_in_touch(machine)
        && !keeper->inbox.frames.length && keeper->rota.knows_clock
        && (keeper->clock.measured_at_us - 2 * keeper->clock.error_us) / 1000
                   - machine->clock_offset_ms
               >= simulation->head->steady_since_ms;
}

/* 1 or 0 for whether the job has its turn; or -1 so near a switch that its clock cannot tell. */
static int turn_by_server(const struct simulation *simulation, const struct keeper *keeper,
                          const struct turns *turns)
{
    int64_t now_us = (true_ms(simulation) + simulation->head->steady_offset_ms) * 1000;
    int64_t earliest_us = now_us - keeper->clock.error_us;

    if (!turns->slots || earliest_us < turns->from_us
        || turns_next_switch_us(turns, earliest_us) <= now_us + keeper->clock.error_us)
        return -1;
    return turns_run_at(turns, now_us);
}

/* The tenant, if the keeper is known to be letting it run under turns that are not about to change.
 */
static const struct tenant *check_turn(struct simulation *simulation, struct keeper *keeper)
{
    const struct tenant *tenant =
        is_informed(simulation, keeper) ? tenant_of(simulation, keeper) : NULL;
    int turn = tenant ? turn_by_server(simulation, keeper, &tenant->turns) : -1;
    struct rota rota = keeper->rota;

    if (turn < 0)
        return NULL;
    simulation->happenings[GANG_CHECKS]++;
    if (rota_advance(&rota, machine_clock_us(keeper->machine)) == turn)
        breach(simulation, "the gang of %s is split: %s is out of step", id_of(keeper),
               keeper->machine->name);
    return turn && tenant->active && turns_equal(&tenant->turns, &tenant->planned)
                && !g_hash_table_size(simulation->head->server->nodes.matrix->unplanned)
             ? tenant
             : NULL;
}

/* What keeps a node that is out of touch in step. One with no rival left only gains turns. */
static void check_consent(struct simulation *simulation, struct keeper *keeper)
{
    const struct tenant *tenant = keeper->is_time_shared ? tenant_of(simulation, keeper) : NULL;
    int64_t now_ms = true_ms(simulation);

    if (!tenant || tenant->turns.from_us <= (now_ms + simulation->head->steady_offset_ms) * 1000
        || tenant->turns.from_us == keeper->checked_from_us
        || simulation->head->started_ms + CONSENT_MS > now_ms)
        return;
    keeper->checked_from_us = tenant->turns.from_us;
    simulation->happenings[GANG_CHANGES] += keeper->is_first;
    if (tenant->turns.period > 1 && keeper->phase == RUNNING
        && keeper->folder->answered_ms < now_ms - CONSENT_MS)
        breach(simulation, "the gang of %s is split: its turns change without %s", id_of(keeper),
               keeper->machine->name);
}

static void check_keepers(struct simulation *simulation)
{
    struct keeper **keepers = (struct keeper **)simulation->keepers->pdata;
    guint count = simulation->keepers->len;
    bool *has_turn = g_newa(bool, count + 1);

    for (guint i = 0; i < count; i++) {
        has_turn[i] = simulation->head->server && check_turn(simulation, keepers[i]);
        if (simulation->head->server)
            check_consent(simulation, keepers[i]);
        for (guint j = 0; j < i && keeper_is_at_work(keepers[i]); j++) {
            bool take_turns = keepers[i]->is_time_shared && keepers[j]->is_time_shared
                           && !(has_turn[i] && has_turn[j]);

            if (!take_turns && keeper_is_at_work(keepers[j])
                && keepers[i]->machine == keepers[j]->machine
                && ranges_overlap(keepers[i]->cpus, keepers[j]->cpus))
                breach(simulation, "%s is overcommitted: %s and %s have one CPU",
                       keepers[i]->machine->name, id_of(keepers[i]), id_of(keepers[j]));
        }
    }
}

void check_step(struct simulation *simulation)
{
    if (simulation->head->server) {
        check_no_job_is_lost(simulation);
        g_tree_foreach(simulation->head->server->nodes.by_name, check_bookings, simulation);
    }
    check_keepers(simulation);
}

static void check_parent(struct simulation *simulation, const struct keeper *keeper)
{
    const struct submission *submission = keeper->task->submission;
    const struct submission *parent = submission->parent;

    for (guint i = 0; parent && i < MAX(parent->task_count, 1); i++) {
        const struct task *task = &parent->tasks[i];

        if (submission->needs_success
                ? !task->has_finished || task->exit_status
                : !task->has_finished && !task->is_disturbed && !parent->deleted && !parent->parent)
            breach(simulation, "%s starts, although its dependency is not met", id_of(keeper));
    }
}

void check_launch(struct simulation *simulation, const struct keeper *keeper)
{
    struct task *task = keeper->task;
    guint run = keeper->folder->order.run.number;
    guint siblings = 0;

    if (task->launches && run <= task->last_run)
        breach(simulation, "run %u of %s starts twice", run, id_of(keeper));
    if (task->launches && !task->submission->rerunnable)
        breach(simulation, "%s starts twice, and is not rerunnable", id_of(keeper));
    if (task->launches && !task->is_disturbed)
        breach(simulation, "%s starts twice for no reason", id_of(keeper));
    for (guint i = 0; i < simulation->keepers->len; i++) {
        const struct keeper *other = simulation->keepers->pdata[i];

        if (other->task == task && other->folder->order.run.number != run && other->is_first
            && keeper_is_at_work(other))
            breach(simulation, "%s runs in two places", id_of(keeper));
        siblings += other->task->submission == task->submission && other->is_first
                 && keeper_is_at_work(other);
    }
    if (task->submission->slot_limit && siblings >= task->submission->slot_limit)
        breach(simulation, "%s starts past its array's limit", id_of(keeper));
    check_parent(simulation, keeper);
    simulation->happenings[task->launches++ ? RELAUNCHES : LAUNCHES]++;
    task->last_run = run;
}

static gboolean is_unfinished(void *place, void *job, void *found)
{
    return *(bool *)found = ((const struct job *)job)->state != JOB_COMPLETE;
}

bool check_is_over(struct simulation *simulation)
{
    bool is_busy = !head_is_quiet(simulation->head) || simulation->users->unanswered
                || ledger_is_behind(simulation->head->ledger);

    for (guint i = 0; i < simulation->machine_count; i++)
        is_busy |= g_hash_table_size(simulation->machines[i]->spool) > 0;
    if (!is_busy)
        g_tree_foreach(simulation->head->server->jobs.in_order, is_unfinished, &is_busy);
    return !is_busy;
}

/* How many lines of each type an id has, and the status in its last E line. */
struct entries {
    guint of['Z' + 1];
    int exit_status;
};

static struct entries entries_of(char **lines, const char *id)
{
    g_autofree char *field = g_strconcat(";", id, ";", NULL);
    struct entries entries = {0};

    for (char **line = lines; *line; line++) {
        const char *place = strstr(*line, field);
        const char *status = place ? strstr(place, "Exit_status=") : NULL;

        if (place && g_ascii_isupper(place[-1]))
            entries.of[(int)place[-1]]++;
        if (status && place[-1] == 'E')
            entries.exit_status = (int)g_ascii_strtoll(strchr(status, '=') + 1, NULL, 10);
    }
    return entries;
}

/* A job that never starts has no E line, as in TORQUE, but a D or an A: its own or its array's. */
static void check_task(struct simulation *simulation, const struct task *task, const char *id,
                       const struct entries *own, const struct entries *whole)
{
    bool is_cancelled = own->of['D'] || own->of['A'] || whole->of['D'] || whole->of['A'];

    if (own->of['E'] > 1 || (!own->of['E'] && !is_cancelled))
        breach(simulation, "%s has %u records of its end", id, own->of['E']);
    if (own->of['S'] != own->of['R'] + own->of['E'] || own->of['S'] < task->launches)
        breach(simulation, "%s has %u records of a start, for %u that ended and %u launches", id,
               own->of['S'], own->of['R'] + own->of['E'], task->launches);
    if (is_cancelled && !task->submission->deleted && !task->submission->parent)
        breach(simulation, "%s is deleted for no reason", id);
    if (!is_cancelled && !task->is_disturbed
        && (!task->has_finished || own->exit_status != task->exit_status))
        breach(simulation, "the result of %s is lost: it has the status %d", id, own->exit_status);
}

void check_accounts(struct simulation *simulation)
{
    g_auto(GStrv) lines = head_accounts(simulation->head);
    const GPtrArray *all = simulation->users->submissions;
    guint unclaimed = 0;

    for (char **line = lines; *line; line++) {
        note(simulation, "%s", *line);
        unclaimed += strstr(*line, ";Q;") != NULL;
    }
    for (guint i = 0; i < all->len; i++) {
        const struct submission *submission = all->pdata[i];
        g_autofree char *id = g_strdup_printf("%" PRIu64 "%s.head", submission->number,
                                              submission->task_count ? "[]" : "");
        struct entries whole = entries_of(lines, id);

        if (!submission->acknowledged)
            continue;
        unclaimed--;
        if (whole.of['Q'] != 1)
            breach(simulation, "%s has %u records of its submission", id, whole.of['Q']);
        if (!submission->task_count)
            check_task(simulation, submission->tasks, id, &whole, &whole);
        for (guint j = 0; j < submission->task_count; j++) {
            g_autofree char *own_id =
                g_strdup_printf("%" PRIu64 "[%u].head", submission->number, j);
            struct entries own = entries_of(lines, own_id);

            check_task(simulation, &submission->tasks[j], own_id, &own, &whole);
        }
    }
    if (unclaimed)
        breach(simulation, "there are records of more jobs than were submitted");
}
