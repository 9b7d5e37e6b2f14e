/* The one form that every way of asking for resources is parsed into: a list of chunks. */
#pragma once

#include <glib.h>
#include <string.h>

#include "lib/model/amounts.h"
#include "lib/model/attrs.h"

/* `count` equal pieces of a job. A piece is never split between nodes. */
struct chunk {
    int64_t count;
    struct amounts each;
    GStrv labels; /* names or properties, which the node must all have; see label_is_choice() */
    bool loose;   /* from procs=: shares nodes under every policy, and does not count as nodes */
    /* From select=. Without it both are 0, and the node file has a line for each CPU. */
    int64_t ranks;   /* its lines in the node file */
    int64_t threads; /* of each rank */
};

enum arrangement {
    ARRANGE_BY_POLICY, /* the server's node_match_policy */
    ARRANGE_FREELY,
    ARRANGE_APART,
    ARRANGE_EVENLY, /* a piece to each node in turn */
};

/* A label such as n1|gpu-* is met by a node that has any one of those. */
static inline bool label_is_choice(const char *label)
{
    return strpbrk(label, "|*") != NULL;
}

struct request {
    GArray *chunks;
    int64_t node_count;
    struct amounts total;  /* of the chunks */
    struct amounts shared; /* what it takes of the metrics that the cluster has, and no node */
    const struct metrics *metrics;
    char *unknown; /* the name of a metric that is none of those, or NULL */
    bool in_slots;
    bool has_gpu_mode; /* such as exclusive_process */
    bool in_chunks;    /* from select=, whose count is not bounded by the number of nodes */
    enum arrangement arrangement;
    bool exclusive; /* no other job runs on its nodes at the same time */
    char *unheeded; /* a part that has no effect, or NULL */
};

/* Parses the value of nodes=. On failure, `fault` (which may be NULL) says what is wrong. */
struct request *request_from_nodes(const char *text, char **fault);
/* The text of one resource in a job's Resource_List, or NULL. */
const char *resource_asked(const struct attrs *job, const char *resource);
/* Whether a resource is one of the ways to give a job's size, such as nodes or select. */
bool resource_is_size(const char *resource);
/* In how many of those ways a job gives it. */
int job_sizes_given(const struct attrs *job);
/* What a job's Resource_List asks for. One that names no size asks for one CPU. */
struct request *request_at_site(const struct metrics *metrics, const struct attrs *attributes,
                                GError **error);
/* The same without the site's own metrics, which only the server knows. */
struct request *request_from_job(const struct attrs *attributes, GError **error);
/* A job's walltime, or 0 for none. */
int64_t job_walltime_s(const struct attrs *job);
struct request *request_copy(const struct request *request);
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

/* A fraction counts as one more. */
static inline int64_t request_cpus(const struct request *request)
{
    return amount_rounded_up(request->total.of[METRIC_CPUS]);
}

/* Whether each piece has one or more whole CPUs. Only slots can be otherwise. */
static inline bool request_has_whole_cpus(const struct request *request)
{
    int64_t each = request_chunk(request, 0)->each.of[METRIC_CPUS];

    return each && each % AMOUNT_ONE == 0;
}

/* What it takes of the nodes and of the cluster. */
static inline struct amounts request_all(const struct request *request)
{
    struct amounts all = request->total;

    amounts_add(&all, &request->shared, 1);
    return all;
}

void request_free(struct request *request);
typedef struct request Request;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)
