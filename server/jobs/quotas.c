#include "server/jobs/quotas.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/entity_limits.h"
#include "lib/model/value.h"

/* The jobs that a quota counts. */
enum counted {
    UNFINISHED,
    PENDING,
    RUNNING
};

/* Whose jobs. The order is that of enum scope. */
enum entity {
    EVERYBODY,
    USER,
    GROUP,
    AS_LISTED /* see lib/model/entity_limits.h */
};

/* One that is set as NAME.RESOURCE limits that resource, and any other the number of jobs. */
static const struct quota {
    const char *name;
    enum counted counted;
    enum entity entity;
} quotas[] = {
    {"max_queuable", UNFINISHED, EVERYBODY},
    {"max_user_queuable", UNFINISHED, USER},
    {"max_queued", UNFINISHED, AS_LISTED},
    {"max_queued_res", UNFINISHED, AS_LISTED},
    {"queued_jobs_threshold", PENDING, AS_LISTED},
    {"queued_jobs_threshold_res", PENDING, AS_LISTED},
    {"max_running", RUNNING, EVERYBODY},
    {"max_user_run", RUNNING, USER},
    {"max_group_run", RUNNING, GROUP},
    {"max_run", RUNNING, AS_LISTED},
    {"resources_available", RUNNING, EVERYBODY},
    {"max_user_res", RUNNING, USER},
    {"max_group_res", RUNNING, GROUP},
    {"max_run_res", RUNNING, AS_LISTED},
};

/* Jobs that are to enter a queue, or one that is to start. */
struct bid {
    const struct party *party; /* NULL to take the job as if it were the only one, and nobody's */
    const struct request *request;
    int64_t count;
    bool starts;
    const struct load *had; /* what each of them is counted with already, or NULL */
};

/* One limit, and once it is found to be broken, how. */
struct breach {
    bool of_queue;
    const char *name;
    const char *resource; /* or NULL */
    enum metric metric;
    const struct quota *quota;
    enum entity entity;
    char *limit;
    bool for_good; /* the bid alone is too much */
};

/* NO_METRIC for the number of jobs or of nodes, and for a resource that is not counted. */
static enum metric metric_for(const struct metrics *metrics, const char *resource)
{
    return !resource || list_contains("nodect,nodes", resource) ? NO_METRIC
         : text_equal(resource, "mem")                          ? METRIC_MEMORY
         : list_contains("gpus,ngpus", resource)                ? METRIC_GPUS
         : attribute_find(&resource_attributes, resource)       ? METRIC_CPUS
                                                          : site_metric_named(metrics, resource);
}

static int64_t amount_of(enum metric metric, const struct load *load)
{
    return metric == NO_METRIC ? load->nodect : load->amounts.of[metric];
}

/* In the unit of amount_of(). The server's supply of what the cluster has is the scheduler's. */
static bool read_limit(const struct breach *breach, const struct metrics *metrics, int64_t *allowed)
{
    static const struct attribute job_count = {.type = TYPE_COUNT};
    const struct attribute *row =
        breach->resource ? attribute_find(&resource_attributes, breach->resource) : &job_count;

    if (breach->metric == NO_METRIC)
        return row && value_magnitude(row, breach->limit, allowed);
    if (!breach->of_queue && metric_is_shared(metrics, breach->metric)
        && text_equal(breach->quota->name, "resources_available"))
        return false;
    return amount_parse(metrics, breach->metric, breach->limit, allowed);
}

static int64_t in_use(const struct breach *breach, const struct tally *tally)
{
    const char *resource = breach->resource;
    struct load assigned = {tally->assigned, tally->nodect};
    int64_t running = resource ? amount_of(breach->metric, &assigned) : tally_running(tally);
    int64_t pending = resource ? amount_of(breach->metric, &tally->asked) : tally_pending(tally);
    enum counted counted = breach->quota->counted;

    return (counted == PENDING ? 0 : running) + (counted == RUNNING ? 0 : pending);
}

static const char *entity_name(const struct party *party, enum entity entity)
{
    return entity == USER ? party->user : entity == GROUP ? party->group : ENTITY_ALL;
}

