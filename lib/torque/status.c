/* The calls that list and select. */
#include <string.h>

#include "lib/base/text.h"
#include "lib/client/conditions.h"
#include "lib/torque/connection.h"
#include "lib/torque/lists.h"
#include "lib/wire/details.h"

struct listing {
    int handle;
    enum object_kind kind;
    const char *name; /* as it was given */
    const struct attrl *wanted;
    const char *extend;
    GArray *conditions; /* or NULL */

    bool names_only;
    struct batch_status *first;
    struct batch_status **end;
};

static void collect(const struct object_status *object, void *context)
{
    struct listing *listing = context;

    *listing->end = status_from_object(
        listing->kind, listing->names_only ? &(struct object_status){object->name} : object);
    listing->end = &(*listing->end)->next;
}

/* Programs for several kinds of PBS ask for the attributes of them all. Only the server knows a
 * site's own resources, so for one that is not known here the whole attribute is asked for. */
static GPtrArray *names_wanted(struct listing *listing)
{
    const struct attribute_table *table = attributes_of(listing->kind);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    LIST_FOREACH (item, listing->wanted) {
        g_autofree char *name = list_item_name(item);
        const struct attribute *row = attribute_find(table, name);
        g_auto(Field) field = {0};

        if (row)
            g_ptr_array_add(names,
                            g_strdup(field_find(table, name, &field, NULL) ? name : row->name));
        else
            connection_warn(listing->handle, "a %s has no attribute %.100s", table->object, name);
    }
    /* Asking for no attribute would bring them all. */
    listing->names_only |= listing->wanted && !names->len;
    if (listing->names_only)
        g_ptr_array_add(names, g_strdup(table->rows[0].name));
    return names;
}

static struct attrs options_for(const struct listing *listing)
{
    const char *extend = listing->extend ?: "";
    bool of_jobs = listing->kind == OBJECT_JOB;
    bool summarizes = of_jobs && strstr(extend, "summarize_arrays");
    bool schedules = of_jobs && strstr(extend, EXECQUEONLY);
    struct attrs options = {0};

    attrs_set(&options, OPTION_TASKS, of_jobs && !summarizes ? "True" : NULL);
    attrs_set(&options, OPTION_SCHEDULABLE, schedules ? "True" : NULL);
    if (!summarizes && !schedules)
        connection_pass_over(listing->handle, extend);
    return options;
}

static struct batch_status *fetch(struct listing listing, GError **error)
{
    g_autofree char *name = connection_local_name(listing.handle, listing.name, error);
    g_autoptr(GPtrArray) wanted = names_wanted(&listing);
    g_auto(Attrs) options = options_for(&listing);
    struct status_args query = {
        listing.kind, name, {wanted->len, (char **)wanted->pdata}, .options = options};

    if (listing.conditions) {
        query.conditions.conditions_len = listing.conditions->len;
        query.conditions.conditions_val = (void *)listing.conditions->data;
    }
    listing.end = &listing.first;
    if (!name || !connection_list(listing.handle, query, collect, &listing, error))
        g_clear_pointer(&listing.first, pbs_statfree);
    return listing.first;
}

static struct batch_status *list(struct listing listing)
{
    g_autoptr(GError) error = NULL;
    struct batch_status *found = fetch(listing, &error);

    connection_conclude(listing.handle, error);
    return found;
}

struct batch_status *pbs_statjob(int handle, char *id, struct attrl *wanted, char *extend)
{
    return list((struct listing){handle, OBJECT_JOB, id, wanted, extend});
}

struct batch_status *pbs_statnode(int handle, char *name, struct attrl *wanted, char *extend)
{
    return list((struct listing){handle, OBJECT_NODE, text_equal(name, ":ALL") ? NULL : name,
                                 wanted, extend});
}

struct batch_status *pbs_statque(int handle, char *name, struct attrl *wanted, char *extend)
{
    return list((struct listing){handle, OBJECT_QUEUE, name, wanted, extend});
}

