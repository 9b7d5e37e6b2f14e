#include "tests/simulation/simulation.h"

static void manage(struct simulation *simulation, enum manage_verb verb, enum object_kind kind,
                   const char *object, const char *name, const char *value)
{
    struct caller manager = {0, PEER_CLIENT, 0, "root", (char *[]){NULL}, "head", true, true};
    struct change change = {(char *)name, CHANGE_SET, (char *)value};
    g_autoptr(GBytes) payload = message_encode(
        MSG_MANAGE, "", &(struct manage_args){verb, kind, (char *)object, {1, &change}}, NULL);

    note(simulation, "set %s %s = %s", *object ? object : "server", name, value);
    server_handle(simulation->head->server, &manager,
                  &(struct frame){MSG_MANAGE, 0, 0, reader_of(payload)});
}

static void set_number(struct simulation *simulation, enum manage_verb verb, enum object_kind kind,
                       const char *object, const char *name, int64_t number)
{
    g_autofree char *value = g_strdup_printf("%" G_GINT64_FORMAT, number);

    manage(simulation, verb, kind, object, name, value);
}

static void make_queue(struct simulation *simulation, const char *name, const char *time_sharing)
{
    manage(simulation, MANAGE_CREATE, OBJECT_QUEUE, name, "queue_type", "e");
    manage(simulation, MANAGE_SET, OBJECT_QUEUE, name, "enabled", "true");
    manage(simulation, MANAGE_SET, OBJECT_QUEUE, name, "started", "true");
    manage(simulation, MANAGE_SET, OBJECT_QUEUE, name, "time_sharing", time_sharing);
}

void site_configure(struct simulation *simulation)
{
    static const int kept_s[] = {0, 5, 100000};

    make_queue(simulation, "batch", "false");
    make_queue(simulation, "shared", "true");
    manage(simulation, MANAGE_SET, OBJECT_SERVER, "", "scheduling", "true");
    set_number(simulation, MANAGE_SET, OBJECT_SERVER, "", "keep_completed",
               kept_s[pick(simulation, 0, 2)]);
    set_number(simulation, MANAGE_SET, OBJECT_SERVER, "", "node_check_rate",
               pick(simulation, 9, 40));
    if (one_in(simulation, 2))
        set_number(simulation, MANAGE_SET, OBJECT_SERVER, "", "down_requeue_time",
                   pick(simulation, 4, 15));
    for (guint i = 0; i < simulation->machine_count; i++)
        set_number(simulation, MANAGE_CREATE, OBJECT_NODE, simulation->machines[i]->name, "np",
                   simulation->machines[i]->cpus);

    struct batch *batch = world_take_batch(&simulation->head->server->world);

    store_commit(simulation->store, batch, NULL);
    batch_free(batch);
}
