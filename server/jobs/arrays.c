#include "server/jobs/arrays.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/output_path.h"
#include "lib/model/pe.h"
#include "server/jobs/depends.h"
#include "server/jobs/entry.h"
#include "server/jobs/notices.h"
#include "server/jobs/states.h"

/* The lower of two limits, where 0 is none. */
static int64_t lower_limit(int64_t a, int64_t b)
{
    return a && b ? MIN(a, b) : a ?: b;
}

static bool limit_is_allowed(const struct config *config, int64_t limit, GError **error)
{
    int64_t most = config_number(config, "max_slot_limit", 0);

    if (!most || limit <= most)
        return true;
    refuse(error, PBSE_BAD_ARRAY_REQ, "The server's max_slot_limit is %" PRId64, most);
    return elaborate(error, " MSG=slot limit of %" PRId64 " is too large", limit);
}

GArray *array_parse_request(const struct config *config, const char *request, GError **error)
{
    int64_t most = lower_limit(config_number(config, "max_job_array_size", 0),
                               config_number(config, "max_array_size", 0));
    g_autofree char *fault = NULL;
    int64_t limit;
    g_autofree char *range = indices_split_request(request, &limit, &fault);
    g_autoptr(GArray) indices = range ? indices_parse(range, &fault) : NULL;

    if (!indices) {
        refuse(error, PBSE_BAD_ARRAY_REQ, "In the array's indices, %s", fault);
        return NULL;
    }
    if (most && indices_count(indices) > most) {
        refuse(error, PBSE_BAD_ARRAY_REQ,
               "The server's max_job_array_size or max_array_size is %" PRId64, most);
        elaborate(error, " MSG=array of %" PRId64 " tasks is too large", indices_count(indices));
        return NULL;
    }
    return limit_is_allowed(config, limit, error) ? g_steal_pointer(&indices) : NULL;
}

static void expand_index(struct attrs *attributes, const char *name, const char *index)
{
    static const char *const spellings[] = {"${PBS_ARRAYID}", "${PBS_ARRAY_INDEX}", "$PBS_ARRAYID",
                                            "$PBS_ARRAY_INDEX", "^array_index^"};
    GString *value = g_string_new(attrs_get(attributes, name));

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(value, spellings[i], index, 0);
    attrs_take(attributes, name, g_string_free(value, !value->len));
}

/* No two tasks may write one file, so one whose name would not differ gets the index after it. */
static void specialise_path(struct attrs *attributes, const char *name, const char *index,
                            char joiner)
{
    g_autofree char *before = g_strdup(attrs_get(attributes, name) ?: "");

    expand_index(attributes, name, index);
    if (text_equal(before, attrs_get(attributes, name)) && !strstr(before, "$PBS_JOBID")
        && !strstr(before, "${PBS_JOBID}") && !text_equal(output_path_file(before), "/dev/null"))
        attrs_setf(attributes, name, "%s%c%s", before, joiner, index);
}

void task_specialise(struct attrs *attributes, int64_t index, const struct attrs *only)
{
    static const char *const paths[] = {"Output_Path", "Error_Path"};
    g_autofree char *text = g_strdup_printf("%" PRId64, index);
    bool is_pro = attrs_get(attributes, "array_indices_submitted");
    /* Grid Engine's tasks share their name, and append to any file that they share. */
    bool is_sge = job_is_sge(attributes);

    if (!is_pro && !is_sge && (!only || attrs_get(only, "Job_Name")))
        attrs_setf(attributes, "Job_Name", "%s-%s",
                   attribute_value(&job_attributes, attributes, "Job_Name"), text);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (!is_sge && (!only || attrs_get(only, paths[i])))
            specialise_path(attributes, paths[i], text, is_pro ? '.' : '-');
    expand_index(attributes, "stagein", text);
    expand_index(attributes, "stageout", text);
    attrs_set(attributes, "job_array_id", text);
}

static int64_t add_to_note(struct job *array, const char *name, int64_t count)
{
    int64_t sum = attrs_get_number(&array->notes, name, 0) + count;

    attrs_set_number(&array->notes, name, sum);
    return sum;
}

