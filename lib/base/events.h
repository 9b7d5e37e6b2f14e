/* Conveniences for libevent: timers in milliseconds, and scoped clean-up. */
#pragma once

#include <event2/event.h>
#include <glib.h>
#include <stdint.h>

static inline struct timeval timeval_from_ms(int64_t ms)
{
    return ms > 0 ? (struct timeval){ms / 1000, ms % 1000 * 1000} : (struct timeval){0, 0};
}

static inline void timer_start(struct event *timer, int64_t delay_ms)
{
    struct timeval delay = timeval_from_ms(delay_ms);

    evtimer_add(timer, &delay);
}

/* An event for a signal, already added to the loop. */
static inline struct event *signal_watch(struct event_base *loop, int signal,
                                         event_callback_fn handle, void *context)
{
    struct event *event = evsignal_new(loop, signal, handle, context);

    evsignal_add(event, NULL);
    return event;
}

/* A loop that can watch any descriptor. The default one refuses files and /dev/null. */
static inline struct event_base *event_loop_for_files(void)
{
    struct event_config *config = event_config_new();

    event_config_require_features(config, EV_FEATURE_FDS);

    struct event_base *loop = event_base_new_with_config(config);

    event_config_free(config);
    return loop;
}

typedef struct event Event;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)
typedef struct event_base EventLoop;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventLoop, event_base_free)
