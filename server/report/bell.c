#include "server/report/bell.h"

#include <sys/socket.h>

#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/workers.h"
#include "lib/wire/blocking.h"
#include "lib/wire/tcp.h"

#define PATIENCE_S 2
/* A burst of jobs would otherwise fill the scheduler's backlog of connections. */
#define PAUSE_US 20000

struct bell {
    struct workers *ringer;
    struct summons ringing; /* the ringer's, with the error, while it has a cause */
    GError *error;
    struct summons next;
    bool is_failing;
};

static void summons_move(struct summons *to, struct summons *from)
{
    g_free(to->host);
    *to = *from;
    *from = (struct summons){0};
}

static void ring(void *task)
{
    struct bell *bell = task;
    g_autofree char *port = g_strdup_printf("%d", bell->ringing.port);
    g_auto(Fd) peer = tcp_dial(bell->ringing.host, port, PATIENCE_S, &bell->error);
    uint32_t cause = GUINT32_TO_BE(bell->ringing.cause);

    if (peer >= 0 && send(peer, &cause, sizeof cause, MSG_NOSIGNAL) < 0)
        fail_unreachable(&bell->error);
    fd_close(fd_steal(&peer));
    g_usleep(PAUSE_US);
}

static void ring_next(struct bell *bell);

static void after_ringing(void *task)
{
    struct bell *bell = task;

    if (bell->error && !bell->is_failing)
        log_line("cannot wake the scheduler on port %d of %s: %s", bell->ringing.port,
                 bell->ringing.host, bell->error->message);
    else if (!bell->error && bell->is_failing)
        log_line("the scheduler can be woken again");
    bell->is_failing = bell->error != NULL;
    g_clear_error(&bell->error);
    summons_move(&bell->ringing, &(struct summons){0});
    ring_next(bell);
}

static void ring_next(struct bell *bell)
{
    if (bell->ringing.cause || !bell->next.cause)
        return;
    summons_move(&bell->ringing, &bell->next);
    workers_run(bell->ringer, ring, after_ringing, bell);
}

struct bell *bell_new(struct event_base *loop)
{
    return g_memdup2(&(struct bell){workers_new(loop, 1)}, sizeof(struct bell));
}

void bell_ring(struct bell *bell, struct summons *summons)
{
    summons->cause = bell->next.cause ?: summons->cause;
    summons_move(&bell->next, summons);
    ring_next(bell);
}

void bell_free(struct bell *bell)
{
    summons_move(&bell->next, &(struct summons){0});
    workers_free(bell->ringer);
    g_free(bell);
}
