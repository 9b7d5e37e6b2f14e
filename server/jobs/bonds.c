#include "server/jobs/bonds.h"

#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "server/jobs/arrays.h"
#include "server/jobs/states.h"

/* The server's limit on a value, so that the record stays within its own. */
#define LONGEST_DEPEND 131072

/* A job itself, or an array's members. */
static GPtrArray *waiting_records(const struct jobs *jobs, const struct job *job)
{
    GPtrArray *records = g_ptr_array_new();

    if (!job_is_array(job))
        g_ptr_array_add(records, (void *)job);
    else
        EACH_PART (member, jobs, job->key.number, 1)
            if (job_is_pending(member))
                g_ptr_array_add(records, member);
    return records;
}

/* Whether one key is the other, or its array. */
static bool overlaps(struct job_key a, struct job_key b)
{
    return a.number == b.number && (a.part == b.part || !a.part || !b.part);
}

static void add_parents(const struct jobs *jobs, struct job_key key, GArray *frontier)
{
    const struct job *job = jobs_holding(jobs, key);
    g_autoptr(GPtrArray) records = job ? waiting_records(jobs, job) : g_ptr_array_new();

    for (guint i = 0; i < records->len; i++) {
        const GArray *parents = ((const struct job *)records->pdata[i])->parents;

        if (parents)
            g_array_append_vals(frontier, parents->data, parents->len);
    }
}

/* Whether any of `frontier` is `goal`, or waits for it through any number of others. */
static bool waits_for(const struct jobs *jobs, GArray *frontier, struct job_key goal)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(job_key_hash, job_key_equal, g_free, NULL);

    for (guint i = 0; i < frontier->len; i++) {
        struct job_key key = g_array_index(frontier, struct job_key, i);

        if (overlaps(key, goal))
            return true;
        if (g_hash_table_add(seen, g_memdup2(&key, sizeof key)))
            add_parents(jobs, key, frontier);
    }
    return false;
}

/* A circle passes through the job, so it leads from one of its parents to it or to a job that is to
 * wait for it. A new job without before kinds can close none. */
static bool close_no_circle(const struct jobs *jobs, const struct job *job,
                            const struct depend *bonds, GError **error)
{
    g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(struct job_key));
    g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(struct job_key));

    for (guint i = 0; i < bonds->terms->len; i++) {
        struct job_key key = dependency_key(jobs, depend_term(bonds, i));

        g_array_append_val(depend_term(bonds, i)->before ? goals : parents, key);
        if (job && depend_term(bonds, i)->before && overlaps(key, job->key))
            g_array_append_val(parents, key);
        if (job && job_is_bundle(job) && jobs_holding(jobs, key) == job)
            g_array_append_val(goals, key);
    }
    if (job)
        g_array_append_val(goals, job->key);
    for (guint i = 0; i < goals->len; i++) {
        g_autoptr(GArray) frontier = g_array_copy(parents);
        struct job_key goal = g_array_index(goals, struct job_key, i);

        if (waits_for(jobs, frontier, goal))
            return refuse(error, PBSE_BADDEPEND,
                          "That would make a cycle: job %" G_GUINT64_FORMAT
                          " would have to wait for itself",
                          goal.number);
    }
    return true;
}

static bool may_wait(const struct jobs *jobs, const struct asker *asker, const struct job *other,
                     const char *id, GError **error)
{
    if (asker->role < ROLE_OPERATOR && !text_equal(other->party->user, asker->caller->user))
        return refuse(error, PBSE_PERM, "Job %s is another user's, and cannot be made to wait", id);

    g_autoptr(GPtrArray) records = waiting_records(jobs, other);
    const struct job *first = records->len ? records->pdata[0] : NULL;
    const char *text = first ? attrs_get(&first->attributes, "depend") : NULL;
    g_autoptr(Depend) depend = depend_parse(text ?: "", NULL);

    if (!first || !job_is_pending(first))
        return refuse(error, PBSE_BADDEPEND, "Job %s has started or ended, so it cannot wait", id);
    if (text && strlen(text) > LONGEST_DEPEND)
        return refuse(error, PBSE_BADDEPEND, "Job %s waits for too many jobs already", id);
    return (depend && depend->on)
        || refuse(error, PBSE_BADDEPEND,
                  "Job %s expects no more jobs before it. Submit it with -W depend=on:COUNT", id);
}

static bool can_be_met(const struct dependency *term, const struct job *parent, GError **error)
{
    const char *defeat = dependency_defeat(term, job_outcomes(&parent->notes));
    g_autofree char *text = defeat ? dependency_format(term) : NULL;

    return !defeat || refuse(error, PBSE_BADDEPEND, "%s can never be met: %s", text, defeat);
}

