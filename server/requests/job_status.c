/* Listings of jobs. What is in memory is copied when the request arrives; completed jobs and
 * environments are read from the store with the batch, and the page is put together afterwards. */
#include <inttypes.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/arrays.h"
#include "server/jobs/describe.h"
#include "server/jobs/external.h"
#include "server/jobs/pe_use.h"
#include "server/requests/history.h"

/* Those of qstat's tables. Of a waiting job, job_describe() has only the state to add to them. */
#define TABLE_ATTRIBUTES                                                                           \
    "job_state,Job_Name,Job_Owner,euser,queue,Resource_List,resources_used,session_id,exec_host"

struct entry {
    char *id;
    bool is_ready; /* it matches, and `stored` is what is shown of it */
    struct attrs stored;
    struct attrs derived;
    int64_t index; /* of the task of a bundle that it is for; or NO_INDEX */
    bool to_owner;
    const struct read *completed;
    const struct read *environment;
};

struct draft {
    struct query *query;
    unsigned aspects;
    GArray *entries;
    bool is_for_table;
    int considered;
    size_t bytes;
    int visits;
    uint64_t held_from;    /* the part from which queued tasks are shown as held; or 0 */
    struct attrs promised; /* see pe_promise_slots() */
    char *cursor;
};

static void clear_entry(void *data)
{
    struct entry *entry = data;

    attrs_clear(&entry->stored);
    attrs_clear(&entry->derived);
    g_free(entry->id);
}

static void free_draft(void *data)
{
    struct draft *draft = data;

    query_free(draft->query);
    g_array_unref(draft->entries);
    attrs_clear(&draft->promised);
    g_free(draft->cursor);
    g_free(draft);
}

static bool has_option(const struct call *call, const char *name)
{
    return attrs_is_true(&((const struct status_args *)call->arguments)->options, name);
}

/* Most of a long listing is such jobs, which need neither a copy nor the store. */
static void add_waiting_row(struct call *call, struct draft *draft, const struct job *job)
{
    char state[] = "job_state\0?";
    struct facts facts = {&job->attributes, &(struct attrs){state, sizeof state}};

    state[sizeof "job_state"] = *job_shown_state(&call->server->jobs, job);
    draft->bytes += job->attributes.size;
    if (!query_matches(draft->query, facts))
        return;

    struct entry entry = {job_id_format(job->key, false, call->server->config.server_name),
                          .is_ready = true, .stored = query_show(draft->query, facts, false)};

    g_array_append_val(draft->entries, entry);
}

static void add_entry(struct call *call, struct draft *draft, const struct job *job,
                      struct job_key key)
{
    draft->considered++;
    if (draft->is_for_table && job_is_pending(job) && !job->key.part) {
        add_waiting_row(call, draft, job);
        return;
    }

    struct batch *batch = call->server->world.batch;
    struct entry entry = {
        .id = job_listed_id(call->server->config.server_name, key, &job->notes),
        .index = key.part != job->key.part ? job_key_index(key) : NO_INDEX,
        .stored = attrs_copy(&job->attributes),
        .to_owner = call->asker.role >= ROLE_MANAGER
                 || text_equal(job->party->user, call->asker.caller->user),
    };

    job_describe(&call->server->jobs, job, query_wants(draft->query, "comment"), &entry.derived);
    if (draft->aspects)
        job_describe_plan(&call->server->jobs, job, draft->aspects, &entry.derived);
    if (has_option(call, OPTION_SCHEDULABLE) && job->state != JOB_COMPLETE)
        external_restate(&call->server->jobs, &entry.stored);
    if (job->state == JOB_QUEUED
        && ((draft->held_from && key.part >= draft->held_from)
            || (has_option(call, OPTION_SCHEDULABLE)
                && !pe_promise_slots(&call->server->jobs, &job->attributes, &draft->promised))))
        attrs_set(&entry.derived, "job_state", "H");
    if (job->state == JOB_COMPLETE)
        entry.completed = batch_read(batch, TABLE_JOBS, key_from_job(job->key));
    if (entry.to_owner && query_wants(draft->query, "Variable_List")) {
        entry.environment =
            batch_read(batch, TABLE_BLOBS, key_from_text(attrs_get(&job->notes, NOTE_ENVIRONMENT)));
        draft->bytes += (size_t)attrs_get_number(&job->notes, NOTE_ENVIRONMENT_SIZE, 0);
    }
    draft->bytes += job->attributes.size + job->stored_size;
    g_array_append_val(draft->entries, entry);
}

