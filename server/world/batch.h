/* A batch: changes to be committed together, then reads, then the messages that may leave once
 * that is done. It is all that the core ever says to the store or to the network, so no message
 * can overtake a change that it reveals. The one exception is the prompt reply of world.h. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/model/job_id.h"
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
    TABLE_SUBMIT_TOKENS,
    TABLE_ACCOUNTING,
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

#define SCAN_ALL G_MAXUINT

struct read {
    enum table table;
    GBytes *key;
    GBytes *value; /* set by the store; NULL if there is none */

    /* For a scan. */
    guint limit;
    size_t prefix_size;
    GPtrArray *keys;
    GPtrArray *values;
    GBytes *next; /* the key at which it stopped; NULL at the end */
};

struct mail {
    char *program; /* NULL for the usual one */
    char *sender;
    GStrv recipients;
    char *text; /* with its headers */
    char *user; /* whose job it is about */
};

/* Why an external scheduler is woken. The numbers are TORQUE's, and are what it is sent. */
enum summons_cause {
    SUMMONS_NONE = 0,
    SUMMONS_NEW_JOB = 1,
    SUMMONS_JOB_ENDED = 2,
    SUMMONS_TIMER = 3,
    SUMMONS_COMMAND = 5,
    SUMMONS_FIRST = 10,
};

struct summons {
    enum summons_cause cause;
    char *host;
    int port;
};

/* Has the core go on with what the batch's reads have found. */
struct sequel {
    void (*run)(void *data);
    void *data;
};

/* Names a connection. Never reused while the server runs; 0 is none. */
typedef uint64_t peer_id;

/* Makes a message's payload once the batch's reads are done. */
struct composer {
    GBytes *(*compose)(void *draft);
    GDestroyNotify free;
    /* One that has this is slow: it is run beside the loop, and may outlast the batch. The loop
     * calls this meanwhile if nobody will read the payload. */
    void (*abandon)(void *draft);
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
    GHashTable *shared_reads; /* by key: many jobs may have one script, and many tasks one record */
    GArray *messages;
    GArray *mails;
    struct summons summons;
    GArray *sequels;
    bool is_last;   /* the server is to stop after it */
    GPtrArray *log; /* lines for the log */
    size_t bytes;   /* of the writes */
};

struct batch *batch_new(void);
void batch_free(struct batch *batch);

GBytes *key_from_text(const char *text);
/* Sorts in the order of the numbers. */
GBytes *key_from_number(uint64_t number);
uint64_t key_number(GBytes *key);
/* The number, and then the part unless that is 0. */
GBytes *key_from_job(struct job_key job);
struct job_key key_job(GBytes *key);

/* These take over their keys, values, payloads and drafts. */
void batch_write(struct batch *batch, struct write write);
void batch_put_record(struct batch *batch, enum table table, GBytes *key,
                      const struct record *stored);
void batch_delete(struct batch *batch, enum table table, GBytes *key);
/* Sees all this batch's writes and no later one's. A job that is not in TABLE_JOBS is looked for in
 * the history, where one of those writes may have moved it. The result belongs to the batch. */
const struct read *batch_read(struct batch *batch, enum table table, GBytes *key);
/* Reads records from a key on, while they have its first `prefix_size` bytes. Of
 * TABLE_HISTORY_BY_TIME it gives the records of the history that the index leads to. It may stop
 * short of `limit` if the records are large, but for SCAN_ALL. */
const struct read *batch_scan(struct batch *batch, enum table table, GBytes *from,
                              size_t prefix_size, guint limit);
/* `data` is freed with g_free(). */
void batch_then(struct batch *batch, void (*run)(void *data), void *data);
void batch_mail(struct batch *batch, struct mail mail);
void batch_send(struct batch *batch, peer_id peer, enum message_type type, uint32_t id,
                GBytes *payload);
void batch_send_later(struct batch *batch, peer_id peer, enum message_type type, uint32_t id,
                      const struct composer *composer, void *draft);
void batch_hang_up(struct batch *batch, peer_id peer);

/* For the driver, once the batch is committed. */
void batch_run_sequels(const struct batch *batch);
void mail_clear(struct mail *mail);

#define batch_log(batch, ...) g_ptr_array_add((batch)->log, g_strdup_printf(__VA_ARGS__))

/* Stores a blob once, by its hash, and returns its key as text. */
char *batch_use_blob(struct batch *batch, GBytes *blob);

static inline bool batch_needs_store(const struct batch *batch)
{
    return batch->writes->len || batch->reads->len;
}

static inline bool batch_is_empty(const struct batch *batch)
{
    return !batch_needs_store(batch) && !batch->messages->len && !batch->log->len
        && !batch->mails->len && !batch->summons.cause && !batch->is_last;
}

static inline GBytes *outgoing_payload(const struct outgoing *message)
{
    return message->composer->compose(message->draft);
}
