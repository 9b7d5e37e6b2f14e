#include "lib/torque/tm.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/torque/requests.h"

/* The interface has no handle, so this is the process's. */
static struct {
    struct requests *requests; /* NULL outside tm_init() and tm_finalize() */
    const struct layout *layout;
    tm_task_id own;
    GHashTable *slots; /* of the tasks that we have heard of, plus 1 */
} manager;

static int64_t number_from_environment(const char *name)
{
    int64_t number = 0;

    parse_integer(g_getenv(name) ?: "", 0, G_MAXUINT, &number);
    return number;
}

static bool is_slot(tm_node_id slot)
{
    return slot >= 0 && (unsigned)slot < layout_slot_count(manager.layout);
}

static void note_slot(tm_task_id task, unsigned slot)
{
    g_hash_table_insert(manager.slots, GUINT_TO_POINTER(task), GUINT_TO_POINTER(slot + 1));
}

static void take_task(const struct answer_plan *plan, const struct parcel *result)
{
    *(tm_task_id *)plan->into = (tm_task_id)attrs_get_number(&result->details, TASK_ID, 0);
}

static void take_new_task(const struct answer_plan *plan, const struct parcel *result)
{
    take_task(plan, result);
    note_slot(*(tm_task_id *)plan->into, (unsigned)plan->room);
}

static void take_status(const struct answer_plan *plan, const struct parcel *result)
{
    *(int *)plan->into = (int)attrs_get_number(&result->details, TASK_STATUS, 0);
}

static void take_tasks(const struct answer_plan *plan, const struct parcel *result)
{
    *plan->count = 0;
    ATTRS_FOREACH (each, &result->details)
        if (text_equal(each.name, TASK_ID) && ++*plan->count <= plan->room)
            ((tm_task_id *)plan->into)[*plan->count - 1] =
                (tm_task_id)g_ascii_strtoull(each.value, NULL, 10);
}

/* Without a count it is text, and is ended. */
static void take_data(const struct answer_plan *plan, const struct parcel *result)
{
    size_t size = MIN(result->data.data_len, (size_t)plan->room - !plan->count);

    if (size)
        memcpy(plan->into, result->data.data_val, size);
    if (plan->count)
        *plan->count = (int)result->data.data_len;
    else
        ((char *)plan->into)[size] = '\0';
}

static struct attrs about_task(const char *purpose, tm_task_id task)
{
    struct attrs details = {0};

    attrs_set(&details, OPEN_PURPOSE, purpose);
    attrs_set_number(&details, TASK_ID, task);
    return details;
}

static int ask_of_task(struct parcel request, struct answer_plan plan, tm_event_t *event)
{
    tm_task_id task = (tm_task_id)attrs_get_number(&request.details, TASK_ID, 0);

    if (!manager.requests)
        return TM_BADINIT;
    if (task == TM_NULL_TASK)
        return TM_ENOTFOUND;
    return event ? requests_send(manager.requests, task_id_node(manager.layout, task), request,
                                 plan, event)
                 : TM_EBADENVIRONMENT;
}

static int ask_of_slot(tm_node_id slot, const struct attrs *details, struct answer_plan plan,
                       tm_event_t *event)
{
    if (!manager.requests)
        return TM_BADINIT;
    if (!is_slot(slot))
        return TM_ENOTFOUND;
    return event ? requests_send(manager.requests, layout_node_of(manager.layout, (unsigned)slot),
                                 (struct parcel){.details = *details}, plan, event)
                 : TM_EBADENVIRONMENT;
}

static int await_only_request(struct requests *requests, int code)
{
    int own_code = TM_SUCCESS;

    return (code ?: requests_poll(requests, true, &(tm_event_t){0}, &own_code)) ?: own_code;
}

