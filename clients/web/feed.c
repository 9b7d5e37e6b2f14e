#include "clients/web/feed.h"

#include "lib/base/error.h"
#include "lib/base/log.h"

struct feed {
    struct changes *changes;
    GMutex mirror_lock;
    struct mirror *mirror;
    GMutex trouble_lock;
    GError *trouble; /* the last that there was */
    gint state;      /* these two are atomic */
    gint version;
};

static void on_reset(void *context)
{
    struct feed *feed = context;

    g_atomic_int_set(&feed->state, CHANGES_LISTING);
    feed_touch(feed);
    g_mutex_lock(&feed->mirror_lock);
    mirror_handlers.reset(feed->mirror);
    g_mutex_unlock(&feed->mirror_lock);
}

static void on_put(void *context, enum object_kind kind, const struct object_status *object)
{
    struct feed *feed = context;

    g_mutex_lock(&feed->mirror_lock);
    mirror_handlers.put(feed->mirror, kind, object);
    g_mutex_unlock(&feed->mirror_lock);
}

static void on_drop(void *context, enum object_kind kind, const char *name)
{
    struct feed *feed = context;

    g_mutex_lock(&feed->mirror_lock);
    mirror_handlers.drop(feed->mirror, kind, name);
    g_mutex_unlock(&feed->mirror_lock);
}

static void note_trouble(struct feed *feed, const GError *trouble, bool is_new)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->trouble_lock);

    if (is_new || !feed->trouble || feed->trouble->code != trouble->code)
        log_failure(trouble, "the server cannot be followed, and is tried again every second");
    g_clear_error(&feed->trouble);
    feed->trouble = g_error_copy(trouble);
}

/* A refusal is tried again too: an access list may change, and munged may come back. */
static G_NORETURN void *follow(void *context)
{
    struct feed *feed = context;

    for (;; changes_wait(feed->changes, -1, -1)) {
        uint64_t changes_before = feed->mirror->changes;
        enum changes_state before = feed_state(feed);

        changes_advance(feed->changes, NULL);

        enum changes_state state = changes_state(feed->changes);

        if (changes_trouble(feed->changes))
            note_trouble(feed, changes_trouble(feed->changes), before != CHANGES_AWAY);
        if (state == CHANGES_CURRENT && before != state)
            log_line("following the server %s", feed->mirror->server);
        g_atomic_int_set(&feed->state, state);
        if (state != before
            || (state == CHANGES_CURRENT && feed->mirror->changes != changes_before))
            feed_touch(feed);
    }
}

struct feed *feed_start(const struct client *client)
{
    static const struct change_handlers handlers = {on_reset, on_put, on_drop};
    struct feed *feed = g_new0(struct feed, 1);

    feed->mirror = mirror_new();
    feed->changes = changes_new(client, mirror_interests, NULL, &handlers, feed);
    g_thread_unref(g_thread_new("feed", follow, feed));
    return feed;
}

guint feed_version(const struct feed *feed)
{
    return (guint)g_atomic_int_get(&feed->version);
}

void feed_touch(struct feed *feed)
{
    g_atomic_int_inc(&feed->version);
}

enum changes_state feed_state(const struct feed *feed)
{
    return g_atomic_int_get(&feed->state);
}

bool feed_is_current(struct feed *feed, GError **error)
{
    enum changes_state state = feed_state(feed);

    if (state == CHANGES_CURRENT)
        return true;

    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->trouble_lock);

    if (state == CHANGES_LISTING || !feed->trouble)
        return fail(error, PBSE_NOSERVER, "pbs_web is reading the server's nodes and jobs");
    fail(error, PBSE_NOSERVER, "%s", feed->trouble->message);
    return error_hint(feed->trouble) && explain(error, "%s", error_hint(feed->trouble));
}

GMutexLocker *feed_hold(struct feed *feed, const struct mirror **mirror, GError **error)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->mirror_lock);

    *mirror = feed->mirror;
    return feed_is_current(feed, error) ? g_steal_pointer(&held) : NULL;
}
