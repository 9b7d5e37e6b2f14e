/* How the server's objects are stored. doc/store.md gives the tables and the names in each. */

%#include "lib/wire/xdr_attrs.h"

/* Everything is keyed by name, so that a new attribute needs no migration. */
struct record {
    attrs attributes;     /* as in the object's attribute table */
    attrs notes;          /* what the server keeps for itself */
    attrs parts<1048576>; /* for a running job, one for each of its nodes */
};

const TOKEN_DIGEST_SIZE = 16;

/* A retry token. There may be as many as there are jobs, so it is not a record. */
struct stored_token {
    hyper made_s; /* by a clock that stands still while the server is down */
    unsigned uid;
    opaque digest[TOKEN_DIGEST_SIZE];
    opaque reply<134217728>;
};
