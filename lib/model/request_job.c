/* A job's whole Resource_List as one request. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/attribute.h"
#include "lib/model/pe.h"
#include "lib/model/request_parts.h"
#include "lib/model/select.h"
#include "lib/model/slots.h"

const char *resource_asked(const struct attrs *job, const char *resource)
{
    return attrs_get_member(job, "Resource_List", resource);
}

bool resource_is_size(const char *resource)
{
    return list_contains("nodes,select,ncpus,procs,slots,pe", resource);
}

int job_sizes_given(const struct attrs *job)
{
    int count = 0;

    ATTRS_FOREACH (each, job) {
        const char *resource = attrs_member_of(each.name, "Resource_List");

        count += resource && resource_is_size(resource);
    }
    return count;
}

static int64_t asked_number(const struct attrs *job, const char *name)
{
    return attrs_get(job, name) ? attribute_number(&job_attributes, job, name, 0) : 0;
}

static bool refuse_resource(GError **error, const char *resource, const char *why)
{
    refuse(error, PBSE_BADATVAL, "%s", why);
    return elaborate(error, "Resource_List.%s", resource);
}

static struct request *ask_in_chunks(const struct metrics *metrics, const struct attrs *job,
                                     GError **error)
{
    g_autofree char *fault = NULL;
    struct request *request = NULL;

    if (resource_asked(job, "nodes") || resource_asked(job, "procs"))
        refuse_resource(error, "select",
                        "A job may have select=, or else nodes= and procs=, but not both");
    else if (!(request = request_from_select(metrics, resource_asked(job, "select"),
                                             resource_asked(job, "default_chunk"), NULL, &fault)))
        refuse_resource(error, "select", fault);
    return request;
}

/* In a routing queue it has no slot yet, and counts for a CPU each. */
static struct request *ask_in_slots(const struct metrics *metrics, const struct attrs *job,
                                    GError **error)
{
    int64_t count = 1;

    if (job_sizes_given(job) > 1) {
        refuse_resource(
            error, "slots",
            "slots= gives a job's size, so it takes no nodes=, select=, ncpus= or procs=");
        return NULL;
    }
    slots_parse(resource_asked(job, "slots"), &count, &(const char *){NULL});

    struct request *request = request_new();
    struct chunk *chunk = request_add_chunk(request, count, 0);

    request->in_slots = chunk->loose = true;
    request->unknown = vector_read(metrics, resource_asked(job, "slot") ?: "ncpus=1", &chunk->each);
    chunk->ranks = 1;
    chunk->threads = MAX(chunk->each.of[METRIC_CPUS] / AMOUNT_ONE, 1);
    request_add_up(request);
    return request;
}

static struct request *ask_for_cpus(const struct attrs *job, GError **error)
{
    const char *nodes = resource_asked(job, "nodes");
    int64_t ncpus = asked_number(job, "Resource_List.ncpus");
    int64_t procs = asked_number(job, "Resource_List.procs");
    g_autofree char *fault = NULL;

    if (nodes && ncpus) {
        refuse_resource(error, "ncpus", "A job may have nodes= or ncpus=, but not both");
        return NULL;
    }

    struct request *request = nodes ? request_from_nodes(nodes, &fault) : request_new();

    if (!request) {
        refuse_resource(error, "nodes", fault);
        return NULL;
    }
    if (ncpus || (!nodes && !procs))
        request_add_chunk(request, 1, MAX(ncpus, 1));
    if (procs)
        request_add_chunk(request, procs, 1)->loose = true;
    request_add_up(request);
    return request;
}

static bool ask_for_gpus(struct request *request, const struct attrs *job, GError **error)
{
    bool is_total = request->in_chunks && request->total.of[METRIC_GPUS];
    int64_t ngpus = is_total ? 0 : asked_number(job, "Resource_List.ngpus");
    int64_t gpus = asked_number(job, "Resource_List.gpus") ?: ngpus;

    if (!gpus)
        return true;
    if (ngpus && ngpus != gpus)
        return refuse_resource(error, "ngpus", "gpus= and ngpus= are the same resource. Give one");
    if (request_pieces(request) > 1 || request->total.of[METRIC_GPUS])
        return refuse_resource(
            error, ngpus ? "ngpus" : "gpus",
            "gpus= or ngpus= by itself is for a job on one node. "
            "Otherwise give the GPUs of each node, as in nodes=2:ppn=4:gpus=1 or select=2:ngpus=1");
    request_chunk(request, 0)->each.of[METRIC_GPUS] = gpus * AMOUNT_ONE;
    return true;
}

