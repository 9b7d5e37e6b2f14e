/* The gang matrix as the server's and the nodes' attributes give it. */
#pragma once

#include <jansson.h>

#include "lib/client/client.h"

struct gang_job {
    char *id;
    guint row;
    double share;
    GArray *runs;  /* the rows in which it runs */
    GArray *turns; /* those that its CPUs rotate through */
    guint cpu_count;
    char letter;
};

struct gang_cpu {
    bool is_ordinary; /* an ordinary job has it */
    GPtrArray *jobs;
};

/* A figure that has not been measured. */
#define NO_FIGURE INT64_MIN

struct gang_node {
    char *name;
    char *state;
    guint cpu_count;
    struct gang_cpu *cpus;
    int64_t clock_offset_us;
    int64_t clock_error_us;
    int64_t switch_us;
};

struct picture {
    char *slice; /* in seconds */
    int64_t row_limit;
    guint row_count;
    GPtrArray *jobs; /* in the order of their ids */
    GHashTable *jobs_by_id;
    GPtrArray *nodes;
};

/* `names` are of nodes or :PROPERTY; "" is all. */
bool picture_take(struct picture *picture, struct client *client, char *const *names,
                  GError **error);
/* The same for nodes whose names commas part. Those that are gone are left out. */
bool picture_take_named(struct picture *picture, struct client *client, const char *names,
                        GError **error);
void picture_clear(struct picture *picture);

/* The job whose row it is, else one that runs in it too, else NULL. */
const struct gang_job *cpu_job_in_row(const struct gang_cpu *cpu, guint row);
/* Whether the row takes no time on that CPU. */
bool cpu_skips_row(const struct gang_cpu *cpu, guint row);

/* draw.c and json.c */
void picture_draw(const struct picture *picture);
json_t *picture_json(const struct picture *picture);
void picture_print_json(const struct picture *picture);

typedef struct picture Picture;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)
