/* Lets a .x file use the type `attrs`, which is encoded as if it were declared
 *
 *     struct pair { string name<>; string value<>; };
 *     typedef pair attrs<ATTRS_MOST_PAIRS>;
 *
 * but is decoded straight into a struct attrs. */
#pragma once

#include <rpc/rpc.h>

#include "lib/model/attrs.h"

#define ATTRS_MOST_PAIRS 131072
#define ATTRS_MOST_BYTES (8 << 20)

typedef struct attrs attrs;
bool_t xdr_attrs(XDR *xdr, struct attrs *list);
