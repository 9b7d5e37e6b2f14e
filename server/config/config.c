#include "server/config/config.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/config/slots.h"

#define KEY_SERVER "server"
#define KEY_NUMBERING "numbering"
#define LONGEST_QUEUE_NAME 64
#define LONGEST_WARNING 500
#define PLANS_UNHEEDED                                                                             \
    "a resource plan's shares, limits and placement have no effect under an external scheduler"

void add_warning(GPtrArray *warnings, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    g_ptr_array_add(warnings, g_strndup(text, MIN(strlen(text), LONGEST_WARNING)));
}

static void write_settings(struct batch *batch, const char *server_name,
                           const struct attrs *settings)
{
    g_auto(Attrs) notes = {0};

    attrs_set(&notes, "name", server_name);
    batch_put_record(batch, TABLE_SETTINGS, key_from_text(KEY_SERVER),
                     &(struct record){*settings, notes});
}

/* A record of its own, because it changes with every job. */
static void write_numbering(struct batch *batch, uint64_t next_job_number)
{
    g_auto(record) stored = {0};

    attrs_set_number(&stored.attributes, "next_job_number", (int64_t)next_job_number);
    batch_put_record(batch, TABLE_SETTINGS, key_from_text(KEY_NUMBERING), &stored);
}

void config_write_first(struct batch *batch, const char *server_name, uint64_t next_job_number)
{
    write_settings(batch, server_name, &(struct attrs){0});
    write_numbering(batch, next_job_number);
}

static void free_queue(void *data)
{
    struct queue *queue = data;

    attrs_clear(&queue->attributes);
    g_free(queue->name);
    g_free(queue);
}

static int compare_names(const void *a, const void *b, void *unused)
{
    return strcmp(a, b);
}

void config_init(struct config *config, struct world *world)
{
    *config =
        (struct config){world, .queues = g_tree_new_full(compare_names, NULL, NULL, free_queue)};
    config->policy = policy_read(&config->settings);
    catalogue_init(&config->catalogue);
}

void config_clear(struct config *config)
{
    catalogue_clear(&config->catalogue);
    g_tree_unref(config->queues);
    attrs_clear(&config->settings);
    g_free(config->server_name);
}

static void adopt_settings(struct config *config, struct attrs *settings)
{
    const char *policy = attribute_value(&server_attributes, settings, "node_match_policy");

    config->match_policy = text_equal(policy, "pack")      ? MATCH_PACK
                         : text_equal(policy, "exactnode") ? MATCH_EXACTNODE
                                                           : MATCH_FLEXIBLE;
    attrs_move(&config->settings, settings);
    config->policy = policy_read(&config->settings);
    config->gang_slice_us = config_number(config, "gang_slice", 0);
    config->gang_rows = (guint)config_number(config, "gang_rows", 0);
    config->epoch++;
}

static struct queue *adopt_queue(struct config *config, const char *name, struct attrs *attributes)
{
    struct queue *queue = g_tree_lookup(config->queues, name);

    if (!queue) {
        queue = g_memdup2(&(struct queue){g_strdup(name)}, sizeof *queue);
        g_tree_insert(config->queues, queue->name, queue);
    }
    queue->is_routing = text_equal(attrs_get(attributes, "queue_type"), "Route");
    config->time_shared_queues += attrs_is_true(attributes, "time_sharing") - queue->time_sharing;
    queue->time_sharing = attrs_is_true(attributes, "time_sharing");
    config->has_had_slots |= slots_default(attributes) != NULL;
    attrs_move(&queue->attributes, attributes);
    queue->resource_plan =
        queue->is_routing ? NULL : attrs_get(&queue->attributes, "resource_plan");
    config->epoch++;
    return queue;
}

void config_load_settings(struct config *config, const char *key, struct record *stored)
{
    if (text_equal(key, KEY_NUMBERING)) {
        config->next_job_number =
            (uint64_t)attrs_get_number(&stored->attributes, "next_job_number", 0);
    } else if (text_equal(key, KEY_SERVER)) {
        config->server_name = g_strdup(attrs_get(&stored->notes, "name"));
        adopt_settings(config, &stored->attributes);
    } else {
        catalogue_load(&config->catalogue, key, &stored->attributes);
    }
}

void config_load_queue(struct config *config, const char *name, struct record *stored)
{
    adopt_queue(config, name, &stored->attributes);
}

int64_t config_number(const struct config *config, const char *name, int64_t fallback)
{
    return attribute_number(&server_attributes, &config->settings, name, fallback);
}

int64_t config_queue_number(const struct config *config, const struct queue *queue,
                            const char *name)
{
    int64_t own = queue ? attrs_get_number(&queue->attributes, name, -1) : -1;

    return own >= 0 ? own : config_number(config, name, 0);
}

uint64_t config_take_job_number(struct config *config)
{
    write_numbering(config->world->batch, config->next_job_number + 1);
    return config->next_job_number++;
}