static bool is_broken(struct breach *breach, const struct bid *bid)
{
    const char *resource = breach->resource;
    int64_t allowed;

    breach->metric = metric_for(bid->request->metrics, resource);
    if (!read_limit(breach, bid->request->metrics, &allowed))
        return false;

    struct load load = {request_all(bid->request), bid->request->node_count};
    int64_t each = resource ? amount_of(breach->metric, &load) : 1;
    enum scope scope = (breach->of_queue ? SCOPE_QUEUE : SCOPE_SERVER) + breach->entity;
    int64_t used = bid->party ? in_use(breach, bid->party->tallies[scope]) : 0;
    int64_t more = each - (!bid->had ? 0 : resource ? amount_of(breach->metric, bid->had) : 1);

    breach->for_good = each && bid->count > allowed / each;
    return more > 0 && bid->count > (allowed - used) / more;
}

static bool breaks_quota(const struct quota *quota, struct attr setting, const struct bid *bid,
                         struct breach *breach)
{
    breach->name = setting.name;
    breach->resource = attrs_member_of(setting.name, quota->name);
    breach->quota = quota;
    /* TORQUE's counts take 0 for no limit. */
    if (!breach->resource && text_equal(setting.value, "0"))
        return false;
    for (enum entity entity = EVERYBODY; entity <= (bid->party ? GROUP : EVERYBODY); entity++) {
        breach->entity = entity;
        if (quota->entity == AS_LISTED)
            breach->limit =
                entity_limit(setting.value, "oug"[entity], entity_name(bid->party, entity));
        else if (quota->entity == entity)
            breach->limit = g_strdup(setting.value);
        if (breach->limit && is_broken(breach, bid))
            return true;
        g_clear_pointer(&breach->limit, g_free);
    }
    return false;
}

static const struct quota *quota_named(const char *name, bool of_queue)
{
    /* The server's node count bounds single requests instead. */
    if (!of_queue && g_str_has_prefix(name, "resources_available.node"))
        return NULL;
    for (const struct quota *quota = quotas; quota < quotas + G_N_ELEMENTS(quotas); quota++)
        if (*name == *quota->name
            && (text_equal(name, quota->name) || attrs_member_of(name, quota->name)))
            return quota;
    return NULL;
}

/* Fills in a limit that the bid breaks: for choice, one that no waiting will mend. */
static void find_breach(const struct attrs *settings, bool of_queue, const struct bid *bid,
                        struct breach *found)
{
    ATTRS_FOREACH (each, settings) {
        const struct quota *quota = quota_named(each.name, of_queue);
        struct breach breach = {of_queue};

        if (!quota || (quota->counted == RUNNING) != bid->starts
            || !breaks_quota(quota, each, bid, &breach))
            continue;
        if (found->limit && breach.for_good <= found->for_good) {
            g_free(breach.limit);
        } else {
            g_free(found->limit);
            *found = breach;
        }
    }
}

/* As in "the queue's max_run of 4 for user ann". */
static char *name_limit(const struct breach *breach, const struct party *party)
{
    static const char *const whom[] = {[EVERYBODY] = "", [USER] = " for user ", " for group "};
    enum entity entity = breach->quota->entity == AS_LISTED ? breach->entity : EVERYBODY;

    return g_strdup_printf("the %s's %s of %s%s%s", breach->of_queue ? "queue" : "server",
                           breach->name, breach->limit, whom[entity],
                           entity == EVERYBODY ? "" : entity_name(party, entity));
}

char *quotas_obstacle(const struct config *config, const struct queue *queue,
                      const struct party *party, const struct request *request)
{
    struct bid bid = {party, request, 1, .starts = true};
    struct breach breach = {0};

    find_breach(&queue->attributes, true, &bid, &breach);
    find_breach(&config->settings, false, &bid, &breach);
    if (!breach.limit)
        return NULL;

    g_autofree char *limit = name_limit(&breach, party);

    g_free(breach.limit);
    if (!breach.resource)
        return g_strconcat(limit, " is reached", NULL);
    return g_strconcat(
        breach.for_good ? "it needs more than " : "running jobs leave too little of ", limit, NULL);
}

