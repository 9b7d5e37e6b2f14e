/* The one form that every way of asking for resources is parsed into: a list of chunks. */
#pragma once

#include <glib.h>

#include "lib/model/amounts.h"
#include "lib/model/attrs.h"

/* `count` equal pieces of a job. A piece is never split between nodes. */
struct chunk {
    int64_t count;
    struct amounts each;
    GStrv labels; /* the node's name or properties: it must have them all */
    bool loose;   /* from procs=: shares nodes under every policy, and does not count as nodes */
};

struct request {
    GArray *chunks;
    int64_t node_count;
    struct amounts total;
    bool has_gpu_mode; /* such as exclusive_process */
};

/* Parses the value of nodes=. On failure, `fault` (which may be NULL) says what is wrong. */
struct request *request_from_nodes(const char *text, char **fault);
/* The text of one resource in a job's Resource_List, or NULL. */
const char *resource_asked(const struct attrs *job, const char *resource);
/* What a job's Resource_List asks for. One that names no size asks for one CPU. */
struct request *request_from_job(const struct attrs *job, GError **error);
/* Text that is equal for requests that ask for the same. */
char *request_key(const struct request *request);

static inline struct chunk *request_chunk(const struct request *request, guint i)
{
    return &g_array_index(request->chunks, struct chunk, i);
}

static inline int64_t request_pieces(const struct request *request)
{
    int64_t pieces = 0;

    for (guint i = 0; i < request->chunks->len; i++)
        pieces += request_chunk(request, i)->count;
    return pieces;
}

static inline int64_t request_cpus(const struct request *request)
{
    return request->total.of[METRIC_CPUS] / AMOUNT_ONE;
}

void request_free(struct request *request);
typedef struct request Request;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)
