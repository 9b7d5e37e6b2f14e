/* A batch: changes to be committed together, then reads, then the messages that may leave once
 * that is done. It is all that the core ever says to the store or to the network, so no message
 * can overtake a change that it reveals. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/wire/message.h"
#include "server/world/record.h"

CODEC_DEFINE_CLEANUP(record)

enum table {
    TABLE_META,
    TABLE_SETTINGS,
    TABLE_QUEUES,
    TABLE_NODES,
    TABLE_JOBS,
    TABLE_TOKENS,
    TABLE_HISTORY,
    TABLE_HISTORY_BY_TIME,
    TABLE_BLOBS,
    TABLE_BLOB_USES,
    TABLE_COUNT,
};

enum write_kind {
    WRITE_PUT,
    WRITE_DELETE,
    WRITE_USE_BLOB,      /* store the value under the key, or count one more use of it */
    WRITE_RELEASE_BLOB,  /* count one use fewer, and delete it after the last */
    WRITE_ARCHIVE,       /* move a job's record to the history, as of `time` */
    WRITE_PRUNE_HISTORY, /* delete some of the history from before `time` */
};

struct write {
    enum write_kind kind;
    enum table table;
    GBytes *key;
    GBytes *value;
    int64_t time;
};

struct read {
    enum table table;
    GBytes *key;
    GBytes *value; /* set by the store; NULL if there is none */
};

/* Names a connection. Never reused while the server runs; 0 is none. */
typedef uint64_t peer_id;

/* Makes a message's payload once the batch's reads are done. */
struct composer {
    GBytes *(*compose)(void *draft);
    GDestroyNotify free;
};

struct outgoing {
    peer_id peer;
    enum message_type type; /* 0 to close the connection */
    uint32_t id;
    const struct composer *composer;
    void *draft;
};

struct batch {
    GArray *writes;
    GPtrArray *reads;
    GHashTable *blob_reads; /* by key: jobs that start together often share a script */
    GArray *messages;
    GPtrArray *log; /* lines for the log */
    size_t bytes;   /* of the writes */
};

struct batch *batch_new(void);
void batch_free(struct batch *batch);

GBytes *key_from_text(const char *text);
/* Sorts in the order of the numbers. */
GBytes *key_from_number(uint64_t number);
uint64_t key_number(GBytes *key);

/* These take over their keys, values, payloads and drafts. */
void batch_write(struct batch *batch, struct write write);
void batch_put_record(struct batch *batch, enum table table, GBytes *key,
                      const struct record *stored);
void batch_delete(struct batch *batch, enum table table, GBytes *key);
/* Sees all this batch's writes and no later one's. A job that is not in TABLE_JOBS is looked for in
 * the history, where one of those writes may have moved it. The result belongs to the batch. */
const struct read *batch_read(struct batch *batch, enum table table, GBytes *key);
void batch_send(struct batch *batch, peer_id peer, enum message_type type, uint32_t id,
                GBytes *payload);
void batch_send_later(struct batch *batch, peer_id peer, enum message_type type, uint32_t id,
                      const struct composer *composer, void *draft);
void batch_hang_up(struct batch *batch, peer_id peer);

#define batch_log(batch, ...) g_ptr_array_add((batch)->log, g_strdup_printf(__VA_ARGS__))

/* Stores a blob once, by its hash, and returns its key as text. */
char *batch_use_blob(struct batch *batch, GBytes *blob);

static inline bool batch_needs_store(const struct batch *batch)
{
    return batch->writes->len || batch->reads->len;
}

static inline GBytes *outgoing_payload(const struct outgoing *message)
{
    return message->composer->compose(message->draft);
}