char *quotas_cap_exceeded(const struct config *config, const struct queue *queue,
                          const struct request *request)
{
    return quotas_obstacle(config, queue, NULL, request);
}

static bool type_is_allowed(const struct queue *queue, const struct attrs *job, GError **error)
{
    const char *disallowed = attrs_get(&queue->attributes, "disallowed_types");
    bool interactive = attrs_is_true(job, "interactive");
    const char *types[] = {
        interactive ? "interactive" : "batch",
        interactive || text_equal(attrs_get(job, "Rerunable"), "False") ? "nonrerunable"
                                                                        : "rerunable",
        attrs_is_true(job, "fault_tolerant") ? "fault_tolerant" : "fault_intolerant",
    };

    if (list_contains(disallowed, "job_array")
        && (attrs_get(job, "job_array_request") || attrs_get(job, "array_indices_submitted")
            || attrs_get(job, "job_array_id")))
        return refuse(error, PBSE_NOJOBARRAYS, "The disallowed_types of queue %s has job_array",
                      queue->name);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (list_contains(disallowed, types[i]))
            return refuse(error, PBSE_QACESS, "Queue %s takes no %s jobs (disallowed_types)",
                          queue->name, types[i]);
    return true;
}

static bool size_is_allowed(const struct queue *queue, int64_t count, GError **error)
{
    int64_t most = attrs_get_number(&queue->attributes, "max_array_size", 0);

    return !most || count <= most
        || refuse(error, PBSE_BAD_ARRAY_REQ,
                  "The array has %" PRId64 " tasks, and the max_array_size of queue %s is %" PRId64,
                  count, queue->name, most);
}

static bool refuse_bid(const struct breach *breach, const struct bid *bid, GError **error)
{
    g_autofree char *limit = name_limit(breach, bid->party);
    g_autofree char *subject = bid->count == 1
                                 ? g_strdup("The job")
                                 : g_strdup_printf("An array of %" PRId64 " tasks", bid->count);

    if (breach->for_good)
        return refuse(error, PBSE_EXCQRESC, "%s would exceed %s, even with no other job there",
                      subject, limit);
    return refuse(error, breach->entity == USER ? PBSE_MAXUSERQUED : PBSE_MAXQUED,
                  "%s would exceed %s. Submit it again when some of those jobs have ended", subject,
                  limit);
}

/* `server` is NULL to leave its quotas out. */
static bool has_room(const struct queue *queue, const struct config *server, const struct bid *bid,
                     GError **error)
{
    struct breach breach = {0};

    find_breach(&queue->attributes, true, bid, &breach);
    if (server)
        find_breach(&server->settings, false, bid, &breach);

    bool room = !breach.limit || refuse_bid(&breach, bid, error);

    g_free(breach.limit);
    return room;
}

bool quotas_admit(struct jobs *jobs, const struct queue *queue, const struct attrs *job,
                  const struct request *request, int64_t count, bool is_new, GError **error)
{
    const struct party *party = census_party(&jobs->census, queue->name, job);

    return type_is_allowed(queue, job, error) && size_is_allowed(queue, count, error)
        && has_room(queue, is_new ? jobs->config : NULL, &(struct bid){party, request, count},
                    error);
}

bool quotas_allow_growth(const struct jobs *jobs, const struct job *job,
                         const struct request *request, GError **error)
{
    struct bid bid = {job->party, request, job->weight, .had = job->need ? &job->need->load : NULL};

    return job_is_running(job) || !job->weight
        || has_room(job_queue(jobs, job), jobs->config, &bid, error);
}

bool quotas_allow_script(const struct config *config, int64_t bytes, GError **error)
{
    return bytes <= config_number(config, "jobscript_max_size", INT64_MAX)
        || refuse(error, PBSE_IVALREQ,
                  "The script has %" PRId64 " bytes, and the server's jobscript_max_size is %s",
                  bytes, attrs_get(&config->settings, "jobscript_max_size"));
}