/* What qalter has set is in the job's record, and comes first. */
static void add_variables(struct attrs *job, const struct attrs *environment)
{
    g_autoptr(GHashTable) altered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) all = g_string_new_len(job->data, (gssize)job->size);

    ATTRS_FOREACH (each, job)
        if (attrs_member_of(each.name, "Variable_List"))
            g_hash_table_add(altered, g_strdup(attrs_member_of(each.name, "Variable_List")));
    ATTRS_FOREACH (each, environment)
        if (!g_hash_table_contains(altered, each.name)) {
            g_string_append(all, "Variable_List.");
            g_string_append_len(all, each.name, (gssize)strlen(each.name) + 1);
            g_string_append_len(all, each.value, (gssize)strlen(each.value) + 1);
        }
    attrs_move(job, &(struct attrs){g_memdup2(all->str, all->len), all->len});
}

static void take_reads(struct entry *entry)
{
    g_auto(record) stored = {0};
    g_auto(Attrs) environment = {0};

    if (entry->completed && codec_decode(entry->completed->value, CODEC(record), &stored))
        attrs_move(&entry->stored, &stored.attributes);
    if (entry->index != NO_INDEX)
        task_specialise(&entry->stored, entry->index, NULL);

    if (entry->environment && codec_decode(entry->environment->value, CODEC(attrs), &environment))
        add_variables(&entry->stored, &environment);
}

static GBytes *compose(void *data)
{
    const struct draft *draft = data;
    g_autoptr(GArray) page = page_new();

    for (guint i = 0; i < draft->entries->len; i++) {
        struct entry *entry = &g_array_index(draft->entries, struct entry, i);
        struct facts facts = {&entry->stored, &entry->derived};

        if (entry->is_ready) {
            struct object_status row = {entry->id, entry->stored};

            g_array_append_val(page, row);
            *entry = (struct entry){0};
            continue;
        }
        take_reads(entry);
        if (query_matches(draft->query, facts))
            page_add(page, entry->id, query_show(draft->query, facts, entry->to_owner));
    }
    return page_encode(page, draft->cursor);
}

/* Counts a visit, and says whether the page has room for it. If not, the next page starts there. */
static bool has_room_at(struct draft *draft, struct job_key place)
{
    if (draft->considered < PAGE_OBJECTS && draft->bytes < PAGE_BYTES
        && draft->visits++ < PAGE_VISITS)
        return true;
    draft->cursor = g_strdup_printf("%" PRIu64 " %" PRIu64, place.number, place.part);
    return false;
}

static bool is_listed(const struct call *call, const struct job *job, const char *queue)
{
    const struct queue *own =
        has_option(call, OPTION_SCHEDULABLE) ? job_queue(&call->server->jobs, job) : NULL;

    return (!*queue || text_equal(queue, job->party->queue)) && !(own && own->is_routing)
        && call_may_see(call, job->party->user);
}

/* A million waiting tasks are not gone through for those that run. */
static GPtrArray *bundles_to_list(const struct call *call, const struct draft *draft,
                                  uint64_t number, const char *queue)
{
    GPtrArray *bundles = g_ptr_array_new();

    EACH_PART (bundle, &call->server->jobs, number, FIRST_BUNDLE)
        if (is_listed(call, bundle, queue)
            && query_admits(draft->query, "job_state",
                            job_shown_state(&call->server->jobs, bundle)))
            g_ptr_array_add(bundles, bundle);
    return bundles;
}

