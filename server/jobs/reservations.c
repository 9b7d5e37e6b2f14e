#include "server/jobs/reservations.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/jobs/principals.h"

#define ASSIGNED_NODES "assigned_nodes"
#define DAY_S (24 * INT64_C(3600))
#define LAST_SHOWN_TIME INT64_C(253402214400) /* a day before the end of the year 9999 */

static int64_t number(const struct attrs *attributes, const char *name, int64_t fallback)
{
    return attribute_number(&reservation_attributes, attributes, name, fallback);
}

static struct period life_of(const struct attrs *attributes)
{
    int64_t start = number(attributes, "start", 0);
    int64_t duration_s = start ? number(attributes, "duration", 0) : 0;

    return (struct period){start,
                           duration_s ? start + duration_s : number(attributes, "end", FOR_EVER)};
}

static struct calendar calendar_of(const struct attrs *attributes)
{
    struct calendar calendar = {
        life_of(attributes),
        .daily = {number(attributes, "period_start", 0), number(attributes, "period_end", 0)},
        .zone = g_time_zone_new_local()};

    days_parse(attrs_get(attributes, "days") ?: "", &calendar.days);
    if (calendar.daily.end <= calendar.daily.start)
        calendar.daily.end += DAY_S;
    return calendar;
}

/* A dump sets one attribute at a time. */
static const char *what_it_lacks(const struct attrs *attributes)
{
    if (!attrs_get(attributes, "nodes") && !attrs_get(attributes, "node_count"))
        return "nodes or node_count";
    return attrs_get(attributes, "start") || attrs_get(attributes, "days") ? NULL : "start or days";
}

static bool is_named(const struct node *node, char **names)
{
    for (char **name = names; *name; name++)
        if (text_equal(*name, "ALL") || labels_meet(node->hosts[VIEW_ALL]->labels, *name))
            return true;
    return false;
}

static bool is_busy_at(const struct node *node, int64_t time)
{
    for (guint i = 0; i < node->timetable.visits->len; i++) {
        const struct stay *stay = ((const struct visit *)node->timetable.visits->pdata[i])->stay;

        if (!stay->start && stay->end > time)
            return true;
    }
    return false;
}

static guint rivals_for(const struct node *node, const struct reservation *reservation,
                        const GPtrArray *all)
{
    const struct period *life = &reservation->calendar.life;
    guint count = 0;

    for (guint i = 0; i < all->len; i++) {
        const struct reservation *other = all->pdata[i];

        count += other->calendar.life.start < life->end && life->start < other->calendar.life.end
              && g_hash_table_contains(other->nodes, node);
    }
    return count;
}

struct candidate {
    struct node *node;
    guint rivals;
    bool is_unusable;
    bool is_busy;
    guint place; /* by name */
};

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *x = a;
    const struct candidate *y = b;

    return (int)x->rivals - (int)y->rivals
        ?: x->is_unusable - y->is_unusable
        ?: x->is_busy - y->is_busy
        ?: (int)y->place - (int)x->place;
}

static GStrv names_of_nodes(const struct reservation *reservation)
{
    return g_strsplit(attrs_get(&reservation->attributes, "nodes") ?: "ALL", ",", -1);
}

static bool wants_nodes(const struct reservation *reservation)
{
    return !reservation->lacks
        && g_hash_table_size(reservation->nodes)
               < number(&reservation->attributes, "node_count", INT64_MAX);
}

/* Takes what it lacks from the nodes that it names. */
static void choose_nodes(const struct reservations *reservations, struct reservation *reservation)
{
    g_auto(GStrv) names = names_of_nodes(reservation);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    struct period next = {FOR_EVER};

    calendar_next(&reservation->calendar, world_seconds(reservations->config->world), &next);
    for (GTreeNode *at = g_tree_node_first(reservations->nodes->by_name); at;
         at = g_tree_node_next(at)) {
        struct node *node = g_tree_node_value(at);

        if (!is_named(node, names))
            continue;

        struct candidate candidate = {node, rivals_for(node, reservation, reservations->all),
                                      !node->hosts[VIEW_USABLE], is_busy_at(node, next.start),
                                      candidates->len};

        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < candidates->len && wants_nodes(reservation); i++)
        g_hash_table_add(reservation->nodes, g_array_index(candidates, struct candidate, i).node);
}

/* Those that it had, or with no node_count all that it names. */
static void take_own_nodes(const struct nodes *nodes, struct reservation *reservation)
{
    g_auto(GStrv) names = names_of_nodes(reservation);
    g_auto(GStrv) kept =
        g_strsplit(attrs_get(&reservation->attributes, ASSIGNED_NODES) ?: "", ",", -1);
    bool takes_all = !attrs_get(&reservation->attributes, "node_count");

    for (char **name = kept; *name && wants_nodes(reservation); name++) {
        struct node *node = nodes_find(nodes, *name, NULL);

        if (node && is_named(node, names))
            g_hash_table_add(reservation->nodes, node);
    }
    for (GTreeNode *at = g_tree_node_first(nodes->by_name);
         at && takes_all && wants_nodes(reservation); at = g_tree_node_next(at))
        if (is_named(g_tree_node_value(at), names))
            g_hash_table_add(reservation->nodes, g_tree_node_value(at));
    attrs_set(&reservation->attributes, ASSIGNED_NODES, NULL);
}