static void raise_job_number(struct config *config, int64_t number, GPtrArray *warnings)
{
    if ((uint64_t)number < config->next_job_number) {
        add_warning(warnings, "next_job_number stays %" PRIu64 ": job numbers are never reused",
                    config->next_job_number);
        return;
    }
    config->next_job_number = (uint64_t)number;
    write_numbering(config->world->batch, config->next_job_number);
}

static void warn_of_scheduler(const struct config *config, const struct attrs *settings,
                              GPtrArray *warnings)
{
    static const char *const of_external[] = {"scheduler_host", "scheduler_port",
                                              "scheduler_iteration"};
    bool is_external = text_equal(attrs_get(settings, "scheduler"), "external");

    if (is_external && !config->policy.is_external && config->time_shared_queues)
        add_warning(warnings, "time_sharing has no effect under an external scheduler");
    if (is_external && !config->policy.is_external
        && g_tree_nnodes(catalogue_objects(&config->catalogue, OBJECT_PLAN)))
        add_warning(warnings, PLANS_UNHEEDED);
    for (size_t i = 0; !is_external && i < G_N_ELEMENTS(of_external); i++) {
        const char *value = attrs_get(settings, of_external[i]);

        if (value && !text_equal(value, attrs_get(&config->settings, of_external[i])))
            add_warning(warnings, "%s has no effect: it is for scheduler = external",
                        of_external[i]);
    }
}

bool config_set_settings(struct config *config, struct attrs *settings, GPtrArray *warnings,
                         GError **error)
{
    const char *default_queue = attrs_get(settings, "default_queue");
    int64_t number = attrs_get_number(settings, "next_job_number", -1);

    if (default_queue && !config_find_queue(config, default_queue, error))
        return false;
    if (number >= 0)
        raise_job_number(config, number, warnings);
    attrs_set(settings, "next_job_number", NULL);
    warn_of_scheduler(config, settings, warnings);
    adopt_settings(config, settings);
    write_settings(config->world->batch, config->server_name, &config->settings);
    return true;
}

static gboolean list_name(void *name, void *queue, void *list)
{
    g_string_append_printf(list, "%s%s", ((GString *)list)->len ? ", " : "", (char *)name);
    return FALSE;
}

struct queue *config_find_queue(const struct config *config, const char *name, GError **error)
{
    struct queue *queue = g_tree_lookup(config->queues, name);

    if (!queue && error) {
        g_autoptr(GString) names = g_string_new(NULL);

        g_tree_foreach(config->queues, list_name, names);
        refuse(error, PBSE_UNKQUE, "There is no queue '%s'. %s%s", name,
               names->len ? "The queues are: " : "Make one with qmgr's: create queue", names->str);
    }
    return queue;
}

static bool check_queue_name(const char *name, GError **error)
{
    if (g_ascii_isalpha(*name) && text_is_word(name, "-_.") && strlen(name) <= LONGEST_QUEUE_NAME)
        return true;
    return refuse(error, PBSE_IVALREQ,
                  "A queue's name is a letter, then up to %d letters, digits, '-', '_' or '.'",
                  LONGEST_QUEUE_NAME - 1);
}

static bool check_queue_complete(const struct attrs *attributes, GError **error)
{
    const char *type = attrs_get(attributes, "queue_type");

    if (!attrs_is_true(attributes, "enabled"))
        return true;
    if (!type)
        return refuse(error, PBSE_QUENOEN,
                      "An enabled queue needs a type, such as: queue_type = Execution");
    if (text_equal(type, "Route") && !attrs_get(attributes, "route_destinations"))
        return refuse(error, PBSE_QUENOEN, "An enabled routing queue needs route_destinations");
    return true;
}

bool config_set_queue(struct config *config, const char *name, struct attrs *attributes,
                      GPtrArray *warnings, GError **error)
{
    if (!check_queue_name(name, error) || !check_queue_complete(attributes, error)
        || !slots_check_queue(&config->catalogue, attributes, error))
        return false;

    const struct queue *old = config_find_queue(config, name, NULL);

    if (config->policy.is_external && attrs_get(attributes, "resource_plan")
        && !(old && old->resource_plan))
        add_warning(warnings, PLANS_UNHEEDED);
    attrs_set_number(attributes, "mtime", world_seconds(config->world));

    const struct queue *queue = adopt_queue(config, name, attributes);

    batch_put_record(config->world->batch, TABLE_QUEUES, key_from_text(name),
                     &(struct record){queue->attributes});
    return true;
}

void config_delete_queue(struct config *config, struct queue *queue, GPtrArray *warnings)
{
    if (text_equal(attrs_get(&config->settings, "default_queue"), queue->name)) {
        add_warning(warnings, "%s was the default queue, so jobs must now name one", queue->name);
        attrs_set(&config->settings, "default_queue", NULL);
        write_settings(config->world->batch, config->server_name, &config->settings);
    }
    batch_delete(config->world->batch, TABLE_QUEUES, key_from_text(queue->name));
    config->time_shared_queues -= queue->time_sharing;
    g_tree_remove(config->queues, queue->name);
    config->epoch++;
}
