#include "clients/policy/bookings.h"

#include "clients/policy/workload.h"

static void free_booking(void *data)
{
    struct booking *booking = data;

    g_free(booking->name);
    g_free(booking->owner);
    g_free(booking->user);
    attrs_clear(&booking->cpus);
    g_free(booking);
}

static void add_job(GPtrArray *bookings, const struct row *row, int64_t now)
{
    const struct object_status *job = row->job;
    const char *hosts = object_text(job, job_is_active(job) ? "exec_host" : "reserved_hosts", NULL);

    if (!hosts)
        return;

    struct booking booking = {
        g_strdup(job_cell(job->name).text),
        g_strdup(job->name),
        g_strdup(object_text(job, "euser", NULL)),
        row->state,
        job_is_active(job),
        job_period(job, now),
        hosts_parse(hosts),
    };

    g_ptr_array_add(bookings, g_memdup2(&booking, sizeof booking));
}

/* It has its nodes whole. */
static struct attrs cpus_of(const struct object_status *reservation, const GPtrArray *nodes)
{
    g_auto(GStrv) names = object_items(reservation, "assigned_nodes");
    g_autoptr(GHashTable) assigned = g_hash_table_new(g_str_hash, g_str_equal);
    struct attrs cpus = {0};

    for (char **name = names; *name; name++)
        g_hash_table_add(assigned, *name);
    for (guint i = 0; i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];

        if (g_hash_table_contains(assigned, node->name))
            attrs_append(&cpus, node->name, object_text(node, "np", "0"));
    }
    return cpus;
}

/* START-END, where the end of one that has none is no time that a clock can show. */
struct period period_parse(const char *text)
{
    char *rest;
    int64_t start = g_ascii_strtoll(text, &rest, 10);
    int64_t end = g_ascii_strtoll(rest + (*rest == '-'), NULL, 10);

    return (struct period){start, end > start && end <= G_MAXUINT32 * INT64_C(32) ? end : ENDLESS};
}

static void add_periods(GPtrArray *bookings, const struct object_status *reservation,
                        const GPtrArray *nodes)
{
    g_auto(GStrv) periods = object_items(reservation, "periods");
    g_auto(GStrv) users = object_items(reservation, "acl_users");
    bool standing = object_text(reservation, "days", NULL) != NULL;

    for (int i = 0; periods[i]; i++) {
        struct booking booking = {
            standing ? g_strdup_printf("%s.%d.0", reservation->name, i)
                     : g_strdup(reservation->name),
            g_strdup(reservation->name),
            g_strdup(users[0]),
            .period = period_parse(periods[i]),
            .cpus = cpus_of(reservation, nodes),
        };

        g_ptr_array_add(bookings, g_memdup2(&booking, sizeof booking));
    }
}

GPtrArray *bookings_fetch(struct client *client, const GPtrArray *nodes, int64_t now,
                          GError **error)
{
    g_auto(Workload) workload = {0};
    g_autoptr(GPtrArray) reservations =
        objects_fetch(client, (struct status_args){OBJECT_RESERVATION},
                      "periods,days,acl_users,assigned_nodes", error);

    if (!reservations
        || !workload_fetch(&workload, client, NULL,
                           WORKLOAD_ATTRIBUTES ",exec_host,reserved_start,reserved_hosts", error))
        return NULL;

    GPtrArray *bookings = g_ptr_array_new_with_free_func(free_booking);

    for (enum section section = SECTION_ACTIVE; section <= SECTION_IDLE; section++)
        for (guint i = 0; i < workload.sections[section]->len; i++)
            add_job(bookings, workload.sections[section]->pdata[i], now);
    for (guint i = 0; i < reservations->len; i++)
        add_periods(bookings, reservations->pdata[i], nodes);
    return bookings;
}

int64_t booking_node_count(const struct booking *booking)
{
    int64_t count = 0;

    ATTRS_FOREACH (each, &booking->cpus)
        count++;
    return count;
}

int64_t booking_cpu_count(const struct booking *booking)
{
    int64_t count = 0;

    ATTRS_FOREACH (each, &booking->cpus)
        count += g_ascii_strtoll(each.value, NULL, 10);
    return count;
}
