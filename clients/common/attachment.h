/* A conduit from a command to the keeper on a job's first node, through the server. It dials again
 * whenever the server is lost, for as long as that takes, and carries on where it was. */
#pragma once

#include "lib/client/client.h"
#include "lib/relay/flow.h"

struct attachment;

struct attachment_handlers {
    /* A run of the job has started. This may open the conduit. */
    void (*on_run)(void *context);
    void (*on_parcel)(void *context, const struct parcel *parcel);
    /* The conduit is gone without a result, as when the run has ended. */
    void (*on_lost)(void *context);
    /* The server has refused, which it also does when the job completes. */
    void (*on_refusal)(void *context, const GError *error);
};

/* `options` are those of MSG_ATTACH, but for the port. With OPTION_FROM_RUN it goes on to wait for
 * each later run. It borrows the client, for its address. */
struct attachment *attachment_new(struct event_base *loop, const struct client *client,
                                  const char *job_id, const struct attrs *options,
                                  const struct attachment_handlers *handlers, void *context);
void attachment_free(struct attachment *attachment);

struct conduit *attachment_open(struct attachment *attachment, const struct attrs *details);

typedef struct attachment Attachment;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attachment, attachment_free)
