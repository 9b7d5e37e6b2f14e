#include "contrib/bench/load/prober.h"

#include "contrib/bench/load/workload.h"
#include "lib/base/error.h"
#include "lib/client/session.h"
#include "lib/wire/message.h"

#define INTERVAL_US 5000
#define PATIENCE_S 120

struct prober {
    struct session *session;
    int64_t last_job;
    GThread *thread;
    gint stopping;
    GArray *times_us;
    GError *error;
};

static bool ask(struct prober *prober)
{
    g_autoptr(GBytes) payload = workload_query(prober->last_job);
    g_auto(status_page) page = {0};

    if (!session_call(prober->session, MSG_STATUS, payload, PATIENCE_S, NULL, &page, &prober->error)
        && prober->error->code == PBSE_UNKJOBID)
        g_clear_error(&prober->error);
    return !prober->error;
}

/* The requests that a slow answer has kept from being sent count too, as if they had been answered
 * with it. Else a stall of any length would be one slow request among many quick ones. */
static void *probe(void *data)
{
    struct prober *prober = data;

    do {
        gint64 asked_us = g_get_monotonic_time();

        if (!ask(prober))
            break;

        gint64 time_us = g_get_monotonic_time() - asked_us;

        for (; time_us >= 0; time_us -= INTERVAL_US)
            g_array_append_val(prober->times_us, time_us);
        g_usleep((gulong)-time_us);
    } while (!g_atomic_int_get(&prober->stopping));
    return NULL;
}

struct prober *prober_start(const struct address *server, int64_t last_job, GError **error)
{
    struct session *session = session_open(server, PEER_CLIENT, error);

    if (!session)
        return NULL;

    struct prober *prober = g_new(struct prober, 1);

    *prober =
        (struct prober){session, last_job, .times_us = g_array_new(FALSE, FALSE, sizeof(gint64))};
    prober->thread = g_thread_new("prober", probe, prober);
    return prober;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

GArray *prober_stop(struct prober *prober, GError **error)
{
    g_autoptr(GArray) times_us = prober->times_us;

    g_atomic_int_set(&prober->stopping, true);
    g_thread_join(prober->thread);
    session_close(prober->session);
    g_array_sort(times_us, compare_times);
    if (prober->error) {
        g_propagate_error(error, prober->error);
        g_clear_pointer(&times_us, g_array_unref);
    }
    g_free(prober);
    return g_steal_pointer(&times_us);
}
