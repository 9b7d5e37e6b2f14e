/* Hands mail to sendmail, beside the loop and by argument vector. Mail is not stored: what has not
 * been handed over when the server is killed is lost, and none is ever sent twice. */
#pragma once

#include <event2/event.h>

#include "server/world/batch.h"

struct post;

struct post *post_new(struct event_base *loop);
/* Takes over the mail's contents. */
void post_send(struct post *post, struct mail *mail);
/* Sends what is waiting, for a few seconds at most. */
void post_free(struct post *post);
