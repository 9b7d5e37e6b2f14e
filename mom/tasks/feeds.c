#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "mom/job/rights.h"
#include "mom/tasks/services.h"

struct feed {
    struct services *services;
    struct conduit *conduit;
    struct flow *flow;
    bool is_reader;
};

static void free_feed(void *data)
{
    flow_free(((struct feed *)data)->flow);
    g_free(data);
}

static void on_end(void *context)
{
    struct feed *feed = context;

    feed->services->feeds = g_list_remove(feed->services->feeds, feed);
    free_feed(feed);
}

static bool is_full(const struct services *services, unsigned channel)
{
    int64_t limit = job_limit(services->job, "file");
    int which = channel == stream_channel(STREAM_OUTPUT) ? STREAM_OUTPUT : STREAM_ERROR;
    struct stat status;

    return limit && fstat(streams_file(services->streams, which), &status) == 0
        && status.st_size >= limit;
}

/* A file is written at once, and so within the user's quota and rights, and the job's file= limit.
 */
static void on_parcel(void *context, const struct parcel *parcel)
{
    const struct feed *feed = context;
    const struct job *job = feed->services->job;

    if (parcel->kind != PARCEL_DATA) {
        flow_take(feed->flow, parcel);
    } else if (is_full(feed->services, parcel->channel)) {
        conduit_send(feed->conduit,
                     &(struct parcel){PARCEL_CREDIT, parcel->channel, parcel->data.data_len});
    } else {
        job_act_as_user(job);
        flow_take(feed->flow, parcel);
        job_act_as_self(job);
    }
}

static void on_change(void *context)
{
    struct feed *feed = context;

    if (!feed->is_reader || !flow_sources_ended(feed->flow))
        return;
    conduit_finish(feed->conduit, (struct parcel){0});
    on_end(feed);
}

static struct flow *add_feed(struct services *services, struct conduit *conduit, bool is_reader)
{
    static const struct conduit_handlers handlers = {on_parcel, on_end};
    struct feed *feed = g_new(struct feed, 1);

    *feed = (struct feed){services, conduit, flow_new(services->loop, conduit, on_change, feed),
                          is_reader};
    services->feeds = g_list_prepend(services->feeds, feed);
    conduit_set_handlers(conduit, &handlers, feed);
    return feed->flow;
}

bool serve_output(struct services *services, struct conduit *conduit, const struct parcel *request,
                  GError **error)
{
    struct flow *flow = add_feed(services, conduit, false);

    for (int which = 0; which < STREAM_COUNT; which++)
        flow_add_sink(flow, stream_channel(which),
                      streams_open_writer(services->job, services->streams, which));
    return true;
}

bool serve_peek(struct services *services, struct conduit *conduit, const struct parcel *request,
                GError **error)
{
    int which = attrs_is_true(&request->details, PEEK_ERRORS) ? STREAM_ERROR : STREAM_OUTPUT;
    int file = streams_open_reader(services->job, services->streams, which, error);

    if (file < 0)
        return false;

    struct flow *flow = add_feed(services, conduit, true);

    conduit_send(conduit, &(struct parcel){PARCEL_STARTED});
    if (attrs_is_true(&request->details, PEEK_FOLLOW))
        flow_add_source(flow, STDOUT_FILENO, file);
    else
        flow_add_snapshot(flow, STDOUT_FILENO, file);
    flow_follow(flow, STDOUT_FILENO,
                attrs_is_true(&request->details, PEEK_FOLLOW) && !services->output_is_final);
    return true;
}

void feeds_finish(struct services *services)
{
    for (const GList *each = services->feeds; each; each = each->next)
        flow_follow(((struct feed *)each->data)->flow, STDOUT_FILENO, false);
}

bool feeds_have_readers(const struct services *services)
{
    for (const GList *each = services->feeds; each; each = each->next)
        if (((struct feed *)each->data)->is_reader)
            return true;
    return false;
}

void feeds_free(struct services *services)
{
    g_list_free_full(g_steal_pointer(&services->feeds), free_feed);
}
