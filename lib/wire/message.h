/* What each type of message carries, and the replies to it. */
#pragma once

#include "lib/model/attribute.h"
#include "lib/wire/codec.h"
#include "lib/wire/protocol.h"

struct message_form {
    enum message_type type;
    const char *name;
    struct codec arguments;
    struct codec result; /* zero if a reply carries none */
    bool has_token;
};

/* NULL for a type that this version does not know. */
const struct message_form *message_form(uint32_t type);

/* A sentence on the bounds of its arguments. */
const char *message_limits(const struct message_form *form);

/* The payload of a message. `token` is used only by types that have one. */
GBytes *message_encode(enum message_type type, const char *token, const void *arguments,
                       GError **error);
/* The payload of a reply that succeeded. `warnings` and `result` may be NULL. */
GBytes *reply_encode(enum message_type type, const GPtrArray *warnings, const void *result);
GBytes *reply_encode_error(const GError *error);
/* Fills `result`, or sets the error that the reply carries. Warnings are added to `warnings`, if
 * that is not NULL. */
bool reply_decode(enum message_type type, struct reader payload, GPtrArray *warnings, void *result,
                  GError **error);

/* NULL for a kind that this version does not know. */
const struct attribute_table *attributes_of(enum object_kind kind);
bool run_id_equal(const struct run_id *a, const struct run_id *b);
/* Names a run, for logs and as a file name. */
char *run_id_format(const struct run_id *run);

CODEC_DEFINE_CLEANUP(challenge)
CODEC_DEFINE_CLEANUP(changes_page)
CODEC_DEFINE_CLEANUP(location)
CODEC_DEFINE_CLEANUP(node_terms)
CODEC_DEFINE_CLEANUP(object_status)
CODEC_DEFINE_CLEANUP(outcome)
CODEC_DEFINE_CLEANUP(packet)
CODEC_DEFINE_CLEANUP(parcel)
CODEC_DEFINE_CLEANUP(run_note)
CODEC_DEFINE_CLEANUP(start_order)
CODEC_DEFINE_CLEANUP(statistics)
CODEC_DEFINE_CLEANUP(status_page)
CODEC_DEFINE_CLEANUP(submit_args)
CODEC_DEFINE_CLEANUP(submit_result)
CODEC_DEFINE_CLEANUP(welcome)

/* For where the type's own name is taken by the bytes of one. */
typedef struct packet Packet;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packet, packet_clear)
