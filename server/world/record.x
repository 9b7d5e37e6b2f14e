/* How the server's objects are stored. doc/store.md gives the tables and the names in each. */

%#include "lib/wire/xdr_attrs.h"

/* Everything is keyed by name, so that a new attribute needs no migration. */
struct record {
    attrs attributes;     /* as in the object's attribute table */
    attrs notes;          /* what the server keeps for itself */
    attrs parts<1048576>; /* for a running job, one for each of its nodes */
};
