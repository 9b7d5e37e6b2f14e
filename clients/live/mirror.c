#include "clients/live/mirror.h"

#include <string.h>

#include "clients/live/tasks.h"
#include "clients/policy/nodes.h"
#include "lib/base/text.h"

const struct interest mirror_interests[] = {
    {OBJECT_SERVER, "server_state"},
    {OBJECT_NODE, "state,np,gpus,resources_assigned,gang_jobs"},
    {OBJECT_JOB, "job_state,Job_Name,euser,queue,array_state_count,reserved_start"},
    {0},
};

static void free_node(void *node)
{
    g_free(((struct live_node *)node)->name);
    g_free(node);
}

static int compare_names(const void *a, const void *b, void *unused)
{
    return strverscmp(((const struct live_node *)a)->name, ((const struct live_node *)b)->name);
}

/* A job starts with its number, so a number will do for a key. */
static int compare_numbers(const void *a, const void *b, void *unused)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;

    return (x > y) - (x < y);
}

static GTree *job_set_new(void)
{
    return g_tree_new_full(compare_numbers, NULL, g_free, NULL);
}

static void make_empty(struct mirror *mirror)
{
    mirror->nodes = g_sequence_new(free_node);
    mirror->reserved = job_set_new();
    for (enum job_phase phase = 0; phase < PHASE_COUNT; phase++)
        mirror->jobs[phase] = job_set_new();
}

static void clear(struct mirror *mirror)
{
    g_clear_pointer(&mirror->server, g_free);
    g_sequence_free(mirror->nodes);
    g_tree_unref(mirror->reserved);
    for (enum job_phase phase = 0; phase < PHASE_COUNT; phase++)
        g_tree_unref(mirror->jobs[phase]);
}

struct mirror *mirror_new(void)
{
    struct mirror *mirror = g_new0(struct mirror, 1);

    make_empty(mirror);
    return mirror;
}

static void reset(void *context)
{
    struct mirror *mirror = context;

    clear(mirror);
    make_empty(mirror);
    mirror->changes++;
}

static void drop(void *context, enum object_kind kind, const char *name)
{
    struct mirror *mirror = context;
    uint64_t number = g_ascii_strtoull(name, NULL, 10);
    GSequenceIter *node = kind == OBJECT_NODE ? g_sequence_lookup(
                              mirror->nodes, &(struct live_node){(char *)name}, compare_names, NULL)
                                              : NULL;

    mirror->changes++;
    if (node)
        g_sequence_remove(node);
    if (kind != OBJECT_JOB)
        return;
    g_tree_remove(mirror->reserved, &number);
    for (enum job_phase phase = 0; phase < PHASE_COUNT; phase++)
        g_tree_remove(mirror->jobs[phase], &number);
}

struct live_node live_node_of(const struct object_status *object)
{
    const char *state = object_text(object, "state", "");

    return (struct live_node){
        object->name,
        node_maui_state(object),
        node_cpus(object),
        node_busy_cpus(object),
        object_number(object, "gpus", 0),
        object_number(object, "resources_assigned.ngpus", 0),
        !list_contains(state, "down") && !list_contains(state, "offline"),
        object_text(object, "gang_jobs", NULL) != NULL,
    };
}

static void add_node(struct mirror *mirror, const struct object_status *object)
{
    struct live_node node = live_node_of(object);

    node.name = g_strdup(node.name);
    g_sequence_insert_sorted(mirror->nodes, g_memdup2(&node, sizeof node), compare_names, NULL);
}

static void add_to_set(GTree *set, const struct object_status *object)
{
    const char *name = object_text(object, "Job_Name", "");
    size_t size = strlen(name) + 1;
    struct live_job *job = g_malloc(sizeof *job + size);

    *job = (struct live_job){g_ascii_strtoull(object->name, NULL, 10),
                             g_intern_string(object_text(object, "euser", "")),
                             g_intern_string(object_text(object, "queue", ""))};
    memcpy(job->name, name, size);
    g_tree_insert(set, job, job);
}

static void add_job(struct mirror *mirror, const struct object_status *job)
{
    const char *state = object_text(job, "job_state", "");
    enum job_phase phase = text_equal(state, "C")        ? PHASE_ENDED
                         : list_contains("R,S,E", state) ? PHASE_ACTIVE
                                                         : PHASE_WAITING;

    add_to_set(mirror->jobs[phase], job);
    if (phase == PHASE_ACTIVE && task_counts_of(job).waiting)
        add_to_set(mirror->jobs[PHASE_WAITING], job);
    if (object_text(job, "reserved_start", NULL))
        add_to_set(mirror->reserved, job);
}

static void put(void *context, enum object_kind kind, const struct object_status *object)
{
    struct mirror *mirror = context;

    drop(mirror, kind, object->name);
    if (kind == OBJECT_NODE)
        add_node(mirror, object);
    else if (kind == OBJECT_JOB)
        add_job(mirror, object);
    else if (!mirror->server)
        mirror->server = g_strdup(object->name);
}

const struct change_handlers mirror_handlers = {reset, put, drop};

static bool passes(const struct job_filter *filter, const struct live_job *job)
{
    return (!filter->user || g_str_equal(filter->user, job->user))
        && (!filter->queue || g_str_equal(filter->queue, job->queue))
        && (!filter->name || strstr(job->name, filter->name));
}

GPtrArray *mirror_page(const struct mirror *mirror, enum job_phase phase,
                       const struct job_filter *filter, guint offset, guint limit, guint *total)
{
    GTree *jobs = mirror->jobs[phase];
    GPtrArray *page = g_ptr_array_new();
    bool takes_all = !filter->user && !filter->queue && !filter->name;
    bool is_reversed = phase == PHASE_ENDED;
    guint passed = 0;

    for (GTreeNode *at = is_reversed ? g_tree_node_last(jobs) : g_tree_node_first(jobs);
         at && !(takes_all && page->len == limit);
         at = is_reversed ? g_tree_node_previous(at) : g_tree_node_next(at))
        if (passes(filter, g_tree_node_key(at)) && passed++ >= offset && page->len < limit)
            g_ptr_array_add(page, g_tree_node_key(at));
    *total = takes_all ? (guint)g_tree_nnodes(jobs) : passed;
    return page;
}

bool mirror_has_job(const struct mirror *mirror, enum job_phase phase, uint64_t number)
{
    return g_tree_lookup(mirror->jobs[phase], &number) != NULL;
}

void node_totals_add(struct node_totals *totals, const struct live_node *node)
{
    bool is_down = text_equal(node->state, "Down");

    totals->nodes++;
    totals->down += is_down;
    totals->offline += !is_down && !node->is_usable;
    totals->cpus += node->cpus;
    totals->used_cpus += node->used_cpus;
    totals->free_cpus += node->is_usable ? node->cpus - node->used_cpus : 0;
    totals->gpus += node->gpus;
    totals->used_gpus += node->used_gpus;
    totals->free_gpus += node->is_usable ? node->gpus - node->used_gpus : 0;
}

struct node_totals mirror_totals(const struct mirror *mirror)
{
    struct node_totals totals = {0};
    const struct live_node *node;

    EACH_LIVE_NODE (node, mirror, 0)
        node_totals_add(&totals, node);
    return totals;
}