static gboolean add_reservation(void *name, void *attributes, void *context)
{
    struct reservations *reservations = context;
    struct reservation reservation = {g_strdup(name),
                                      attrs_copy(attributes),
                                      what_it_lacks(attributes),
                                      calendar_of(attributes),
                                      g_hash_table_new(NULL, NULL),
                                      number(attributes, "max_walltime", 0)};

    take_own_nodes(reservations->nodes, &reservation);
    g_ptr_array_add(reservations->all, g_memdup2(&reservation, sizeof reservation));
    return FALSE;
}

static void free_reservation(void *data)
{
    struct reservation *reservation = data;

    g_time_zone_unref(reservation->calendar.zone);
    g_hash_table_unref(reservation->nodes);
    attrs_clear(&reservation->attributes);
    g_free(reservation->name);
    g_free(reservation);
}

static void set_alarm(struct reservations *reservations)
{
    struct world *world = reservations->config->world;
    int64_t now = world_seconds(world);
    int64_t next = FOR_EVER;

    for (guint i = 0; i < reservations->all->len; i++) {
        struct calendar *calendar = &((struct reservation *)reservations->all->pdata[i])->calendar;
        struct period period;

        if (calendar_next(calendar, now, &period))
            next = MIN(next, period.start > now ? period.start : period.end);
        next = MIN(next, calendar->life.end);
    }
    alarm_cancel(&reservations->alarm);
    if (next < LAST_SHOWN_TIME)
        alarm_set(world, &reservations->alarm, next * 1000);
}

const GPtrArray *reservations_all(struct reservations *reservations)
{
    uint64_t epoch = reservations->config->epoch + reservations->nodes->roster;

    if (reservations->epoch != epoch) {
        reservations->epoch = epoch;
        g_ptr_array_set_size(reservations->all, 0);
        g_tree_foreach(catalogue_objects(&reservations->config->catalogue, OBJECT_RESERVATION),
                       add_reservation, reservations);
        for (guint i = 0; i < reservations->all->len; i++) {
            struct reservation *each = reservations->all->pdata[i];

            if (attrs_get(&each->attributes, "node_count") && wants_nodes(each))
                choose_nodes(reservations, each);
        }
        reservations->is_stored = false;
        set_alarm(reservations);
    }
    return reservations->all;
}

static void on_alarm(void *context, struct alarm *alarm)
{
    struct reservations *reservations = context;
    struct config *config = reservations->config;
    const GPtrArray *all = reservations_all(reservations);

    for (guint i = 0; i < all->len; i++) {
        const struct reservation *reservation = all->pdata[i];

        if (reservation->calendar.life.end > world_seconds(config->world))
            continue;
        batch_log(config->world->batch, "reservation %s is over", reservation->name);
        catalogue_delete(&config->catalogue, config->world->batch, OBJECT_RESERVATION,
                         reservation->name);
        config->epoch++;
    }
    reservations->nodes->gains++;
    reservations->nodes->epoch++;
    reservations_all(reservations);
    set_alarm(reservations);
}

void reservations_init(struct reservations *reservations, struct config *config,
                       struct nodes *nodes)
{
    *reservations =
        (struct reservations){config, nodes, g_ptr_array_new_with_free_func(free_reservation),
                              .alarm = {.ring = on_alarm, .context = reservations}};
}

void reservations_clear(struct reservations *reservations)
{
    g_ptr_array_unref(reservations->all);
}

static bool has_numbers_after(const char *longer, const char *name)
{
    const char *rest = attrs_member_of(longer, name);

    return rest && !rest[strspn(rest, "0123456789.")];
}

struct reservation *reservations_find(struct reservations *reservations, const char *name)
{
    const GPtrArray *all = reservations_all(reservations);
    struct reservation *like = NULL;

    for (guint i = 0; i < all->len; i++) {
        struct reservation *each = all->pdata[i];

        if (text_equal(each->name, name))
            return each;
        if (!like && (has_numbers_after(each->name, name) || has_numbers_after(name, each->name)))
            like = each;
    }
    return like;
}

/* They may yet be created, as when a dump is loaded. That sets one attribute at a time. */
static void warn_of_missing_nodes(const struct nodes *nodes, const struct attrs *before,
                                  const struct attrs *after, GPtrArray *warnings)
{
    g_auto(GStrv) names = g_strsplit(attrs_get(after, "nodes") ?: "", ",", -1);
    int64_t count = number(after, "node_count", 0);

    if (!g_tree_nnodes(nodes->by_name))
        return;
    for (char **name = names; *name; name++) {
        g_autoptr(GPtrArray) hosts = pool_find(nodes->views[VIEW_ALL], (char *[]){*name, NULL},
                                               &(struct amounts){0}, FULLEST_FIRST, 1);

        if (!hosts->len && !text_equal(*name, "ALL")
            && !list_contains(attrs_get(before, "nodes"), *name))
            add_warning(warnings, "no node has the name or property %s", *name);
    }
    if (count > g_tree_nnodes(nodes->by_name) && count != number(before, "node_count", 0))
        add_warning(warnings, "node_count is more than the %d nodes that there are",
                    g_tree_nnodes(nodes->by_name));
}

