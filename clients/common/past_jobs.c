#include "clients/common/past_jobs.h"

#include "lib/base/error.h"
#include "lib/wire/details.h"

static void free_job(void *job)
{
    object_status_clear(job);
    g_free(job);
}

struct job_set job_set_new(void)
{
    return (struct job_set){g_ptr_array_new_with_free_func(free_job),
                            g_hash_table_new(g_str_hash, g_str_equal)};
}

void job_set_add(const struct object_status *job, void *set)
{
    const struct job_set *known = set;

    if (g_hash_table_contains(known->ids, job->name))
        return;

    struct object_status copy = {g_strdup(job->name), attrs_copy(&job->attributes)};

    g_hash_table_add(known->ids, copy.name);
    g_ptr_array_add(known->jobs, g_memdup2(&copy, sizeof copy));
}

void job_set_clear(struct job_set *set)
{
    g_clear_pointer(&set->ids, g_hash_table_unref);
    g_clear_pointer(&set->jobs, g_ptr_array_unref);
}

/* Jobs move only into the history, so with that listed last, none is missed. */
GPtrArray *list_with_history(struct client *client, struct status_args query, int64_t since,
                             GError **error)
{
    g_auto(JobSet) found = job_set_new();
    g_auto(Attrs) options = attrs_copy(&query.options);
    g_autoptr(GError) present = NULL;
    g_autoptr(GError) past = NULL;

    if (!client_list(client, query, job_set_add, &found, &present)
        && present->code != PBSE_UNKJOBID) {
        g_propagate_error(error, g_steal_pointer(&present));
        return NULL;
    }
    attrs_set(&options, OPTION_HISTORY, "True");
    attrs_set_number(&options, OPTION_SINCE, since);
    query.options = options;
    if (client_list(client, query, job_set_add, &found, &past)
        || (past->code == PBSE_UNKJOBID && !present))
        return g_steal_pointer(&found.jobs);
    if (past->code == PBSE_UNKJOBID)
        elaborate(&past, " %s", query.name);
    g_propagate_error(error, g_steal_pointer(&past));
    return NULL;
}

bool job_was_deleted(const struct attrs *job)
{
    return g_regex_match_simple("^(Job killed: deleted|Deleted|Job killed: purged|Purged) by ",
                                attrs_get(job, "comment") ?: "", G_REGEX_RAW, 0);
}

const char *job_last_words(const struct attrs *job)
{
    const char *comment = attrs_get(job, "comment");

    return comment && !g_str_has_prefix(comment, "Job started on ") ? comment : NULL;
}
