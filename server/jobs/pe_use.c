#include "server/jobs/pe_use.h"

#include <inttypes.h>

#include "lib/base/text.h"
#include "lib/model/pe.h"

struct pe_use {
    GHashTable *jobs;
    int64_t slots;
};

static void free_use(void *use)
{
    g_hash_table_unref(((struct pe_use *)use)->jobs);
    g_free(use);
}

GHashTable *pe_uses_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_use);
}

int64_t job_slots(const struct job *job)
{
    int64_t cpus = 0;

    for (guint i = 0; i < job->shares->len; i++)
        cpus += job_share(job, i)->amounts.of[METRIC_CPUS];
    return cpus / AMOUNT_ONE;
}

void pe_use_enter(struct jobs *jobs, struct job *job)
{
    const char *name = job->state == JOB_COMPLETE ? NULL : resource_asked(&job->attributes, "pe");

    if (!name)
        return;
    if (!(job->pe_use = g_hash_table_lookup(jobs->pe_uses, name))) {
        job->pe_use = g_new0(struct pe_use, 1);
        job->pe_use->jobs = job_set_new();
        g_hash_table_insert(jobs->pe_uses, g_strdup(name), job->pe_use);
    }
    g_hash_table_add(job->pe_use->jobs, job);
    job->pe_use->slots += job_is_running(job) ? job_slots(job) : 0;
}

void pe_use_leave(struct job *job)
{
    if (!job->pe_use)
        return;
    g_hash_table_remove(job->pe_use->jobs, job);
    job->pe_use->slots -= job_is_running(job) ? job_slots(job) : 0;
    job->pe_use = NULL;
}

GList *pe_use_jobs(const struct jobs *jobs, const char *name)
{
    const struct pe_use *use = g_hash_table_lookup(jobs->pe_uses, name);

    return use ? g_hash_table_get_keys(use->jobs) : NULL;
}

static int64_t pe_slots(const struct jobs *jobs, const char *name)
{
    const struct attrs *pe = catalogue_find(&jobs->config->catalogue, OBJECT_PE, name, NULL);

    return pe ? attrs_get_number(pe, "slots", 0) : 0;
}

int64_t pe_slots_free(const struct jobs *jobs, const char *name)
{
    const struct pe_use *use = g_hash_table_lookup(jobs->pe_uses, name);

    return MAX(pe_slots(jobs, name) - (use ? use->slots : 0), 0);
}

char *pe_lasting_obstacle(const struct jobs *jobs, const struct attrs *job)
{
    const char *name = resource_asked(job, "pe");
    int64_t size = name ? pe_size_from(job, 1) : 0;

    if (name && !size)
        return g_strdup_printf("parallel environment %s puts exactly %s slots on each node, which "
                               "cannot add up to %s",
                               name, resource_asked(job, "pe_rule"),
                               resource_asked(job, "pe_slots") ?: "1");
    if (name && size > pe_slots(jobs, name))
        return g_strdup_printf("it needs %" PRId64
                               " slot%s, and parallel environment %s has %" PRId64,
                               size, plural(size), name, pe_slots(jobs, name));
    return NULL;
}

char *pe_obstacle(const struct jobs *jobs, const struct attrs *job)
{
    const char *name = resource_asked(job, "pe");
    char *lasting = name ? pe_lasting_obstacle(jobs, job) : NULL;

    if (!name || lasting || pe_size_from(job, 1) <= pe_slots_free(jobs, name))
        return lasting;
    return g_strdup_printf("running jobs leave %" PRId64 " of the %" PRId64
                           " slots of parallel environment %s",
                           pe_slots_free(jobs, name), pe_slots(jobs, name), name);
}

bool pe_promise_slots(const struct jobs *jobs, const struct attrs *job, struct attrs *promised)
{
    const char *name = resource_asked(job, "pe");

    if (!name)
        return true;

    int64_t size = pe_size_from(job, 1);
    int64_t total = attrs_get_number(promised, name, 0) + size;

    if (!size || total > pe_slots_free(jobs, name))
        return false;
    attrs_set_number(promised, name, total);
    return true;
}