bool reservation_check(const struct reservations *reservations, const struct attrs *before,
                       const struct attrs *attributes, GPtrArray *warnings, GError **error)
{
    struct period life = life_of(attributes);

    if (attrs_get(attributes, "end") && attrs_get(attributes, "duration"))
        return refuse(error, PBSE_IVALREQ,
                      "A reservation has an end or a duration. Unset the other");
    if (life.end <= MAX(life.start, world_seconds(reservations->config->world))) {
        g_autofree char *date = format_date(life.end);

        return refuse(error, PBSE_IVALREQ, "It would end on %s, which is %s", date,
                      life.end <= life.start ? "no later than it starts" : "in the past");
    }
    warn_of_missing_nodes(reservations->nodes, before, attributes, warnings);
    return true;
}

void reservation_warn_of_jobs(struct reservation *reservation, int64_t now, GPtrArray *warnings)
{
    struct period period;
    guint count = 0;

    if (!calendar_next(&reservation->calendar, now, &period))
        return;
    SET_FOREACH (struct node, node, reservation->nodes)
        count += is_busy_at(node, period.start);
    if (count)
        add_warning(warnings,
                    "jobs on %u of its nodes may still run when it begins, and are left to", count);
}

bool reservation_has_guests(const struct reservation *reservation)
{
    return attrs_get(&reservation->attributes, "acl_users")
        || attrs_get(&reservation->attributes, "acl_groups")
        || attrs_get(&reservation->attributes, "acl_accounts");
}

bool reservation_admits(const struct reservation *reservation, const struct party *party,
                        int64_t walltime_s)
{
    static const char *const lists[PRINCIPAL_KINDS] = {"acl_users", "acl_groups", "acl_accounts",
                                                       "acl_queues", "acl_qos"};

    EACH_PRINCIPAL (principal, party)
        if (list_contains(attrs_get(&reservation->attributes, lists[principal->kind]),
                          principal->name))
            return true;
    return walltime_s && walltime_s <= reservation->max_walltime_s;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* NULL if it has none. */
static char *list_nodes(const struct reservation *reservation)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    SET_FOREACH (struct node, node, reservation->nodes)
        g_ptr_array_add(names, node->name);
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return names->len > 1 ? g_strjoinv(",", (char **)names->pdata) : NULL;
}

static void store_choice(struct config *config, const struct reservation *reservation)
{
    const struct attrs *stored =
        catalogue_find(&config->catalogue, OBJECT_RESERVATION, reservation->name, NULL);
    g_autofree char *chosen =
        attrs_get(&reservation->attributes, "node_count") ? list_nodes(reservation) : NULL;

    if (g_strcmp0(chosen, attrs_get(stored, ASSIGNED_NODES)) == 0)
        return;

    g_auto(Attrs) attributes = attrs_copy(stored);

    attrs_set(&attributes, ASSIGNED_NODES, chosen);
    catalogue_set(&config->catalogue, config->world->batch, OBJECT_RESERVATION, reservation->name,
                  &attributes, NULL);
}

void reservations_store_choices(struct reservations *reservations)
{
    const GPtrArray *all = reservations_all(reservations);

    for (guint i = 0; i < all->len && !reservations->is_stored; i++)
        store_choice(reservations->config, all->pdata[i]);
    reservations->is_stored = true;
}

static void describe_nodes(const struct reservation *reservation, struct attrs *derived)
{
    int64_t cpus = 0;

    SET_FOREACH (struct node, node, reservation->nodes)
        cpus += node->timetable.capacity.of[METRIC_CPUS] / AMOUNT_ONE;
    attrs_take(derived, ASSIGNED_NODES, list_nodes(reservation));
    attrs_set_number(derived, "assigned_cpus", cpus);
}

void reservation_describe(struct reservation *reservation, int64_t now, struct attrs *derived)
{
    struct period period = {.end = now};
    bool is_active = false;

    if (reservation->lacks) {
        attrs_setf(derived, "state", "incomplete: it needs %s", reservation->lacks);
        return;
    }

    GString *periods = g_string_new(NULL);

    for (int i = 0; i < 2 && calendar_next(&reservation->calendar, period.end, &period); i++) {
        is_active |= period.start <= now;
        g_string_append_printf(periods, "%s%" PRId64 "-%" PRId64, i ? "," : "", period.start,
                               MIN(period.end, LAST_SHOWN_TIME));
    }
    attrs_set(derived, "state", is_active ? "active" : "pending");
    attrs_take(derived, "periods", g_string_free(periods, !periods->len));
    describe_nodes(reservation, derived);
}
