#include "server/sched/need.h"

#include <inttypes.h>

struct need *need_new(struct demand demand)
{
    g_autofree char *shape = request_key(demand.request);
    struct need need = {demand,
                        {request_all(demand.request), demand.request->node_count},
                        g_strdup_printf("%s\n%" PRId64 " %d %d", shape, demand.walltime_s,
                                        demand.priority, demand.system_priority)};

    return g_rc_box_dup(sizeof need, &need);
}

struct need *need_ref(struct need *need)
{
    return g_rc_box_acquire(need);
}

static void clear_need(void *data)
{
    struct need *need = data;

    if (need->known)
        g_hash_table_remove(need->known, &need->words);
    request_free(need->demand.request);
    attrs_clear(&need->words);
    g_free(need->key);
}

void need_unref(struct need *need)
{
    g_rc_box_release_full(need, clear_need);
}

static void leave_table(void *need)
{
    ((struct need *)need)->known = NULL;
}

GHashTable *needs_new(void)
{
    return g_hash_table_new_full(attrs_hash, attrs_equal, NULL, leave_table);
}

void needs_forget(GHashTable *known)
{
    g_hash_table_remove_all(known);
}

static bool bears_on_need(const char *name)
{
    return strncmp(name, "Resource_List.", strlen("Resource_List.")) == 0
        || strcmp(name, "Priority") == 0 || strcmp(name, "system_priority") == 0
        || strcmp(name, "node_exclusive") == 0;
}

/* It is parsed from the words alone, so that it cannot depend on anything else. */
struct need *needs_find(GHashTable *known, const struct metrics *metrics, const struct attrs *job)
{
    g_auto(Attrs) words = attrs_select(job, bears_on_need);
    struct need *need = g_hash_table_lookup(known, &words);

    if (need)
        return need_ref(need);

    struct request *request = request_at_site(metrics, &words, NULL);

    if (!request)
        return NULL;
    need = need_new((struct demand){request, job_walltime_s(&words),
                                    (int)attrs_get_number(&words, "Priority", 0),
                                    (int)attrs_get_number(&words, "system_priority", 0)});
    need->known = known;
    need->words = attrs_copy(&words);
    g_hash_table_insert(known, &need->words, need);
    return need;
}