/* A member has all of the array's attributes but its indices, which may be long. */
static struct job *add_member(struct jobs *jobs, const struct job *model, const GArray *indices,
                              bool as_task)
{
    struct job *array = job_array(jobs, model);
    int64_t index = indices_next(indices, NO_INDEX);
    struct job_key key = task_key(model->key.number, index);
    g_auto(Attrs) attributes = attrs_copy(&model->attributes);
    g_auto(Attrs) notes = attrs_copy(&model->notes);

    attrs_set(&notes, NOTE_TASKS, NULL);
    attrs_take(&notes, NOTE_INDICES, as_task ? NULL : indices_format(indices));
    attrs_set(&attributes, "job_array_request", NULL);
    if (as_task) {
        task_specialise(&attributes, index, NULL);
    } else {
        key.part = FIRST_BUNDLE + (uint64_t)add_to_note(array, NOTE_BUNDLES, 1);
        job_store(jobs, array);
    }

    struct job *member = jobs_add_copy(jobs, key, &attributes, &notes);

    job_transition(jobs, member, EVENT_SPLIT_OFF);
    return member;
}

/* What it waits for is its members' affair. */
void array_populate(struct jobs *jobs, struct job *array, GArray *indices)
{
    g_autoptr(Depend) nothing = depend_new();

    add_member(jobs, array, indices, false);
    depends_write(&array->attributes, &array->notes, nothing);
    job_transition(jobs, array, EVENT_CHANGE);
}

void array_follow(struct jobs *jobs, const struct job *member)
{
    struct job *array = job_array(jobs, member);
    const struct queue *queue = job_queue(jobs, array);

    if (!job_is_bundle(member) && queue && !queue_is_routing(queue))
        return;

    g_auto(Attrs) before = attrs_copy(&array->attributes);

    ATTRS_FOREACH (each, &before)
        if (attrs_member_of(each.name, "Resource_List"))
            attrs_set(&array->attributes, each.name, NULL);
    ATTRS_FOREACH (each, &member->attributes)
        if (attrs_member_of(each.name, "Resource_List") || list_contains("queue,qtime", each.name))
            attrs_set(&array->attributes, each.name, each.value);
    attrs_set(&array->notes, NOTE_DEFAULTED, attrs_get(&member->notes, NOTE_DEFAULTED));
    job_transition(jobs, array, EVENT_MOVE);
}

void array_restore(struct jobs *jobs, struct job *array, struct attrs *attributes)
{
    attrs_move(&array->attributes, attributes);
    job_transition(jobs, array, EVENT_MOVE);
}

/* `rest` is what the bundle has besides `indices`. */
static struct job *split(struct jobs *jobs, struct job *bundle, const GArray *indices, GArray *rest)
{
    bool as_task = indices_count(indices) == 1;

    if (!rest->len && !as_task)
        return bundle;

    struct job *member = add_member(jobs, bundle, indices, as_task);

    g_array_unref(bundle->indices);
    bundle->indices = g_array_ref(rest);
    attrs_take(&bundle->notes, NOTE_INDICES, indices_format(rest));
    job_transition(jobs, bundle, rest->len ? EVENT_CHANGE : EVENT_DISSOLVE);
    return member;
}

struct job *array_single_out(struct jobs *jobs, struct job *job, struct job_key key)
{
    if (!job_is_bundle(job) || job->state == JOB_COMPLETE)
        return job;

    g_autoptr(GArray) one = indices_of_one(job_key_index(key));
    g_autoptr(GArray) rest = indices_without(job->indices, one);

    if (rest)
        return split(jobs, job, one, rest);

    g_autoptr(GArray) stride = indices_around(job->indices, job_key_index(key));
    g_autoptr(GArray) others = indices_without(job->indices, stride);

    return array_single_out(jobs, split(jobs, job, stride, others), key);
}

static bool add_selected(struct jobs *jobs, GPtrArray *members, struct job *bundle,
                         const GArray *indices, GError **error)
{
    g_autoptr(GArray) common = indices_common(bundle->indices, indices);
    g_autoptr(GArray) rest = common ? indices_without(bundle->indices, common) : NULL;

    if (rest && common->len)
        g_ptr_array_add(members, split(jobs, bundle, common, rest));
    return rest
        || refuse(error, PBSE_BAD_ARRAY_REQ,
                  "That range cuts the array into too many pieces. Give it in parts");
}

GPtrArray *array_members(struct jobs *jobs, const struct job *array, const GArray *indices,
                         GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GPtrArray) bundles = g_ptr_array_new();

    EACH_PART (member, jobs, array->key.number, 1) {
        if (member->state == JOB_COMPLETE)
            continue;
        if (indices && job_is_bundle(member))
            g_ptr_array_add(bundles, member);
        else if (!indices || indices_have(indices, job_key_index(member->key)))
            g_ptr_array_add(members, member);
    }
    for (guint i = 0; i < bundles->len; i++)
        if (!add_selected(jobs, members, bundles->pdata[i], indices, error))
            return NULL;
    return g_steal_pointer(&members);
}

