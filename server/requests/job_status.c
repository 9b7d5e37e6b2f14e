/* Listings of jobs. What is in memory is copied when the request arrives; completed jobs and
 * environments are read from the store with the batch, and the page is put together afterwards. */
#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/jobs/describe.h"
#include "server/requests/page.h"
#include "server/requests/query.h"

struct entry {
    char *id;
    struct attrs stored;
    struct attrs derived;
    bool to_owner;
    const struct read *completed;
    const struct read *environment;
};

struct draft {
    struct query *query;
    GArray *entries;
    size_t bytes;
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
    g_free(draft->cursor);
    g_free(draft);
}

static void add_entry(struct call *call, struct draft *draft, const struct job *job)
{
    struct batch *batch = call->server->world.batch;
    struct entry entry = {
        .id = job_id(&call->server->jobs, job),
        .stored = attrs_copy(&job->attributes),
        .to_owner = call->asker.role >= ROLE_MANAGER
                 || text_equal(job->party->user, call->asker.caller->user),
    };

    job_describe(&call->server->jobs, job, query_wants(draft->query, "comment"), &entry.derived);
    if (job->state == JOB_COMPLETE)
        entry.completed = batch_read(batch, TABLE_JOBS, key_from_number(job->number));
    if (entry.to_owner && query_wants(draft->query, "Variable_List")) {
        entry.environment =
            batch_read(batch, TABLE_BLOBS, key_from_text(attrs_get(&job->notes, NOTE_ENVIRONMENT)));
        draft->bytes += (size_t)attrs_get_number(&job->notes, NOTE_ENVIRONMENT_SIZE, 0);
    }
    draft->bytes += job->attributes.size + job->stored_size;
    g_array_append_val(draft->entries, entry);
}

static void take_reads(struct entry *entry)
{
    g_auto(record) stored = {0};
    g_auto(Attrs) environment = {0};

    if (entry->completed && codec_decode(entry->completed->value, CODEC(record), &stored))
        attrs_move(&entry->stored, &stored.attributes);
    if (entry->environment && codec_decode(entry->environment->value, CODEC(attrs), &environment))
        ATTRS_FOREACH (each, &environment) {
            g_autofree char *name = g_strconcat("Variable_List.", each.name, NULL);

            attrs_append(&entry->stored, name, each.value);
        }
}

static GBytes *compose(void *data)
{
    const struct draft *draft = data;
    g_autoptr(GArray) page = page_new();

    for (guint i = 0; i < draft->entries->len; i++) {
        struct entry *entry = &g_array_index(draft->entries, struct entry, i);
        struct facts facts = {&entry->stored, &entry->derived};

        take_reads(entry);
        if (query_matches(draft->query, facts))
            page_add(page, entry->id, query_show(draft->query, facts, entry->to_owner));
    }
    return page_encode(page, draft->cursor);
}

static bool add_one(struct call *call, struct draft *draft, const char *id, GError **error)
{
    const struct job *job = jobs_find(&call->server->jobs, id, error);

    if (!job)
        return false;
    if (!call_may_see(call, job->party->user))
        return refuse_stranger(error);
    add_entry(call, draft, job);
    return true;
}

static bool add_page(struct call *call, struct draft *draft, const char *queue, const char *cursor,
                     GError **error)
{
    GTree *jobs = call->server->jobs.by_number;
    int64_t after = 0;

    if (*queue && !config_find_queue(&call->server->config, queue, error))
        return false;
    if (*cursor && !parse_integer(cursor, 0, INT64_MAX, &after))
        return refuse(error, PBSE_IVALREQ, "The cursor is not one that this server gave");

    GTreeNode *at = *cursor ? g_tree_upper_bound(jobs, &after) : g_tree_node_first(jobs);

    for (int visits = 1; at && !draft->cursor; at = g_tree_node_next(at), visits++) {
        const struct job *job = g_tree_node_value(at);

        if ((!*queue || text_equal(queue, job->party->queue))
            && call_may_see(call, job->party->user))
            add_entry(call, draft, job);
        if (draft->entries->len >= PAGE_OBJECTS || draft->bytes >= PAGE_BYTES
            || visits >= PAGE_VISITS)
            draft->cursor = g_strdup_printf("%" PRIu64, job->number);
    }
    return true;
}

bool status_of_jobs(struct call *call, GError **error)
{
    static const struct composer composer = {compose, free_draft};
    const struct status_args *arguments = call->arguments;
    struct query *query = query_new(&job_attributes, arguments, call->asker.role, error);

    if (!query)
        return false;

    struct draft *draft = g_memdup2(
        &(struct draft){query, g_array_new(FALSE, FALSE, sizeof(struct entry))}, sizeof *draft);
    bool added = g_ascii_isdigit(*arguments->name)
                   ? add_one(call, draft, arguments->name, error)
                   : add_page(call, draft, arguments->name, arguments->cursor, error);

    g_array_set_clear_func(draft->entries, clear_entry);
    if (added)
        call_answer_later(call, &composer, draft);
    else
        free_draft(draft);
    return added;
}
