/* The mom's link to the server. It dials, registers with the list of its runs, reports, and dials
 * again whenever the link is lost. Packets have a second connection, so that no flood of them
 * delays an order. The two come and go together. */
#pragma once

#include "lib/client/address.h"
#include "mom/runs.h"

struct uplink;

/* Becomes the listener for the runs' news. It borrows all its arguments. */
struct uplink *uplink_new(struct runs *runs, const struct address *server, const char *node,
                          const struct attrs *settings);
/* Whether freeing it would have to wait for an attempt to connect. */
bool uplink_is_dialling(const struct uplink *uplink);
void uplink_free(struct uplink *uplink);

typedef struct uplink Uplink;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uplink, uplink_free)