static tm_task_id find_parent(void)
{
    g_auto(Attrs) details = about_task(PURPOSE_PARENT, manager.own);
    tm_task_id parent = TM_NULL_TASK;

    if (manager.own != FIRST_TASK)
        await_only_request(manager.requests,
                           ask_of_task((struct parcel){.details = details},
                                       (struct answer_plan){take_task, &parent}, &(tm_event_t){0}));
    return parent;
}

int tm_init(void *info, struct tm_roots *roots)
{
    g_autoptr(GError) error = NULL;

    if (manager.requests)
        return TM_BADINIT;
    if (!roots)
        return TM_EBADENVIRONMENT;
    if (!(manager.requests = requests_open(NULL, &error)))
        return error->code == PBSE_NOSERVER ? TM_EBADENVIRONMENT : TM_ENOTCONNECTED;
    manager.layout = requests_inside(manager.requests)->layout;
    manager.own = (tm_task_id)number_from_environment("PBS_TASKNUM") ?: FIRST_TASK;
    manager.slots = g_hash_table_new(NULL, NULL);
    note_slot(manager.own, (unsigned)number_from_environment("PBS_VNODENUM"));
    *roots = (struct tm_roots){manager.own, find_parent(), (int)layout_slot_count(manager.layout),
                               .tm_taskpoolid = -1};
    return TM_SUCCESS;
}

int tm_finalize(void)
{
    if (!manager.requests)
        return TM_BADINIT;
    g_clear_pointer(&manager.requests, requests_close);
    g_clear_pointer(&manager.slots, g_hash_table_unref);
    return TM_SUCCESS;
}

int tm_poll(tm_event_t poll_event, tm_event_t *result_event, int wait, int *tm_errno)
{
    if (!manager.requests)
        return TM_BADINIT;
    if (!result_event || !tm_errno)
        return TM_EBADENVIRONMENT;
    *result_event = TM_ERROR_EVENT;
    return poll_event == TM_NULL_EVENT
             ? requests_poll(manager.requests, wait, result_event, tm_errno)
             : TM_ENOTIMPLEMENTED;
}

int tm_nodeinfo(tm_node_id **list, int *nnodes)
{
    if (!manager.requests)
        return TM_BADINIT;
    if (!list || !nnodes)
        return TM_EBADENVIRONMENT;
    *nnodes = (int)layout_slot_count(manager.layout);
    if (!(*list = calloc((size_t)*nnodes, sizeof **list)))
        return TM_ESYSTEM;
    for (int slot = 0; slot < *nnodes; slot++)
        (*list)[slot] = slot;
    return TM_SUCCESS;
}

int tm_rescinfo(tm_node_id node, char *resource, int len, tm_event_t *event)
{
    g_auto(Attrs) details = about_task(PURPOSE_RESOURCES, 0);

    return ask_of_slot(node, &details, (struct answer_plan){take_data, resource, len},
                       resource && len > 0 ? event : NULL);
}

int tm_taskinfo(tm_node_id node, tm_task_id *list, int lsize, int *ntasks, tm_event_t *event)
{
    g_auto(Attrs) details = about_task(PURPOSE_LIST, 0);

    return ask_of_slot(node, &details, (struct answer_plan){take_tasks, list, lsize, ntasks},
                       list && lsize > 0 && ntasks ? event : NULL);
}

/* Of a task that somebody else has started, only the node is known, and so its first slot. */
int tm_atnode(tm_task_id tid, tm_node_id *node)
{
    if (!manager.requests)
        return TM_BADINIT;
    if (tid == TM_NULL_TASK || !node)
        return TM_ENOTFOUND;

    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(manager.slots, GUINT_TO_POINTER(tid)));

    *node = (tm_node_id)(known ? known - 1
                               : manager.layout->first_slots[task_id_node(manager.layout, tid)]);
    return TM_SUCCESS;
}

