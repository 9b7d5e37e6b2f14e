/* PBS Pro's views of nodes. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "clients/admin/pbsnodes/view.h"
#include "lib/base/text.h"

#define WANTED "state,np,properties,jobs,note,comment,resources_available,resources_assigned"
#define NONE "--"

static char *state_of(const struct object_status *node)
{
    GString *state = g_string_new(attrs_get(&node->attributes, "state"));

    g_string_replace(state, "job-exclusive", "job-busy", 0);
    return g_string_free(state, FALSE);
}

static const char *comment_of(const struct object_status *node)
{
    return attrs_get(&node->attributes, "comment") ?: attrs_get(&node->attributes, "note");
}

/* The ids in a list such as 0,2/5.head,1/6.head. */
static GStrv jobs_of(const struct object_status *node)
{
    g_auto(GStrv) items = g_strsplit(attrs_get(&node->attributes, "jobs") ?: "", ",", -1);
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();

    for (char **item = items; *item; item++)
        if (strchr(*item, '/'))
            g_strv_builder_add(ids, strchr(*item, '/') + 1);
    return g_strv_builder_end(ids);
}

static json_t *json_of_list(char *const *items)
{
    json_t *list = json_array();

    for (; *items; items++)
        json_array_append_new(list, json_string(*items));
    return list;
}

static void open_json(struct page *page)
{
    if (page->json)
        document_begin(&page->document, page->server);
}

static void close_json(struct page *page)
{
    if (page->json)
        document_end(&page->document);
}

static void copy_members(const struct object_status *node, const char *name, struct attrs *values)
{
    ATTRS_FOREACH (each, &node->attributes)
        if (attrs_member_of(each.name, name))
            attrs_set(values, each.name, each.value);
}

static void show_block(struct page *page, const struct object_status *node)
{
    g_auto(GStrv) jobs = jobs_of(node);
    g_auto(GStrv) properties =
        g_strsplit(attrs_get(&node->attributes, "properties") ?: "", ",", -1);
    g_auto(Attrs) values = {0};

    attrs_set(&values, "Mom", node->name);
    attrs_set(&values, "ntype", "PBS");
    attrs_take(&values, "state", state_of(node));
    attrs_set(&values, "pcpus", attrs_get(&node->attributes, "np"));
    attrs_take(&values, "jobs", *jobs ? g_strjoinv(", ", jobs) : NULL);
    attrs_set(&values, "resources_available.host", node->name);
    attrs_set(&values, "resources_available.vnode", node->name);
    copy_members(node, "resources_available", &values);
    for (char **property = properties; *property; property++)
        if (!attrs_get_member(&values, "resources_available", *property))
            attrs_set_member(&values, "resources_available", *property, "True");
    copy_members(node, "resources_assigned", &values);
    attrs_set(&values, "comment", comment_of(node));
    if (!page->json) {
        print_block(node->name, &values);
        return;
    }

    json_t *object = json_of_attributes(&node_attributes, &values, NULL);

    json_object_set_new(object, "pcpus", json_integer(attrs_get_number(&values, "pcpus", 0)));
    if (*jobs)
        json_object_set_new(object, "jobs", json_of_list(jobs));
    document_add(&page->document, "nodes", node->name, object);
}

const struct view view_pro_blocks = {WANTED, open_json, show_block, close_json};

/* Memory is in kilobytes. */
static int64_t figure(const struct object_status *node, const char *name, const char *resource)
{
    return g_ascii_strtoll(attrs_get_member(&node->attributes, name, resource) ?: "0", NULL, 10);
}

static char *round_memory(int64_t kilobytes)
{
    const char *unit = "kmgtp";
    int64_t number = kilobytes;

    for (; number >= 1024 && unit[1]; unit++)
        number = (number + 512) / 1024;
    return g_strdup_printf("%" PRId64 "%cb", number, *unit);
}

static char *free_and_total(const struct object_status *node, const char *resource)
{
    int64_t total = figure(node, "resources_available", resource);
    int64_t left = MAX(total - figure(node, "resources_assigned", resource), 0);

    if (!text_equal(resource, "mem"))
        return g_strdup_printf("%" PRId64 "/%" PRId64, left, total);

    g_autofree char *left_size = round_memory(left);
    g_autofree char *total_size = round_memory(total);

    return g_strjoin("/", left_size, total_size, NULL);
}

static void open_summary(struct page *page)
{
    open_json(page);
    if (!page->json)
        puts("vnode           state           OS       hardware host            queue        mem   "
             "  ncpus   nmics   ngpus  comment\n"
             "--------------- --------------- -------- -------- --------------- ---------- "
             "-------- ------- ------- ------- ---------");
}

static void show_summary(struct page *page, const struct object_status *node)
{
    g_autofree char *state = state_of(node);
    g_autofree char *memory = round_memory(figure(node, "resources_available", "mem"));
    g_autofree char *comment = text_printable(comment_of(node) ?: NONE);
    int cpus = (int)figure(node, "resources_available", "ncpus");
    int gpus = (int)figure(node, "resources_available", "ngpus");

    if (page->json)
        document_add(&page->document, "nodes", node->name,
                     json_pack("{ss ss ss ss ss ss si si si ss}", "State", state, "OS", NONE,
                               "hardware", NONE, "host", node->name, "queue", NONE, "Memory",
                               memory, "ncpus", cpus, "nmics", 0, "ngpus", gpus, "comment",
                               comment));
    else
        printf("%-15s %-15s %-8s %-8s %-15s %-10s %8s %7d %7d %7d %s\n", node->name, state, NONE,
               NONE, node->name, NONE, memory, cpus, 0, gpus, comment);
}

const struct view view_summary = {WANTED, open_summary, show_summary, close_json};

static void open_job_summary(struct page *page)
{
    open_json(page);
    if (!page->json)
        printf("%56smem       ncpus   nmics   ngpus\n"
               "vnode           state           njobs   run   susp      f/t        f/t     f/t     "
               "f/t   jobs\n"
               "--------------- --------------- ------ ----- ------ ------------ ------- ------- "
               "------- -------\n",
               "");
}

static void show_job_summary(struct page *page, const struct object_status *node)
{
    g_autofree char *state = state_of(node);
    g_autofree char *memory = free_and_total(node, "mem");
    g_autofree char *cpus = free_and_total(node, "ncpus");
    g_autofree char *gpus = free_and_total(node, "ngpus");
    g_auto(GStrv) jobs = jobs_of(node);
    int count = 0;
    int suspended = 0;

    for (; jobs[count]; count++)
        suspended +=
            g_ptr_array_find_with_equal_func(page->suspended, jobs[count], g_str_equal, NULL);
    if (page->json) {
        document_add(&page->document, "nodes", node->name,
                     json_pack("{ss si si si ss ss ss ss so}", "State", state, "Total Jobs", count,
                               "Running Jobs", count - suspended, "Suspended Jobs", suspended,
                               "mem f/t", memory, "ncpus f/t", cpus, "nmics f/t", "0/0",
                               "ngpus f/t", gpus, "jobs", json_of_list(jobs)));
        return;
    }
    printf("%-15s %-15s %6d %5d %6d %12s %7s %7s %7s %s", node->name, state, count,
           count - suspended, suspended, memory, cpus, "0/0", gpus, count ? "" : NONE);
    for (int i = 0; i < count; i++)
        printf("%s%.*s", i ? "," : "", (int)strcspn(jobs[i], "."), jobs[i]);
    putchar('\n');
}

const struct view view_job_summary = {WANTED, open_job_summary, show_job_summary, close_json};
