#include "server/requests/history.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/arrays.h"
#include "server/jobs/describe.h"

#define NUMBER_BYTES sizeof(uint64_t)
/* A time, a job's number and its part. */
#define LONGEST_KEY_BYTES (3 * NUMBER_BYTES)

struct draft {
    struct query *query;
    char *server_name;
    char *user;
    bool sees_all;
    bool is_manager;
    bool with_tasks;
    char *queue;  /* NULL for all */
    char *job_id; /* NULL for all */
    struct job_key key;
    bool is_first_page;
    const struct read *scan;
    const struct read *bundles; /* that a task may be in */
};

static void free_draft(void *data)
{
    struct draft *draft = data;

    query_free(draft->query);
    g_free(draft->server_name);
    g_free(draft->user);
    g_free(draft->queue);
    g_free(draft->job_id);
    g_free(draft);
}

/* A bundle that has the wanted task becomes that task. */
static bool narrow_to_task(const struct draft *draft, struct job_key *key, struct record *stored)
{
    g_autoptr(GArray) indices = indices_parse(attrs_get(&stored->notes, NOTE_INDICES) ?: "", NULL);

    if (indices && indices_have(indices, job_key_index(draft->key))) {
        *key = draft->key;
        task_specialise(&stored->attributes, job_key_index(*key), NULL);
    }
    return job_key_equal(key, &draft->key);
}

static bool is_wanted(const struct draft *draft, struct job_key *key, struct record *stored)
{
    if (draft->job_id && draft->key.part)
        return narrow_to_task(draft, key, stored);
    if (draft->queue && !text_equal(draft->queue, attrs_get(&stored->attributes, "queue")))
        return false;
    return draft->with_tasks ? !attrs_get(&stored->notes, NOTE_TASKS) : !key->part;
}

struct findings {
    GArray *page;
    guint wanted;
    guint hidden;
};

static void add_records(const struct draft *draft, const struct read *scan,
                        struct findings *findings)
{
    for (guint i = 0; scan && i < scan->keys->len; i++) {
        struct job_key key = key_job(scan->keys->pdata[i]);
        g_auto(record) stored = {0};
        g_auto(Attrs) derived = {0};

        if (!codec_decode(scan->values->pdata[i], CODEC(record), &stored)
            || !is_wanted(draft, &key, &stored))
            continue;

        bool is_owner = text_equal(draft->user, attrs_get(&stored.attributes, "euser"));
        g_autofree char *id = job_listed_id(draft->server_name, key, &stored.notes);
        struct facts facts = {&stored.attributes, &derived};

        findings->wanted++;
        findings->hidden += !is_owner && !draft->sees_all;
        job_describe_past(draft->server_name, &stored.notes, &derived);
        if ((is_owner || draft->sees_all) && query_matches(draft->query, facts))
            page_add(findings->page, id,
                     query_show(draft->query, facts, is_owner || draft->is_manager));
    }
}

static GBytes *compose(void *data)
{
    const struct draft *draft = data;
    g_autoptr(GArray) page = page_new();
    struct findings findings = {page};
    bool goes_on = draft->scan->next && (!draft->job_id || (draft->with_tasks && !draft->key.part));
    g_autofree char *cursor = goes_on ? g_base64_encode(g_bytes_get_data(draft->scan->next, NULL),
                                                        g_bytes_get_size(draft->scan->next))
                                      : NULL;
    g_autoptr(GError) error = NULL;

    add_records(draft, draft->scan, &findings);
    add_records(draft, draft->bundles, &findings);
    if (draft->job_id && findings.hidden)
        refuse_stranger(&error);
    else if (draft->job_id && !findings.wanted && draft->is_first_page)
        refuse(&error, PBSE_UNKJOBID, "The history has no job %s", draft->job_id);
    return error ? reply_encode_error(error) : page_encode(page, cursor);
}

/* NULL if it is none. The store would fail its whole batch over a key that it cannot take. */
static GBytes *key_from_cursor(const char *cursor)
{
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(cursor, &size);

    return size >= NUMBER_BYTES && size <= LONGEST_KEY_BYTES ? g_bytes_new(bytes, size) : NULL;
}

static void plan_scans(struct batch *batch, struct draft *draft, GBytes *resume, int64_t since)
{
    bool is_single = draft->key.part || !draft->with_tasks;

    if (!draft->job_id) {
        draft->scan =
            batch_scan(batch, TABLE_HISTORY_BY_TIME,
                       resume ?: key_from_number((uint64_t)MAX(since, 0)), 0, PAGE_OBJECTS);
        return;
    }
    draft->scan = batch_scan(batch, TABLE_HISTORY, resume ?: key_from_job(draft->key), NUMBER_BYTES,
                             is_single ? 1 : PAGE_OBJECTS);
    if (draft->key.part)
        draft->bundles = batch_scan(batch, TABLE_HISTORY,
                                    key_from_job((struct job_key){draft->key.number, FIRST_BUNDLE}),
                                    NUMBER_BYTES, PAGE_OBJECTS);
}

bool status_of_history(struct call *call, struct query *query, GError **error)
{
    static const struct composer composer = {compose, free_draft};
    const struct status_args *arguments = call->arguments;
    const struct config *config = &call->server->config;
    const char *name = arguments->name;
    struct draft *draft = g_new(struct draft, 1);
    /* Old records are pruned only as new ones are added. */
    int64_t oldest =
        world_seconds(&call->server->world) - config_number(config, "job_history_duration", 0);

    *draft = (struct draft){
        query,
        g_strdup(config->server_name),
        g_strdup(call->asker.caller->user),
        call_may_see(call, ""),
        call->asker.role >= ROLE_MANAGER,
        attrs_is_true(&arguments->options, OPTION_TASKS),
        .is_first_page = !*arguments->cursor,
    };
    *(g_ascii_isdigit(*name) ? &draft->job_id : &draft->queue) = *name ? g_strdup(name) : NULL;
    if (draft->job_id && !job_id_parse(name, config->server_name, &draft->key)) {
        free_draft(draft);
        return refuse(error, PBSE_UNKJOBID, "%s is not a job of this server", name);
    }

    GBytes *resume = *arguments->cursor ? key_from_cursor(arguments->cursor) : NULL;

    if (*arguments->cursor && !resume) {
        free_draft(draft);
        return refuse(error, PBSE_IVALREQ, "That is not a cursor that this server has given");
    }
    call->promised_bytes += draft->job_id && !draft->with_tasks ? 0 : PAGE_BYTES;
    plan_scans(call->server->world.batch, draft, resume,
               MAX(attrs_get_number(&arguments->options, OPTION_SINCE, 0), oldest));
    call_answer_later(call, &composer, draft);
    return true;
}
