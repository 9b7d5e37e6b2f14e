#include "lib/model/request.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"

/* These keep every product of a count and an amount within 64 bits. */
#define MOST_PIECES 10000000
#define MOST_MEMORY amount_from(METRIC_MEMORY, INT64_C(1) << 60)

/* Of one chunk, or of feature=. */
#define MOST_LABELS 32
#define MOST_CHUNKS 10000

G_GNUC_PRINTF(2, 3) static bool malformed(char **fault, const char *format, ...)
{
    if (fault)
        *fault = FORMAT_ARGUMENTS(format);
    return false;
}

static void clear_chunk(void *chunk)
{
    g_strfreev(((struct chunk *)chunk)->labels);
}

static struct request *request_new(void)
{
    struct request *request = g_new0(struct request, 1);

    request->chunks = g_array_new(FALSE, FALSE, sizeof(struct chunk));
    g_array_set_clear_func(request->chunks, clear_chunk);
    return request;
}

static struct chunk *add_chunk(struct request *request, int64_t count, int64_t cpus)
{
    struct chunk chunk = {count, {{[METRIC_CPUS] = cpus * AMOUNT_ONE}}, g_new0(char *, 1), false};

    g_array_append_val(request->chunks, chunk);
    return request_chunk(request, request->chunks->len - 1);
}

static void add_label(struct chunk *chunk, const char *label)
{
    guint count = g_strv_length(chunk->labels);

    if (g_strv_contains((const char *const *)chunk->labels, label))
        return;
    chunk->labels = g_renew(char *, chunk->labels, count + 2);
    chunk->labels[count] = g_strdup(label);
    chunk->labels[count + 1] = NULL;
}

static void add_up(struct request *request)
{
    request->node_count = 0;
    request->total = (struct amounts){0};
    for (guint i = 0; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);

        request->node_count += chunk->loose ? 0 : chunk->count;
        amounts_add(&request->total, &chunk->each, chunk->count);
    }
}

/* TORQUE's words for how a chunk's GPUs are to be set up. */
static bool is_gpu_mode(const char *word)
{
    return list_contains("default,shared,exclusive,exclusive_thread,exclusive_process,reseterr",
                         word);
}

static bool parse_option(struct chunk *chunk, const char *option, char **fault)
{
    static const struct {
        const char *prefix;
        enum metric metric;
        int least;
    } counted[] = {{"ppn=", METRIC_CPUS, 1}, {"gpus=", METRIC_GPUS, 0}};

    for (size_t i = 0; i < G_N_ELEMENTS(counted); i++) {
        int64_t count;

        if (!g_str_has_prefix(option, counted[i].prefix))
            continue;
        if (!parse_integer(option + strlen(counted[i].prefix), counted[i].least, RANGES_MAX_INDEX,
                           &count))
            return malformed(fault, "'%s' needs a whole number from %d to %d", option,
                             counted[i].least, RANGES_MAX_INDEX);
        chunk->each.of[counted[i].metric] = count * AMOUNT_ONE;
        return true;
    }
    if (strchr(option, '='))
        return malformed(fault,
                         "'%s' cannot follow a colon; only ppn=, gpus= and properties can. "
                         "Put a comma before another resource",
                         option);
    if (!text_is_word(option, "-_."))
        return malformed(fault, "'%s' is not the name of a node or a property", option);
    add_label(chunk, option);
    return true;
}

static bool parse_chunk(struct request *request, const char *text, char **fault)
{
    g_auto(GStrv) words = g_strsplit(text, ":", -1);
    struct chunk *chunk = add_chunk(request, 1, 1);
    char **word = words;

    if (!*word)
        return malformed(fault, "there is nothing on one side of a '+'");
    if ((*word)[strspn(*word, "-0123456789")] == '\0'
        && !parse_integer(*word++, 1, MOST_PIECES, &chunk->count))
        return malformed(fault, "the number of nodes must be from 1 to %d", MOST_PIECES);
    if (g_strv_length(words) > MOST_LABELS)
        return malformed(fault, "a chunk may have at most %d properties", MOST_LABELS);
    if (strstr(text, "ppn=") != g_strrstr(text, "ppn=")
        || strstr(text, "gpus=") != g_strrstr(text, "gpus="))
        return malformed(fault, "'%s' gives a number twice", text);
    for (; *word; word++)
        if (strstr(text, "gpus=") && is_gpu_mode(*word))
            request->has_gpu_mode = true;
        else if (!parse_option(chunk, *word, fault))
            return false;
    return true;
}

