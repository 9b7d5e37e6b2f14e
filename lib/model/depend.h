/* A job's dependencies, and their text: afterok:12.head:13.head,afternotokarray:14[][2].head,on:1
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What has to happen to the job that comes first. */
enum milestone {
    MILESTONE_START,
    MILESTONE_OK,
    MILESTONE_NOT_OK,
    MILESTONE_END,
};

struct dependency {
    enum milestone milestone;
    bool before;   /* the other job is the one that waits */
    bool by_tasks; /* one of the kinds that end in "array" */
    char *job_id;
    int64_t task_count; /* to which it has to happen; 0 for all */
};

/* A set of kinds has a bit for each. */
#define KINDS_OF_ONE_DIRECTION 8
#define BEFORE_KINDS (~0U << KINDS_OF_ONE_DIRECTION)

struct depend {
    GArray *terms;
    int64_t on;       /* how many more jobs are to name it with a before kind */
    unsigned dropped; /* after kinds that are named without jobs, to be rid of them; then it has
                         nothing else */
};

struct depend *depend_new(void);
/* NULL if it is malformed. `fault`, which may be NULL, then says how. */
struct depend *depend_parse(const char *text, char **fault);
bool depend_is_well_formed(const char *text, char **fault);
/* NULL if there is nothing in it. */
char *depend_format(const struct depend *depend);
/* One term, as in afterok:12.head. */
char *dependency_format(const struct dependency *term);
/* Adds a copy. */
void depend_add(struct depend *depend, struct dependency term);
/* Removes the terms of these kinds, another's `dropped` or BEFORE_KINDS. Says whether it had any.
 */
bool depend_drop(struct depend *depend, unsigned kinds);
void depend_free(struct depend *depend);

static inline struct dependency *depend_term(const struct depend *depend, guint index)
{
    return &g_array_index(depend->terms, struct dependency, index);
}

typedef struct depend Depend;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Depend, depend_free)
