#include "clients/top/feed.h"

#include <signal.h>
#include <sys/eventfd.h>

#include "clients/live/tasks.h"
#include "lib/base/error.h"
#include "lib/base/text.h"

#define DETAILS                                                                                    \
    "job_state,cpu_count,qtime,start_time,comp_time,Resource_List.walltime,exec_host,"             \
    "exit_status,wait_reason," TASK_ATTRIBUTES
/* A job's reason to wait drifts, with no word from the stream. */
#define DRIFT_MS 5000
#define STALL_MS 3000

static void reset(void *context)
{
    struct feed *feed = context;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);

    feed->state = CHANGES_LISTING;
    mirror_handlers.reset(feed->mirror);
}

static void put(void *context, enum object_kind kind, const struct object_status *object)
{
    struct feed *feed = context;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);

    mirror_handlers.put(feed->mirror, kind, object);
}

static void drop(void *context, enum object_kind kind, const char *name)
{
    struct feed *feed = context;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);

    mirror_handlers.drop(feed->mirror, kind, name);
}

static void set_busy(struct feed *feed, bool is_busy)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);

    feed->busy_since_us = is_busy ? g_get_monotonic_time() : 0;
}

/* Says whether anything has changed. A refusal is shown like an outage, and tried again too. */
static bool advance(struct feed *feed, struct changes *changes)
{
    uint64_t changes_before = feed->mirror->changes;

    changes_advance(changes, NULL);

    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);
    const GError *trouble = changes_trouble(changes);
    bool is_news = feed->mirror->changes != changes_before || feed->state != changes_state(changes)
                || !trouble != !feed->trouble;

    feed->state = changes_state(changes);
    g_clear_error(&feed->trouble);
    feed->trouble = trouble ? g_error_copy(trouble) : NULL;
    return is_news;
}

/* NULL if there is no need to fetch it. */
static char *page_to_fetch(struct feed *feed, bool is_stale)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);

    return feed->state != CHANGES_AWAY
                && (!feed->has_page || (is_stale && feed->state == CHANGES_CURRENT))
             ? g_strdup(feed->page)
             : NULL;
}

static void fetch_page(struct feed *feed, const char *page)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) details =
        *page ? objects_fetch_named(feed->client, OBJECT_JOB, page, DETAILS, &error) : NULL;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);

    feed->trouble = feed->trouble ?: g_steal_pointer(&error);
    g_clear_pointer(&feed->details, g_ptr_array_unref);
    feed->details = g_steal_pointer(&details);
    feed->has_page = text_equal(page, feed->page);
}

static void *follow(void *context)
{
    static const struct change_handlers handlers = {reset, put, drop};
    struct feed *feed = context;
    g_autoptr(Changes) changes = changes_new(feed->client, mirror_interests, NULL, &handlers, feed);

    for (gint64 drifted_us = 0;;) {
        set_busy(feed, true);

        bool is_news = advance(feed, changes);
        g_autofree char *page =
            page_to_fetch(feed, is_news || g_get_monotonic_time() >= drifted_us);

        if (page) {
            fetch_page(feed, page);
            drifted_us = g_get_monotonic_time() + DRIFT_MS * G_TIME_SPAN_MILLISECOND;
        }
        set_busy(feed, false);
        if (is_news || page)
            eventfd_write(feed->news, 1);
        if (changes_wait(changes, feed->nudge, DRIFT_MS))
            eventfd_read(feed->nudge, &(eventfd_t){0});
    }
    return NULL;
}

/* Signals from outside are left to the thread that draws, which is then not halfway through that.
 */
static bool start_thread(struct feed *feed, GError **error)
{
    sigset_t blocked;
    sigset_t before;

    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGTRAP);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);

    g_autoptr(GThread) thread = g_thread_try_new("feed", follow, feed, error);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread != NULL;
}

struct feed *feed_start(struct client *client, GError **error)
{
    struct feed *feed = g_new0(struct feed, 1);

    g_mutex_init(&feed->lock);
    feed->mirror = mirror_new();
    feed->client = client;
    feed->news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    feed->nudge = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return ((feed->news >= 0 && feed->nudge >= 0) || fail_errno(error, "cannot make an eventfd"))
                && start_thread(feed, error)
             ? feed
             : NULL;
}

void feed_set_page(struct feed *feed, const char *numbers)
{
    if (text_equal(numbers, feed->page))
        return;
    g_free(feed->page);
    feed->page = g_strdup(numbers);
    feed->has_page = false;
    eventfd_write(feed->nudge, 1);
}

const struct object_status *feed_details(const struct feed *feed, uint64_t number)
{
    for (guint i = 0; feed->details && i < feed->details->len; i++) {
        const struct object_status *job = feed->details->pdata[i];

        if (g_ascii_strtoull(job->name, NULL, 10) == number)
            return job;
    }
    return NULL;
}

bool feed_is_stalled(const struct feed *feed)
{
    return feed->busy_since_us
        && g_get_monotonic_time() - feed->busy_since_us > STALL_MS * G_TIME_SPAN_MILLISECOND;
}