/* A job that is not in memory may be in the history, which is read later. */
static bool may_have_existed(const struct jobs *jobs, struct job_key key)
{
    const struct job *array = jobs_by_key(jobs, (struct job_key){key.number});

    if (!array)
        return key.number < jobs->config->next_job_number;

    const char *request = attrs_get(&array->attributes, "job_array_request");
    g_autofree char *range = request ? g_strndup(request, strcspn(request, "%")) : NULL;
    g_autoptr(GArray) indices = range ? indices_parse(range, NULL) : NULL;

    return key.part && job_is_array(array)
        && (!indices || indices_have(indices, job_key_index(key)));
}

static bool check_term(const struct jobs *jobs, const struct asker *asker, struct dependency *term,
                       GError **error)
{
    const char *server = jobs->config->server_name;
    const char *at = strchr(term->job_id, '@');
    g_autofree char *id = g_strndup(term->job_id, strcspn(term->job_id, "@"));
    struct job_key key;

    if (!job_id_parse(id, server, &key) || (at && !hostname_equal(server, at + 1)))
        return refuse(error, PBSE_BADDEPEND, "%s is not a job of this server, %s", term->job_id,
                      server);

    const struct job *other = jobs_find(jobs, id, NULL, NULL);

    if (!other && (term->before || !may_have_existed(jobs, key)))
        return refuse(error, PBSE_BADDEPEND, "There is no job %s", id);
    g_free(term->job_id);
    term->job_id = job_id_format(key, other ? job_is_array(other) : job_id_names_array(id), server);
    return !other
        || (term->before ? may_wait(jobs, asker, other, id, error)
                         : can_be_met(term, other, error));
}

static struct depend *bonds_without(const struct job *job, unsigned kinds, GError **error)
{
    if (!job) {
        refuse(error, PBSE_BADDEPEND,
               "In the dependencies, each kind needs a colon and a job's id");
        return NULL;
    }

    struct depend *rest = depend_of(job);

    depend_drop(rest, kinds);
    return rest;
}

struct depend *bonds_check(const struct jobs *jobs, const struct asker *asker,
                           const struct job *job, const char *text, GError **error)
{
    g_autofree char *fault = NULL;
    g_autoptr(Depend) bonds = depend_parse(text, &fault);

    if (!bonds) {
        refuse(error, PBSE_BADDEPEND, "In the dependencies, %s", fault);
        return NULL;
    }
    if (bonds->dropped)
        return bonds_without(job, bonds->dropped, error);
    for (guint i = 0; i < bonds->terms->len; i++)
        if (!check_term(jobs, asker, depend_term(bonds, i), error))
            return NULL;

    g_autofree char *in_full = depend_format(bonds);

    if (in_full && strlen(in_full) > LONGEST_DEPEND) {
        refuse(error, PBSE_BADDEPEND, "With their ids in full, they take more than %d bytes",
               LONGEST_DEPEND);
        return NULL;
    }
    return close_no_circle(jobs, job, bonds, error) ? g_steal_pointer(&bonds) : NULL;
}

void bonds_write(const struct depend *bonds, struct attrs *attributes, struct attrs *notes)
{
    g_autoptr(Depend) own = depend_new();

    own->on = bonds->on;
    for (guint i = 0; i < bonds->terms->len; i++)
        if (!depend_term(bonds, i)->before)
            depend_add(own, *depend_term(bonds, i));
    depends_write(attributes, notes, own);
}

static void make_wait(struct jobs *jobs, struct job *other, struct dependency term)
{
    g_autoptr(GPtrArray) records = waiting_records(jobs, other);

    for (guint i = 0; i < records->len; i++) {
        struct job *record = records->pdata[i];
        g_autoptr(Depend) depend = depend_of(record);

        depend->on -= depend->on > 0;
        depend_add(depend, term);
        depends_write(&record->attributes, &record->notes, depend);
        job_transition(jobs, record, EVENT_CHANGE);
    }
}

void bonds_tie(struct jobs *jobs, const struct job *job, const struct depend *bonds)
{
    g_autofree char *id = job_id(jobs, job);

    for (guint i = 0; i < bonds->terms->len; i++) {
        const struct dependency *term = depend_term(bonds, i);
        struct job_key key = dependency_key(jobs, term);
        struct job *other = jobs_holding(jobs, key);

        if (other)
            other = array_single_out(jobs, other, key);
        if (other && term->before)
            make_wait(jobs, other, (struct dependency){term->milestone, false, term->by_tasks, id});
    }
}