/* mem is for the whole job and pmem for each CPU. Each CPU brings the larger share with it. Where
 * the chunks of select= name their memory, mem is only their total. A slot counts as a CPU here. */
static bool ask_for_memory(struct request *request, const struct attrs *job, GError **error)
{
    int64_t cpus = request->in_slots ? request_pieces(request) : request_cpus(request);
    int64_t whole = request->in_chunks && request->total.of[METRIC_MEMORY]
                      ? 0
                      : amount_from(METRIC_MEMORY, asked_number(job, "Resource_List.mem"));
    int64_t each = amount_from(METRIC_MEMORY, asked_number(job, "Resource_List.pmem"));

    g_assert(cpus > 0);
    if (each > amount_from(METRIC_MEMORY, MOST_BYTES) / cpus)
        return refuse_resource(error, "pmem",
                               "pmem times the number of CPUs is more than any machine has");
    for (guint i = 0; i < request->chunks->len; i++) {
        struct amounts *piece = &request_chunk(request, i)->each;
        int64_t share =
            MAX(each, whole / cpus) * (request->in_slots ? 1 : piece->of[METRIC_CPUS] / AMOUNT_ONE);

        piece->of[METRIC_MEMORY] = MAX(piece->of[METRIC_MEMORY], share);
    }
    return true;
}

/* Like mem, one that is given with -l is for the whole job. What the cluster has leaves the chunks,
 * since the resolver places only what nodes have. */
static void ask_for_site_metrics(struct request *request, const struct attrs *job)
{
    struct amounts whole = {0};
    int64_t pieces = request_pieces(request);

    amounts_read_settings(request->metrics, job, "Resource_List", &whole);
    for (enum metric metric = FIRST_SITE_METRIC; metric < METRIC_COUNT; metric++) {
        bool is_shared = metric_is_shared(request->metrics, metric);
        /* Rounded down, a size loses a few bytes for each piece; a number could vanish. */
        int64_t share =
            (whole.of[metric] + (metric_is_size(request->metrics, metric) ? 0 : pieces - 1))
            / MAX(pieces, 1);

        if (is_shared)
            request->shared.of[metric] = MAX(whole.of[metric], request->total.of[metric]);
        for (guint i = 0; (is_shared || whole.of[metric]) && i < request->chunks->len; i++) {
            int64_t *each = &request_chunk(request, i)->each.of[metric];

            *each = is_shared ? 0 : MAX(*each, share);
        }
    }
}

static bool ask_for_ranks(struct request *request, const struct attrs *job, GError **error)
{
    bool has_ranks = resource_asked(job, "mpiprocs") != NULL;
    int64_t ranks = asked_number(job, "Resource_List.mpiprocs");
    int64_t threads = asked_number(job, "Resource_List.ompthreads");
    int64_t total = 0;

    for (guint i = 0; i < request->chunks->len; i++) {
        struct chunk *chunk = request_chunk(request, i);

        total += chunk->count * chunk->ranks;
        if (threads && chunk->threads)
            chunk->threads = threads;
    }
    if (!has_ranks || (request->in_chunks && ranks == total))
        return true;
    if (request_pieces(request) > 1)
        return refuse_resource(error, "mpiprocs",
                               "mpiprocs= by itself is for a job on one node. Otherwise give it in "
                               "each chunk, as in select=2:ncpus=4:mpiprocs=4");
    request_chunk(request, 0)->ranks = ranks;
    request_chunk(request, 0)->threads = threads ?: MAX(request_cpus(request) / MAX(ranks, 1), 1);
    return true;
}

/* Sites give neednodes in the form of nodes=, where a count, a ppn= or a #shared says nothing of
 * which nodes. */
static bool is_label(char *word, const char *resource)
{
    return *g_strdelimit(word, "#", '\0')
        && !(text_equal(resource, "neednodes")
             && (strchr(word, '=') || !word[strspn(word, "0123456789")]));
}

