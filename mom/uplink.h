/* The mom's link to the server. It dials, carries the dialogue, and dials again whenever the link
 * is lost. Packets have a second connection, so that no flood of them delays an order. The two come
 * and go together. */
#pragma once

#include "lib/base/daemon.h"
#include "lib/client/address.h"
#include "mom/keepers.h"

struct uplink;

/* Becomes the listener for the runs' news, and tells whoever started the daemon if its first call
 * fails. It borrows all its arguments. */
struct uplink *uplink_new(struct keepers *keepers, const struct address *server,
                          const struct attrs *settings, struct daemon *daemon);
/* Whether freeing it would have to wait for an attempt to connect. */
bool uplink_is_dialling(const struct uplink *uplink);
void uplink_free(struct uplink *uplink);

typedef struct uplink Uplink;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uplink, uplink_free)