int64_t array_tasks_like(const struct jobs *jobs, const struct job *bundle)
{
    int64_t count = job_array(jobs, bundle)->tasks->jobs[bundle->state];

    EACH_PART (each, jobs, bundle->key.number, FIRST_BUNDLE)
        if (each->state == bundle->state)
            count -= each->weight;
    return count;
}

void array_note_start(struct jobs *jobs, const struct job *task)
{
    struct job *array = job_array(jobs, task);

    if (add_to_note(array, NOTE_TASKS_STARTED, 1) == 1) {
        attrs_set_number(&array->attributes, "start_time", world_seconds(jobs->world));
        notice_start(jobs, array);
    }
    job_transition(jobs, array, EVENT_CHANGE);
}

/* One that never began has no exit status, like any job, and says what its last tasks say. */
static void sum_up(struct job *array, const char *last_comment)
{
    struct outcome_count count = job_outcomes(&array->notes);

    if (!count.started) {
        attrs_set(&array->attributes, "comment", last_comment);
        return;
    }
    attrs_set_number(&array->attributes, "exit_status", count.succeeded < count.all);
    attrs_setf(&array->attributes, "comment",
               "Of its %" PRId64 " task%s, %" PRId64 " succeeded, %" PRId64 " failed and %" PRId64
               " never ran",
               count.all, plural(count.all), count.succeeded, count.started - count.succeeded,
               count.all - count.started);
}

void array_note_end(struct jobs *jobs, const struct job *member, const char *comment)
{
    struct job *array = job_array(jobs, member);

    add_to_note(array, NOTE_TASKS_SUCCEEDED, job_outcomes(&member->notes).succeeded);
    if (add_to_note(array, NOTE_TASKS_ENDED, member->weight) < job_outcomes(&array->notes).all) {
        job_transition(jobs, array, EVENT_CHANGE);
        return;
    }
    sum_up(array, comment);
    job_transition(jobs, array, EVENT_CLOSE_ARRAY);
}

void array_forget_members(struct jobs *jobs, const struct job *array)
{
    for (struct job *member; (member = jobs_next_of(jobs, (struct job_key){array->key.number, 1}));)
        job_transition(jobs, member, EVENT_FORGET);
}

bool array_may_have_limit(const struct jobs *jobs, const struct job *array, int64_t limit,
                          GError **error)
{
    return job_allows(array, EVENT_CHANGE, "changed", error)
        && limit_is_allowed(jobs->config, limit, error);
}

void array_set_limit(struct jobs *jobs, struct job *array, int64_t limit)
{
    const char *request = attrs_get(&array->attributes, "job_array_request");

    attrs_setf(&array->attributes, "job_array_request", "%.*s%%%" PRId64,
               (int)strcspn(request, "%"), request, limit);
    job_transition(jobs, array, EVENT_CHANGE);
    waitlist_unblock(jobs->waitlist);
}

int64_t array_limit(const struct jobs *jobs, const struct job *array)
{
    const char *own = strchr(attrs_get(&array->attributes, "job_array_request") ?: "", '%');

    return lower_limit(own ? g_ascii_strtoll(own + 1, NULL, 10) : 0,
                       config_number(jobs->config, "max_slot_limit", 0));
}

int64_t array_limit_reached(const struct jobs *jobs, const struct job *member)
{
    const struct job *array = job_array(jobs, member);
    int64_t limit = array_limit(jobs, array);

    return tally_running(array->tasks) >= limit ? limit : 0;
}

const char *array_state(const struct job *array)
{
    const int64_t *count = array->tasks->jobs;

    return tally_running(array->tasks) ? "R"
         : count[JOB_QUEUED]           ? "Q"
         : count[JOB_WAITING]          ? "W"
                                       : "H";
}

const struct job *array_spokesman(const struct jobs *jobs, const struct job *array)
{
    EACH_PART (bundle, jobs, array->key.number, FIRST_BUNDLE)
        if (job_is_pending(bundle))
            return bundle;
    return NULL;
}

char *array_state_count(const struct tally *tasks, const struct attrs *notes)
{
    const int64_t *count = tasks->jobs;

    return g_strdup_printf("Queued:%" PRId64 " Held:%" PRId64 " Waiting:%" PRId64
                           " Running:%" PRId64 " Exiting:%" PRId64 " Complete:%" PRId64,
                           count[JOB_QUEUED], count[JOB_HELD], count[JOB_WAITING],
                           tally_running(tasks) - count[JOB_EXITING], count[JOB_EXITING],
                           job_outcomes(notes).ended);
}