/* 1+1+1 is 3, and is far less work for the resolver that way. */
static void merge_last_chunk(struct request *request)
{
    guint last = request->chunks->len - 1;
    const struct chunk *chunk = request_chunk(request, last);
    struct chunk *previous = last ? request_chunk(request, last - 1) : NULL;

    if (previous && memcmp(&previous->each, &chunk->each, sizeof chunk->each) == 0
        && g_strv_equal((const char *const *)previous->labels,
                        (const char *const *)chunk->labels)) {
        previous->count += chunk->count;
        g_array_remove_index(request->chunks, last);
    }
}

struct request *request_from_nodes(const char *text, char **fault)
{
    g_autoptr(Request) request = request_new();
    g_auto(GStrv) parts = g_strsplit(text, "+", -1);

    if (g_strv_length(parts) > MOST_CHUNKS) {
        malformed(fault, "it may have at most %d chunks", MOST_CHUNKS);
        return NULL;
    }

    for (char **part = parts; *part; part++) {
        if (!parse_chunk(request, *part, fault))
            return NULL;
        merge_last_chunk(request);
    }
    add_up(request);
    if (request->node_count < 1 || request->node_count > MOST_PIECES) {
        malformed(fault, "the number of nodes must be from 1 to %d", MOST_PIECES);
        return NULL;
    }
    return g_steal_pointer(&request);
}

const char *resource_asked(const struct attrs *job, const char *resource)
{
    return attrs_get_member(job, "Resource_List", resource);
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
        add_chunk(request, 1, MAX(ncpus, 1));
    if (procs)
        add_chunk(request, procs, 1)->loose = true;
    add_up(request);
    return request;
}

static bool ask_for_gpus(struct request *request, const struct attrs *job, GError **error)
{
    int64_t gpus = asked_number(job, "Resource_List.gpus");
    struct chunk *first = request_chunk(request, 0);

    if (!gpus)
        return true;
    if (request->chunks->len > 1 || first->count > 1 || first->each.of[METRIC_GPUS])
        return refuse_resource(error, "gpus",
                               "gpus= by itself is for a job on one node. "
                               "Otherwise give the GPUs of each node, as in nodes=2:ppn=4:gpus=1");
    first->each.of[METRIC_GPUS] = gpus * AMOUNT_ONE;
    return true;
}

/* mem is for the whole job and pmem for each CPU. Each CPU brings the larger share with it. */
static bool ask_for_memory(struct request *request, const struct attrs *job, GError **error)
{
    int64_t cpus = request_cpus(request);
    int64_t whole = amount_from(METRIC_MEMORY, asked_number(job, "Resource_List.mem"));
    int64_t each = amount_from(METRIC_MEMORY, asked_number(job, "Resource_List.pmem"));

    g_assert(cpus > 0);
    if (each > MOST_MEMORY / cpus)
        return refuse_resource(error, "pmem",
                               "pmem times the number of CPUs is more than any machine has");
    for (guint i = 0; i < request->chunks->len; i++) {
        struct amounts *piece = &request_chunk(request, i)->each;

        piece->of[METRIC_MEMORY] = MAX(each, whole / cpus) * (piece->of[METRIC_CPUS] / AMOUNT_ONE);
    }
    return true;
}

static bool ask_for_labels(struct request *request, const struct attrs *job, GError **error)
{
    static const char *const resources[] = {"host", "feature", "neednodes"};

    for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
        g_auto(GStrv) labels = g_strsplit_set(resource_asked(job, resources[i]) ?: "", ":,", -1);

        if (g_strv_length(labels) > MOST_LABELS)
            return refuse_resource(error, resources[i],
                                   "It may name at most " G_STRINGIFY(MOST_LABELS) " properties");
        for (char **label = labels; *label; label++)
            for (guint j = 0; j < request->chunks->len; j++)
                add_label(request_chunk(request, j), *label);
    }
    return true;
}

struct request *request_from_job(const struct attrs *job, GError **error)
{
    g_autoptr(Request) request = ask_for_cpus(job, error);

    if (!request || !ask_for_gpus(request, job, error) || !ask_for_memory(request, job, error)
        || !ask_for_labels(request, job, error))
        return NULL;
    add_up(request);
    return g_steal_pointer(&request);
}

char *request_key(const struct request *request)
{
    GString *key = g_string_new(NULL);

    for (guint i = 0; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);

        g_string_append_printf(key, "%c%" PRId64, chunk->loose ? '~' : '+', chunk->count);
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            g_string_append_printf(key, " %" PRId64, chunk->each.of[metric]);
        for (char **label = chunk->labels; *label; label++)
            g_string_append_printf(key, " :%s", *label);
    }
    return g_string_free(key, FALSE);
}

void request_free(struct request *request)
{
    g_array_unref(request->chunks);
    g_free(request);
}
