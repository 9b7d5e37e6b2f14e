/* qstat's layouts. Tools parse them, so each is TORQUE's to the column. */
#pragma once

#include "clients/common/json.h"

/* The state of one run of qstat's output. */
struct sheet {
    const char *server; /* whose objects are being listed */
    bool unfolded;      /* -1 */
    bool with_nodes;    /* -n */
    bool with_comment;  /* -s */
    bool uncut;         /* -w and -l */
    bool whole_users;   /* -u: tools count the rows that have the name */
    char memory_unit;   /* G or M, for those flags */
    bool pro_form;      /* of jobs */
    struct document document;
    int64_t running; /* the totals of -q */
    int64_t queued;
};

struct layout {
    enum object_kind kind;
    const char *wanted;                /* its attributes, or NULL for all */
    void (*open)(struct sheet *sheet); /* before the first row; may be NULL */
    void (*row)(struct sheet *sheet, const struct object_status *object);
    void (*close)(struct sheet *sheet); /* after the last; may be NULL */
    bool even_if_empty;
};

static inline const char *cell(const struct object_status *object, const char *name,
                               const char *fallback)
{
    return attrs_get(&object->attributes, name) ?: fallback;
}

/* A size in the unit of -G or -M, if one was given. */
char *size_cell(const struct sheet *sheet, const char *size);

extern const struct layout layout_jobs;
extern const struct layout layout_jobs_wide;
extern const struct layout layout_jobs_full;
extern const struct layout layout_jobs_xml;
extern const struct layout layout_jobs_json;
extern const struct layout layout_queues_json;
extern const struct layout layout_server_json;
extern const struct layout layout_queues;
extern const struct layout layout_queue_limits;
extern const struct layout layout_queues_full;
extern const struct layout layout_server;
extern const struct layout layout_server_full;
