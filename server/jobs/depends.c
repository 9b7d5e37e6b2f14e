#include "server/jobs/depends.h"

#include <string.h>

#include "server/jobs/runs.h"
#include "server/jobs/states.h"

/* So that a listing's size is bounded. */
#define MOST_DEPENDENTS_SHOWN 1000
#define MOST_BUNDLES_READ 1000

struct depend *depend_of(const struct job *job)
{
    return depend_parse(attrs_get(&job->attributes, "depend") ?: "", NULL) ?: depend_new();
}

struct job_key dependency_key(const struct jobs *jobs, const struct dependency *term)
{
    struct job_key key;

    job_id_parse(term->job_id, jobs->config->server_name, &key);
    return key;
}

void depends_watch(struct jobs *jobs, struct job *job)
{
    if (!job_is_pending(job) || !attrs_get(&job->attributes, "depend"))
        return;

    g_autoptr(Depend) depend = depend_of(job);

    job->parents = g_array_new(FALSE, FALSE, sizeof(struct job_key));
    for (guint i = 0; i < depend->terms->len; i++) {
        struct job_key key = dependency_key(jobs, depend_term(depend, i));
        GHashTable *dependents = g_hash_table_lookup(jobs->dependents, &key);

        if (!dependents)
            g_hash_table_insert(jobs->dependents, g_memdup2(&key, sizeof key),
                                dependents = job_set_new());
        if (g_hash_table_add(dependents, job))
            g_array_append_val(job->parents, key);
    }
    g_hash_table_add(jobs->to_reconsider, job);
}

void depends_unwatch(struct jobs *jobs, struct job *job)
{
    if (!job->parents)
        return;
    for (guint i = 0; i < job->parents->len; i++) {
        const struct job_key *key = &g_array_index(job->parents, struct job_key, i);
        GHashTable *dependents = g_hash_table_lookup(jobs->dependents, key);

        g_hash_table_remove(dependents, job);
        if (!g_hash_table_size(dependents))
            g_hash_table_remove(jobs->dependents, key);
    }
    g_clear_pointer(&job->parents, g_array_unref);
    g_hash_table_remove(jobs->to_reconsider, job);
}

void depends_note_news(struct jobs *jobs, const struct job *job)
{
    GHashTable *dependents = g_hash_table_lookup(jobs->dependents, &job->key);

    if (dependents)
        SET_FOREACH (struct job, dependent, dependents)
            g_hash_table_add(jobs->to_reconsider, dependent);
}

/* A system hold that a manager has set outlasts the dependencies. */
void depends_write(struct attrs *attributes, struct attrs *notes, const struct depend *depend)
{
    const char *holds = attribute_value(&job_attributes, attributes, "Hold_Types");
    char *text = depend_format(depend);

    if (text && *holds != 's') {
        attrs_setf(attributes, "Hold_Types", "s%s", *holds == 'n' ? "" : holds);
        attrs_set(notes, NOTE_HELD_TO_DEPEND, "True");
    } else if (!text && attrs_is_true(notes, NOTE_HELD_TO_DEPEND)) {
        if (*holds == 's')
            attrs_set(attributes, "Hold_Types", holds[1] ? holds + 1 : NULL);
        attrs_set(notes, NOTE_HELD_TO_DEPEND, NULL);
    }
    attrs_take(attributes, "depend", text);
}

/* Of a whole array, a plain `after` wants one task to start, and `afternotok` one to fail. */
static int64_t tasks_wanted(const struct dependency *term, struct outcome_count count)
{
    bool one_will_do = !term->by_tasks
                    && (term->milestone == MILESTONE_START || term->milestone == MILESTONE_NOT_OK);

    return term->task_count ?: one_will_do ? 1 : count.all;
}

static int64_t tasks_reached(enum milestone milestone, struct outcome_count count)
{
    const int64_t reached[] = {
        [MILESTONE_START] = count.started,
        [MILESTONE_OK] = count.succeeded,
        [MILESTONE_NOT_OK] = count.ended - count.succeeded,
        [MILESTONE_END] = count.ended,
    };

    return reached[milestone];
}

static bool is_met(const struct dependency *term, struct outcome_count count)
{
    bool awaits_all = term->milestone == MILESTONE_NOT_OK && !term->by_tasks && !term->task_count;

    return tasks_reached(term->milestone, count) >= tasks_wanted(term, count)
        && (!awaits_all || count.ended == count.all);
}

const char *dependency_defeat(const struct dependency *term, struct outcome_count count)
{
    int64_t wanted = tasks_wanted(term, count);

    if (wanted > count.all)
        return "it has not so many tasks";
    if (tasks_reached(term->milestone, count) + count.all - count.ended >= wanted)
        return NULL;
    if (count.all > 1)
        return term->milestone == MILESTONE_NOT_OK
                 ? "too many of its tasks have succeeded"
                 : "too many of its tasks have failed or been deleted";
    return count.succeeded ? "that job has succeeded"
         : count.started   ? "that job has failed"
                           : "that job has ended without running";
}

/* What the history says of one job. */
struct finding {
    struct jobs *jobs;
    struct job_key key;
    const struct read *read;
    const struct read *bundles; /* that a task may be in */
    struct outcome_count count;
    bool has_record;
};

static void look_up(struct jobs *jobs, struct job_key key);

