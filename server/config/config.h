/* What administrators set, apart from nodes: the server's attributes and the queues. */
#pragma once

#include "lib/model/attribute.h"
#include "server/config/catalogue.h"
#include "server/config/policy.h"
#include "server/sched/resolver.h"
#include "server/world/world.h"

struct queue {
    char *name;
    struct attrs attributes;
    bool is_routing;
    bool time_sharing;
    const char *resource_plan; /* in its attributes, or NULL */
};

struct config {
    struct world *world;
    char *server_name;
    struct attrs settings;
    enum match_policy match_policy;
    struct policy policy;
    int64_t gang_slice_us;
    guint gang_rows;
    int time_shared_queues;
    bool has_had_slots; /* so a job may need no CPU */
    uint64_t next_job_number;
    GTree *queues; /* by name */
    struct catalogue catalogue;
    peer_id departing_manager; /* see access_review() */
    uint64_t epoch;            /* counts changes */
};

/* Writes the settings of a new store. The server's name, and so its job ids, never change. */
void config_write_first(struct batch *batch, const char *server_name, uint64_t next_job_number);

void config_init(struct config *config, struct world *world);
void config_clear(struct config *config);
/* These take what they need out of the record. */
void config_load_settings(struct config *config, const char *key, struct record *stored);
void config_load_queue(struct config *config, const char *name, struct record *stored);

static inline const struct metrics *config_metrics(const struct config *config)
{
    return &config->catalogue.metrics;
}

/* A server attribute as a number, else its default, else the fallback. */
int64_t config_number(const struct config *config, const char *name, int64_t fallback);
/* An attribute that a queue, which may be NULL, takes from the server unless it has its own. */
int64_t config_queue_number(const struct config *config, const struct queue *queue,
                            const char *name);
uint64_t config_take_job_number(struct config *config);
/* Checks and takes over a new set of server attributes. */
bool config_set_settings(struct config *config, struct attrs *settings, GPtrArray *warnings,
                         GError **error);

struct queue *config_find_queue(const struct config *config, const char *name, GError **error);
/* Checks and takes over a queue's new attributes, and makes the queue if there is none. */
bool config_set_queue(struct config *config, const char *name, struct attrs *attributes,
                      GPtrArray *warnings, GError **error);
void config_delete_queue(struct config *config, struct queue *queue, GPtrArray *warnings);

/* Adds a warning for the caller of a request. It is cut short: replies are stored with tokens. */
void add_warning(GPtrArray *warnings, const char *format, ...) G_GNUC_PRINTF(2, 3);
