/* The ways in which pbsnodes shows nodes. */
#pragma once

#include "clients/common/json.h"

/* The state of one run of output. */
struct page {
    const char *server;
    const struct selection *selection; /* -l */
    bool with_notes;                   /* -n */
    bool json;
    struct document document;
    GPtrArray *suspended; /* the ids of such jobs, for -Sj */
};

struct view {
    const char *wanted;              /* its attributes, or NULL for those of a plain listing */
    void (*open)(struct page *page); /* may be NULL */
    void (*show)(struct page *page, const struct object_status *node);
    void (*close)(struct page *page); /* may be NULL */
};

/* The nodes that a word after -l stands for, or NULL. "" gives those that are down or offline. */
const struct selection *selection_named(const char *word);
/* A node's name, then its attributes, a line each. */
void print_block(const char *name, const struct attrs *attributes);

extern const struct view view_lines;
extern const struct view view_blocks;
extern const struct view view_xml;
extern const struct view view_diagnosis;
/* PBS Pro's, as text or as JSON. */
extern const struct view view_pro_blocks;
extern const struct view view_summary;
extern const struct view view_job_summary;