int tm_spawn(int argc, char *argv[], char *envp[], tm_node_id where, tm_task_id *tid,
             tm_event_t *event)
{
    if (!manager.requests)
        return TM_BADINIT;
    if (argc <= 0 || !argv || !argv[0] || !*argv[0])
        return TM_ENOTFOUND;

    g_autofree char **arguments = g_new0(char *, (size_t)argc + 1);
    g_auto(Attrs) details =
        spawn_details((unsigned)where, memcpy(arguments, argv, (size_t)argc * sizeof *argv), envp);

    attrs_set(&details, SPAWN_DETACHED, "True");
    return ask_of_slot(where, &details, (struct answer_plan){take_new_task, tid, where},
                       tid ? event : NULL);
}

int tm_kill(tm_task_id tid, int sig, tm_event_t *event)
{
    g_auto(Attrs) details = about_task(PURPOSE_SIGNAL, tid);

    attrs_take(&details, TASK_SIGNAL, signal_name(sig));
    return ask_of_task((struct parcel){.details = details}, (struct answer_plan){0}, event);
}

int tm_obit(tm_task_id tid, int *obitval, tm_event_t *event)
{
    g_auto(Attrs) details = about_task(PURPOSE_WAIT, tid);

    return ask_of_task((struct parcel){.details = details},
                       (struct answer_plan){take_status, obitval}, obitval ? event : NULL);
}

int tm_publish(char *name, void *info, int nbytes, tm_event_t *event)
{
    g_auto(Attrs) details = about_task(PURPOSE_PUBLISH, manager.own);

    attrs_set(&details, NOTICE_NAME, name);
    return ask_of_task((struct parcel){.data = {(u_int)nbytes, info}, .details = details},
                       (struct answer_plan){0},
                       name && nbytes >= 0 && (info || !nbytes) ? event : NULL);
}

int tm_subscribe(tm_task_id tid, char *name, void *info, int len, int *amount, tm_event_t *event)
{
    g_auto(Attrs) details = about_task(PURPOSE_SUBSCRIBE, tid);

    attrs_set(&details, NOTICE_NAME, name);
    return ask_of_task((struct parcel){.details = details},
                       (struct answer_plan){take_data, info, len, amount},
                       name && amount && len >= 0 && (info || !len) ? event : NULL);
}

int tm_adopt(char *id, int adoptCmd, pid_t pid)
{
    if (manager.requests)
        return TM_BADINIT;
    if (adoptCmd != TM_ADOPT_JOBID)
        return adoptCmd == TM_ADOPT_ALTID ? TM_ENOTIMPLEMENTED : TM_EUNKNOWNCMD;
    if (!id || strchr(id, '/'))
        return TM_ENOTFOUND;

    g_autofree char *link = g_strconcat(site_home(), "/" MOM_SPOOL "/" TASK_SOCKET_LINK, id, NULL);
    struct requests *requests =
        requests_open(text_equal(id, g_getenv("PBS_JOBID")) ? NULL : link, NULL);
    g_auto(Attrs) details = about_task(PURPOSE_ADOPT, 0);

    if (!requests)
        return g_file_test(link, G_FILE_TEST_EXISTS) ? TM_EPERM : TM_ENOTFOUND;
    attrs_set_number(&details, ADOPT_PID, pid);

    int code = await_only_request(
        requests, requests_send(requests, (unsigned)requests_inside(requests)->location.own.node,
                                (struct parcel){.details = details}, (struct answer_plan){0},
                                &(tm_event_t){0}));

    requests_close(requests);
    return code;
}

static int not_implemented(void)
{
    return manager.requests ? TM_ENOTIMPLEMENTED : TM_BADINIT;
}

int tm_notify(int tm_signal)
{
    return not_implemented();
}

int tm_alloc(char *resources, tm_event_t *event)
{
    return not_implemented();
}

int tm_dealloc(tm_node_id node, tm_event_t *event)
{
    return not_implemented();
}

int tm_create_event(tm_event_t *event)
{
    return not_implemented();
}

int tm_destroy_event(tm_event_t *event)
{
    return not_implemented();
}

int tm_register(tm_whattodo_t *what, tm_event_t *event)
{
    return not_implemented();
}