/* The record that has the array's next task from `key` on, which it moves to that; or NULL. */
static const struct job *next_task(const struct jobs *jobs, const GPtrArray *bundles,
                                   struct job_key *key)
{
    const struct job *own = jobs_next_of(jobs, *key);
    const struct job *next = own && !job_is_bundle(own) ? own : NULL;
    uint64_t part = next ? next->key.part : UINT64_MAX;

    for (guint i = 0; i < bundles->len; i++) {
        const struct job *bundle = bundles->pdata[i];
        int64_t index = indices_next(bundle->indices, job_key_index(*key) - 1);

        if (index != NO_INDEX && task_key(0, index).part < part) {
            next = bundle;
            part = task_key(0, index).part;
        }
    }
    key->part = part;
    return next;
}

/* The part after the last queued task that the array's limit lets start now; 0 if it lets all. */
static uint64_t first_beyond_limit(const struct jobs *jobs, const GPtrArray *bundles,
                                   const struct job *array)
{
    int64_t limit = array && job_is_array(array) ? array_limit(jobs, array) : 0;

    if (!limit)
        return 0;

    struct job_key key = {array->key.number, 1};
    int64_t free = limit - tally_running(array->tasks);

    for (const struct job *task; free > 0; key.part++) {
        if (!(task = next_task(jobs, bundles, &key)))
            return 0;
        free -= task->state == JOB_QUEUED;
    }
    return key.part;
}

/* `any` is any record of the array. */
static void add_tasks(struct call *call, struct draft *draft, const struct job *any, uint64_t part,
                      const char *queue)
{
    g_autoptr(GPtrArray) bundles = bundles_to_list(call, draft, any->key.number, queue);
    struct job_key key = {any->key.number, CLAMP(part, 1, FIRST_BUNDLE)};

    if (has_option(call, OPTION_SCHEDULABLE))
        draft->held_from =
            first_beyond_limit(&call->server->jobs, bundles, job_array(&call->server->jobs, any));
    for (const struct job *task;
         (task = next_task(&call->server->jobs, bundles, &key))
         && has_room_at(draft, (struct job_key){any->place.number, key.part});
         key.part++)
        if (is_listed(call, task, queue))
            add_entry(call, draft, task, key);
}

static void add_members(struct call *call, struct draft *draft, const struct job *any,
                        uint64_t part, const char *queue)
{
    if (!has_option(call, OPTION_BUNDLES)) {
        add_tasks(call, draft, any, part, queue);
        return;
    }
    EACH_PART (member, &call->server->jobs, any->key.number, MAX(part, 1)) {
        if (!has_room_at(draft, member->place))
            return;
        if (is_listed(call, member, queue))
            add_entry(call, draft, member, member->key);
    }
}

static bool add_one(struct call *call, struct draft *draft, const char *id, struct job_key resume,
                    GError **error)
{
    struct job_key key;
    const struct job *job = jobs_find(&call->server->jobs, id, &key, error);

    if (!job)
        return false;
    if (!call_may_see(call, job->party->user))
        return refuse_stranger(error);
    if (job_is_array(job) && has_option(call, OPTION_TASKS))
        add_members(call, draft, job, resume.part, "");
    else
        add_entry(call, draft, job, key);
    return true;
}

static bool add_page(struct call *call, struct draft *draft, const char *queue,
                     struct job_key place, GError **error)
{
    GTree *jobs = call->server->jobs.in_order;

    if (*queue && !config_find_queue(&call->server->config, queue, error))
        return false;
    for (GTreeNode *at = g_tree_lower_bound(jobs, &place); at && !draft->cursor;) {
        const struct job *job = g_tree_node_value(at);
        bool has_parts = job->key.part || job_is_array(job);

        if (has_parts && has_option(call, OPTION_TASKS))
            add_members(call, draft, job, job->place.number == place.number ? place.part : 0,
                        queue);
        else if (has_room_at(draft, job->place) && !job->key.part && is_listed(call, job, queue))
            add_entry(call, draft, job, job->key);
        at = has_parts ? g_tree_lower_bound(jobs, &(struct job_key){job->place.number + 1})
                       : g_tree_node_next(at);
    }
    return true;
}