struct batch_status *pbs_statserver(int handle, struct attrl *wanted, char *extend)
{
    return list((struct listing){handle, OBJECT_SERVER, NULL, wanted, extend});
}

static bool add_states(GArray *conditions, enum comparison test, const char *letters)
{
    for (const char *letter = letters; *letter && test == COMPARE_NE; letter++)
        conditions_add(conditions, ATTR_state, test, (char[]){*letter, '\0'});
    return test == COMPARE_NE || (test == COMPARE_EQ && conditions_add_states(conditions, letters));
}

/* An operator that was left at 0 stands for EQ. The server checks the other attributes' values. */
static bool add_condition(struct listing *listing, const struct attrl *item, GError **error)
{
    static const enum comparison tests[] = {
        [SET] = COMPARE_EQ, [EQ] = COMPARE_EQ, [NE] = COMPARE_NE, [GE] = COMPARE_GE,
        [GT] = COMPARE_GT,  [LE] = COMPARE_LE, [LT] = COMPARE_LT,
    };
    g_autofree char *name = list_item_name(item);
    const char *value = item->value ?: "";

    if (item->op != SET && (item->op < EQ || item->op > LT))
        return refuse(error, PBSE_IVALREQ, "The operator for %s is no comparison", name);

    enum comparison test = tests[item->op];
    bool suits = true;

    if (text_equal(name, ATTR_q)) {
        suits = test == COMPARE_EQ;
        listing->name = value;
    } else if (text_equal(name, ATTR_u)) {
        suits = test == COMPARE_EQ && conditions_add_users(listing->conditions, value);
    } else if (text_equal(name, ATTR_state)) {
        suits = add_states(listing->conditions, test, value);
    } else {
        conditions_add(listing->conditions, name, test, value);
    }
    if (suits)
        return true;
    refuse(error, PBSE_BADATVAL, "It cannot be compared with '%.100s' in that way", value);
    return elaborate(error, "%s", name);
}

static struct batch_status *select_jobs(struct listing listing, const struct attropl *selection,
                                        GError **error)
{
    g_autoptr(GArray) conditions = conditions_new();

    listing.conditions = conditions;
    LIST_FOREACH (item, selection)
        if (!add_condition(&listing, item, error))
            return NULL;
    return fetch(listing, error);
}

struct batch_status *pbs_selstat(int handle, struct attropl *selection, char *extend)
{
    g_autoptr(GError) error = NULL;
    struct batch_status *found =
        select_jobs((struct listing){handle, OBJECT_JOB, .extend = extend}, selection, &error);

    connection_conclude(handle, error);
    return found;
}

/* The pointers, and then their strings, in one block. */
static char **pack_names(const struct batch_status *list)
{
    size_t count = 0;
    size_t bytes = 0;

    for (const struct batch_status *each = list; each; each = each->next, count++)
        bytes += strlen(each->name) + 1;

    char **names = g_malloc0((count + 1) * sizeof *names + bytes);
    char *text = (char *)(names + count + 1);

    for (char **name = names; list; list = list->next, name++) {
        *name = text;
        text = stpcpy(text, list->name) + 1;
    }
    return names;
}

char **pbs_selectjob(int handle, struct attropl *selection, char *extend)
{
    g_autoptr(GError) error = NULL;
    struct batch_status *found =
        select_jobs((struct listing){handle, OBJECT_JOB, .extend = extend, .names_only = true},
                    selection, &error);
    char **names = connection_conclude(handle, error) ? NULL : pack_names(found);

    pbs_statfree(found);
    return names;
}

char *pbs_locjob(int handle, char *id, char *extend)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *own_id = connection_local_name(handle, id, &error);
    g_auto(object_status) job = {0};
    char *server =
        own_id && connection_look_up(handle, OBJECT_JOB, own_id, ATTR_state, &job, &error)
            ? connection_server_name(handle, &error)
            : NULL;

    connection_pass_over(handle, extend);
    connection_conclude(handle, error);
    return server;
}
