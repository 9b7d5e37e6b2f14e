/* Saying what a batch has to say, once it is durable. A large one takes several turns of the loop.
 */
#pragma once

#include "server/errands.h"
#include "server/net/peers.h"
#include "server/report/bell.h"
#include "server/report/post.h"

struct delivery {
    struct peers *peers;
    struct errands *errands;
    struct post *post;
    struct bell *bell;
    struct batch *batch; /* NULL between them */
    guint lines_logged;
    guint messages_sent;
    bool was_last; /* the server is to stop */
};

/* Goes on with the batch, for a few milliseconds. True if that was the end of it. */
bool delivery_go_on(struct delivery *delivery);
