#include "lib/model/request.h"

#include <inttypes.h>

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/fault.h"
#include "lib/model/request_parts.h"

static void clear_chunk(void *chunk)
{
    g_strfreev(((struct chunk *)chunk)->labels);
}

struct request *request_new(void)
{
    struct request *request = g_new0(struct request, 1);

    request->chunks = g_array_new(FALSE, FALSE, sizeof(struct chunk));
    g_array_set_clear_func(request->chunks, clear_chunk);
    return request;
}

struct chunk *request_add_chunk(struct request *request, int64_t count, int64_t cpus)
{
    struct chunk chunk = {count, {{[METRIC_CPUS] = cpus * AMOUNT_ONE}}, g_new0(char *, 1), false};

    g_array_append_val(request->chunks, chunk);
    return request_chunk(request, request->chunks->len - 1);
}

void chunk_add_label(struct chunk *chunk, const char *label)
{
    guint count = g_strv_length(chunk->labels);

    if (g_strv_contains((const char *const *)chunk->labels, label))
        return;
    chunk->labels = g_renew(char *, chunk->labels, count + 2);
    chunk->labels[count] = g_strdup(label);
    chunk->labels[count + 1] = NULL;
}

/* Ten million of the largest slots are more than 64 bits hold, and more than any cluster has. */
static int64_t sum_within_bounds(int64_t sum, int64_t each, int64_t count)
{
    return each > (INT64_MAX / 2 - sum) / count ? INT64_MAX / 2 : sum + each * count;
}

void request_add_up(struct request *request)
{
    request->node_count = 0;
    request->total = (struct amounts){0};
    for (guint i = 0; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);

        request->node_count += chunk->loose ? 0 : chunk->count;
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            if (chunk->each.of[metric])
                request->total.of[metric] = sum_within_bounds(request->total.of[metric],
                                                              chunk->each.of[metric], chunk->count);
    }
}

/* Returns the words that follow the count, if there is one. */
static char **take_count(struct chunk *chunk, char **words, char **fault)
{
    bool counted = *words && !(*words)[strspn(*words, "-0123456789")];

    if (!*words)
        malformed(fault, "there is nothing on one side of a '+'");
    else if (counted && !parse_integer(*words, 1, MOST_PIECES, &chunk->count))
        malformed(fault, "the number of nodes must be from 1 to %d", MOST_PIECES);
    else if (g_strv_length(words) > MOST_LABELS)
        malformed(fault, "a chunk may have at most %d properties", MOST_LABELS);
    else
        return words + counted;
    return NULL;
}

/* 1+1+1 is 3, and is far less work for the resolver that way. */
static void merge_last_chunk(struct request *request)
{
    guint last = request->chunks->len - 1;
    const struct chunk *chunk = request_chunk(request, last);
    struct chunk *previous = last ? request_chunk(request, last - 1) : NULL;

    if (previous && memcmp(&previous->each, &chunk->each, sizeof chunk->each) == 0
        && previous->ranks == chunk->ranks && previous->threads == chunk->threads
        && g_strv_equal((const char *const *)previous->labels,
                        (const char *const *)chunk->labels)) {
        previous->count += chunk->count;
        g_array_remove_index(request->chunks, last);
    }
}

struct request *request_from_chunks(const char *text, chunk_parser *parse, const void *context,
                                    char **fault)
{
    g_autoptr(Request) request = request_new();
    g_auto(GStrv) parts = g_strsplit(text, "+", -1);
    int64_t pieces = 0;

    if (g_strv_length(parts) > MOST_CHUNKS) {
        malformed(fault, "it may have at most %d chunks", MOST_CHUNKS);
        return NULL;
    }
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) words = g_strsplit(*part, ":", -1);
        struct chunk *chunk = request_add_chunk(request, 1, 1);
        char **options = take_count(chunk, words, fault);

        if (!options || !parse(request, chunk, options, context, fault))
            return NULL;
        pieces += chunk->count;
        merge_last_chunk(request);
    }
    if (pieces < 1 || pieces > MOST_PIECES) {
        malformed(fault, "the number of nodes must be from 1 to %d", MOST_PIECES);
        return NULL;
    }
    request_add_up(request);
    return g_steal_pointer(&request);
}

void request_pass_over(struct request *request, const char *word)
{
    request->unheeded = request->unheeded ?: g_strdup(word);
}

int64_t job_walltime_s(const struct attrs *job)
{
    const char *text = attrs_get(job, "Resource_List.walltime");
    int64_t seconds;

    return text && parse_duration(text, &seconds) ? seconds : 0;
}

struct request *request_copy(const struct request *request)
{
    struct request *copy = request_new();
    GArray *chunks = g_array_append_vals(copy->chunks, request->chunks->data, request->chunks->len);

    *copy = *request;
    copy->chunks = chunks;
    copy->unheeded = g_strdup(request->unheeded);
    copy->unknown = g_strdup(request->unknown);
    for (guint i = 0; i < chunks->len; i++)
        request_chunk(copy, i)->labels = g_strdupv(request_chunk(request, i)->labels);
    return copy;
}

static void append_site_amounts(GString *key, const struct amounts *amounts)
{
    for (int metric = FIRST_SITE_METRIC; metric < METRIC_COUNT; metric++)
        if (amounts->of[metric])
            g_string_append_printf(key, " %d=%" PRId64, metric, amounts->of[metric]);
}

char *request_key(const struct request *request)
{
    GString *key = g_string_new(request->in_slots ? "slots" : NULL);

    append_site_amounts(key, &request->shared);
    for (guint i = 0; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);

        g_string_append_printf(key, "%c%" PRId64, chunk->loose ? '~' : '+', chunk->count);
        for (int metric = 0; metric < FIRST_SITE_METRIC; metric++)
            g_string_append_printf(key, " %" PRId64, chunk->each.of[metric]);
        append_site_amounts(key, &chunk->each);
        for (char **label = chunk->labels; *label; label++)
            g_string_append_printf(key, " :%s", *label);
        if (chunk->threads)
            g_string_append_printf(key, " %" PRId64 "x%" PRId64, chunk->ranks, chunk->threads);
    }
    if (request->arrangement || request->exclusive)
        g_string_append_printf(key, " @%d%s", request->arrangement, request->exclusive ? "!" : "");
    return g_string_free(key, FALSE);
}

void request_free(struct request *request)
{
    g_array_unref(request->chunks);
    g_free(request->unheeded);
    g_free(request->unknown);
    g_free(request);
}