static bool add_named(struct call *call, struct draft *draft, const char *unused,
                      struct job_key resume, GError **error)
{
    g_auto(GStrv) ids = page_names(call->arguments, error);
    guint count = ids ? g_strv_length(ids) : 0;

    for (uint64_t i = resume.number; i < count && has_room_at(draft, (struct job_key){i}); i++)
        add_one(call, draft, ids[i], (struct job_key){0}, NULL);
    return ids != NULL;
}

static bool check_arguments(const struct status_args *arguments, GError **error)
{
    ATTRS_FOREACH (each, &arguments->options)
        if (!*each.name
            || !list_contains(OPTION_TASKS "," OPTION_BUNDLES "," OPTION_HISTORY "," OPTION_SINCE
                                           "," OPTION_SCHEDULABLE "," OPTION_NAMES,
                              each.name))
            return refuse(error, PBSE_IVALREQ, "This server knows no option '%s' of a listing",
                          each.name);
    return true;
}

static struct job_key place_in(const char *cursor)
{
    char *rest;
    uint64_t number = g_ascii_strtoull(cursor, &rest, 10);

    return (struct job_key){number, g_ascii_strtoull(rest, NULL, 10)};
}

static unsigned aspects_wanted(const struct query *query)
{
    static const struct {
        const char *attribute;
        enum aspect aspect;
    } sources[] = {
        {"cpu_count", ASPECT_PRIORITY},
        {"start_priority", ASPECT_PRIORITY},
        {"priority_tier", ASPECT_PRIORITY},
        {"priority_factors", ASPECT_PRIORITY},
        {"priority_components", ASPECT_PRIORITY},
        {"reserved_start", ASPECT_CLAIM},
        {"reserved_hosts", ASPECT_CLAIM},
        {"eligibility", ASPECT_REASON},
        {"wait_reason", ASPECT_REASON},
        {"wait_remedy", ASPECT_REMEDY},
        {"resume_by", ASPECT_CLAIM},
    };
    unsigned aspects = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (query_wants(query, sources[i].attribute))
            aspects |= sources[i].aspect;
    return aspects;
}

/* Under load a commit takes longer than all else, and one job's line need not wait for other jobs'.
 */
static bool is_all_committed(const struct call *call, const struct draft *draft, const char *id)
{
    const struct job *job = draft->is_for_table && call->id && g_ascii_isdigit(*id)
                              ? jobs_find(&call->server->jobs, id, NULL, NULL)
                              : NULL;

    return job && !job->key.part && (job_is_pending(job) || job_is_running(job))
        && world_has_committed(&call->server->world, job->stored_in);
}

bool status_of_jobs(struct call *call, GError **error)
{
    static const struct composer composer = {compose, free_draft};
    const struct status_args *arguments = call->arguments;
    struct query *query = check_arguments(arguments, error)
                            ? query_new(&job_attributes, arguments, call->asker.role, error)
                            : NULL;
    bool has_names = attrs_get(&arguments->options, OPTION_NAMES) != NULL;

    if (!query)
        return false;
    if (!has_names && attrs_is_true(&arguments->options, OPTION_HISTORY))
        return status_of_history(call, query, error);

    struct draft *draft = g_memdup2(&(struct draft){query, aspects_wanted(query),
                                                    g_array_new(FALSE, FALSE, sizeof(struct entry)),
                                                    query_keeps_to(query, TABLE_ATTRIBUTES)
                                                        && !has_option(call, OPTION_SCHEDULABLE)},
                                    sizeof *draft);
    bool added = (has_names ? add_named
                  : g_ascii_isdigit(*arguments->name)
                      ? add_one
                      : add_page)(call, draft, arguments->name, place_in(arguments->cursor), error);

    g_array_set_clear_func(draft->entries, clear_entry);
    call->promised_bytes += 2 * draft->bytes;
    if (added && !is_all_committed(call, draft, arguments->name)) {
        call_answer_later(call, &composer, draft);
        return true;
    }
    call->answered_later = added;
    call->server->world.prompt_reply = added ? compose(draft) : NULL;
    free_draft(draft);
    return added;
}