static bool ask_for_labels(struct request *request, const struct attrs *job, GError **error)
{
    static const char *const resources[] = {"host", "hostlist", "feature", "neednodes",
                                            "queue_nodes"};

    for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
        g_auto(GStrv) labels = g_strsplit_set(resource_asked(job, resources[i]) ?: "", ":,", -1);

        if (g_strv_length(labels) > MOST_LABELS)
            return refuse_resource(error, resources[i],
                                   "It may name at most " G_STRINGIFY(MOST_LABELS) " properties");
        for (char **label = labels; *label; label++)
            for (guint j = 0; j < request->chunks->len && is_label(*label, resources[i]); j++)
                chunk_add_label(request_chunk(request, j), g_strdelimit(*label, "+", '|'));
    }
    return true;
}

/* All the pieces become one. The request keeps its node count, which is what limits go by. */
static bool put_on_one_node(struct request *request, GError **error)
{
    struct chunk *whole = request_chunk(request, 0);

    whole->ranks *= whole->count;
    for (guint i = 1; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);

        whole->ranks += chunk->ranks * chunk->count;
        for (char **label = chunk->labels; *label; label++)
            chunk_add_label(whole, *label);
        if (g_strv_length(whole->labels) > MOST_LABELS)
            return refuse_resource(
                error, "place",
                "Chunks on one node may name at most " G_STRINGIFY(MOST_LABELS) " properties");
    }
    whole->count = 1;
    whole->each = request->total;
    g_array_set_size(request->chunks, 1);
    return true;
}

static bool ask_for_place(struct request *request, const struct attrs *job, GError **error)
{
    struct place_rule place = {request->arrangement};
    g_autofree char *fault = NULL;

    if (!place_parse(resource_asked(job, "place") ?: "", &place, &fault))
        return refuse_resource(error, "place", fault);
    request->arrangement = place.on_one_node ? ARRANGE_FREELY : place.arrangement;
    request->exclusive |= place.exclusive;
    for (guint i = 0; request->arrangement == ARRANGE_APART && i < request->chunks->len; i++)
        request_chunk(request, i)->loose = false;
    return !place.on_one_node || put_on_one_node(request, error);
}

static void ask_for_access(struct request *request, const struct attrs *job)
{
    g_autofree char *policy = g_ascii_strdown(resource_asked(job, "naccesspolicy") ?: "shared", -1);
    bool alone = list_contains("singlejob,singletask", policy);

    request->exclusive |= alone || attrs_is_true(job, "node_exclusive");
    if (!alone && !text_equal(policy, "shared")) {
        g_autofree char *word = g_strconcat("naccesspolicy=", policy, NULL);

        request_pass_over(request, word);
    }
}

/* Some forty names are looked up, and most of a job's attributes are none of them. */
static struct attrs what_is_asked(const struct attrs *job)
{
    struct attrs asked = {0};

    ATTRS_FOREACH (each, job)
        if (attrs_member_of(each.name, "Resource_List") || text_equal(each.name, "node_exclusive"))
            attrs_append(&asked, each.name, each.value);
    return asked;
}

struct request *request_at_site(const struct metrics *metrics, const struct attrs *attributes,
                                GError **error)
{
    g_auto(Attrs) asked = what_is_asked(attributes);
    const struct attrs *job = &asked;
    g_autoptr(Request) request = resource_asked(job, "pe") || resource_asked(job, "pe_slots")
                                   ? request_from_pe(job, error)
                               : resource_asked(job, "slots")  ? ask_in_slots(metrics, job, error)
                               : resource_asked(job, "select") ? ask_in_chunks(metrics, job, error)
                                                               : ask_for_cpus(job, error);

    if (!request || !ask_for_gpus(request, job, error) || !ask_for_memory(request, job, error)
        || !ask_for_ranks(request, job, error) || !ask_for_labels(request, job, error))
        return NULL;
    request->metrics = metrics;
    ask_for_site_metrics(request, job);
    request_add_up(request);
    if (!ask_for_place(request, job, error))
        return NULL;
    ask_for_access(request, job);
    return g_steal_pointer(&request);
}

struct request *request_from_job(const struct attrs *attributes, GError **error)
{
    return request_at_site(NULL, attributes, error);
}
