#include "lib/base/workers.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct workers {
    GThreadPool *threads;
    GAsyncQueue *finished;
    struct event *bell;
};

struct errand {
    work_function *work;
    work_function *done;
    void *task;
};

static void run_errand(void *data, void *context)
{
    struct errand *errand = data;
    struct workers *workers = context;

    errand->work(errand->task);
    g_async_queue_push(workers->finished, errand);
    eventfd_write(event_get_fd(workers->bell), 1);
}

static void collect(evutil_socket_t bell, short what, void *context)
{
    struct workers *workers = context;
    eventfd_t rings;

    eventfd_read(bell, &rings);
    for (struct errand *errand; (errand = g_async_queue_try_pop(workers->finished)); g_free(errand))
        errand->done(errand->task);
}

struct workers *workers_new(struct event_base *loop, int threads)
{
    struct workers *workers = g_new0(struct workers, 1);
    int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    if (bell < 0)
        g_error("cannot make an event descriptor: %s", g_strerror(errno));
    workers->threads = g_thread_pool_new(run_errand, workers, threads, threads == 1, NULL);
    workers->finished = g_async_queue_new();
    workers->bell = event_new(loop, bell, EV_READ | EV_PERSIST, collect, workers);
    event_add(workers->bell, NULL);
    return workers;
}

void workers_run(struct workers *workers, work_function *work, work_function *done, void *task)
{
    struct errand errand = {work, done, task};

    g_thread_pool_push(workers->threads, g_memdup2(&errand, sizeof errand), NULL);
}

void workers_free(struct workers *workers)
{
    int bell = event_get_fd(workers->bell);

    g_thread_pool_free(workers->threads, FALSE, TRUE);
    collect(bell, EV_READ, workers);
    event_free(workers->bell);
    close(bell);
    g_async_queue_unref(workers->finished);
    g_free(workers);
}