static void abort_for(struct jobs *jobs, struct job *job, const struct dependency *term,
                      const char *defeat)
{
    g_autofree char *text = dependency_format(term);
    g_autofree char *reason =
        g_strdup_printf("deleted because its dependency %s can never be met: %s", text, defeat);

    job_abort(jobs, job, reason);
}

/* It may end the job. `finding` may be NULL. */
static void reconsider(struct jobs *jobs, struct job *job, const struct finding *finding)
{
    g_autoptr(Depend) depend = depend_of(job);
    guint before = depend->terms->len;

    for (guint i = before; i-- > 0;) {
        const struct dependency *term = depend_term(depend, i);
        struct job_key key = dependency_key(jobs, term);
        const struct job *parent = jobs_holding(jobs, key);

        if (!parent && !(finding && job_key_equal(&finding->key, &key))) {
            look_up(jobs, key);
            continue;
        }

        struct outcome_count count = parent ? job_outcomes(&parent->notes) : finding->count;
        const char *defeat = parent || finding->has_record || term->milestone == MILESTONE_END
                               ? dependency_defeat(term, count)
                               : "there is no record of that job's having run";

        if (defeat) {
            abort_for(jobs, job, term, defeat);
            return;
        }
        if (is_met(term, count))
            g_array_remove_index(depend->terms, i);
    }
    if (depend->terms->len == before)
        return;
    depends_write(&job->attributes, &job->notes, depend);
    job_transition(jobs, job, EVENT_CHANGE);
}

static bool was_deleted_in_bundle(const struct finding *finding)
{
    for (guint i = 0; finding->bundles && i < finding->bundles->values->len; i++) {
        g_auto(record) stored = {0};
        g_autoptr(GArray) indices =
            codec_decode(finding->bundles->values->pdata[i], CODEC(record), &stored)
                ? indices_parse(attrs_get(&stored.notes, NOTE_INDICES) ?: "", NULL)
                : NULL;

        if (indices && indices_have(indices, job_key_index(finding->key)))
            return true;
    }
    return false;
}

static void on_found(void *data)
{
    struct finding *finding = data;
    struct jobs *jobs = finding->jobs;
    GHashTable *dependents = g_hash_table_lookup(jobs->dependents, &finding->key);
    g_autoptr(GList) waiting = dependents ? g_hash_table_get_keys(dependents) : NULL;
    g_auto(record) stored = {0};

    g_hash_table_remove(jobs->being_looked_up, &finding->key);
    finding->has_record = codec_decode(finding->read->value, CODEC(record), &stored)
                       || was_deleted_in_bundle(finding);
    finding->count = job_outcomes(&stored.notes);
    finding->count.ended = finding->count.all;
    for (const GList *each = waiting; each; each = each->next)
        reconsider(jobs, each->data, finding);
}

static void look_up(struct jobs *jobs, struct job_key key)
{
    struct batch *batch = jobs->world->batch;

    if (g_hash_table_contains(jobs->being_looked_up, &key))
        return;
    g_hash_table_add(jobs->being_looked_up, g_memdup2(&key, sizeof key));

    struct finding finding = {jobs, key, batch_read(batch, TABLE_JOBS, key_from_job(key))};

    if (key.part)
        finding.bundles = batch_scan(batch, TABLE_HISTORY,
                                     key_from_job((struct job_key){key.number, FIRST_BUNDLE}),
                                     sizeof key.number, MOST_BUNDLES_READ);
    batch_then(batch, on_found, g_memdup2(&finding, sizeof finding));
}

void depends_settle(struct jobs *jobs)
{
    while (g_hash_table_size(jobs->to_reconsider)) {
        g_autoptr(GList) round = g_hash_table_get_keys(jobs->to_reconsider);

        g_hash_table_remove_all(jobs->to_reconsider);
        for (const GList *each = round; each; each = each->next)
            reconsider(jobs, each->data, NULL);
    }
}

static int compare_terms(const void *a, const void *b)
{
    const struct dependency *x = a;
    const struct dependency *y = b;

    return (int)x->milestone - (int)y->milestone ?: strverscmp(x->job_id, y->job_id);
}

static void add_dependent(const struct jobs *jobs, struct depend *shown, const struct job *parent,
                          const struct job *dependent)
{
    g_autoptr(Depend) depend = depend_of(dependent);
    g_autofree char *id = job_id(jobs, dependent);

    for (guint i = 0; i < depend->terms->len; i++)
        if (job_key_compare(dependency_key(jobs, depend_term(depend, i)), parent->key) == 0)
            depend_add(shown, (struct dependency){depend_term(depend, i)->milestone, true,
                                                  depend_term(depend, i)->by_tasks, id});
}

void depends_describe(const struct jobs *jobs, const struct job *job, struct attrs *derived)
{
    GHashTable *dependents = g_hash_table_lookup(jobs->dependents, &job->key);

    if (!dependents)
        return;

    g_autoptr(Depend) shown = depend_new();
    const char *own = attrs_get(derived, "depend") ?: attrs_get(&job->attributes, "depend");

    SET_FOREACH (struct job, dependent, dependents)
        if (shown->terms->len < MOST_DEPENDENTS_SHOWN)
            add_dependent(jobs, shown, job, dependent);
    g_array_sort(shown->terms, compare_terms);

    g_autofree char *text = depend_format(shown);

    attrs_setf(derived, "depend", "%s%s%s", own ?: "", own ? "," : "", text);
}
