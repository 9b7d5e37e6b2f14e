#include "server/world/batch.h"

#include <sodium.h>
#include <string.h>

static void clear_write(void *data)
{
    struct write *write = data;

    g_bytes_unref(write->key);
    g_bytes_unref(write->value);
}

static void free_read(void *data)
{
    struct read *read = data;

    g_bytes_unref(read->key);
    g_bytes_unref(read->value);
    g_bytes_unref(read->next);
    g_clear_pointer(&read->keys, g_ptr_array_unref);
    g_clear_pointer(&read->values, g_ptr_array_unref);
    g_free(read);
}

void mail_clear(struct mail *mail)
{
    g_free(mail->program);
    g_free(mail->sender);
    g_strfreev(mail->recipients);
    g_free(mail->text);
    g_free(mail->user);
}

static void clear_sequel(void *sequel)
{
    g_free(((struct sequel *)sequel)->data);
}

static void clear_message(void *data)
{
    struct outgoing *message = data;

    if (message->composer)
        message->composer->free(message->draft);
}

struct batch *batch_new(void)
{
    struct batch batch = {
        .writes = g_array_new(FALSE, FALSE, sizeof(struct write)),
        .reads = g_ptr_array_new_with_free_func(free_read),
        .shared_reads = g_hash_table_new(g_bytes_hash, g_bytes_equal),
        .messages = g_array_new(FALSE, FALSE, sizeof(struct outgoing)),
        .mails = g_array_new(FALSE, FALSE, sizeof(struct mail)),
        .sequels = g_array_new(FALSE, FALSE, sizeof(struct sequel)),
        .log = g_ptr_array_new_with_free_func(g_free),
    };

    g_array_set_clear_func(batch.writes, clear_write);
    g_array_set_clear_func(batch.messages, clear_message);
    g_array_set_clear_func(batch.mails, (GDestroyNotify)mail_clear);
    g_array_set_clear_func(batch.sequels, clear_sequel);
    return g_memdup2(&batch, sizeof batch);
}

void batch_free(struct batch *batch)
{
    g_array_unref(batch->messages);
    g_array_unref(batch->mails);
    g_free(batch->summons.host);
    g_array_unref(batch->sequels);
    g_array_unref(batch->writes);
    g_hash_table_unref(batch->shared_reads);
    g_ptr_array_unref(batch->reads);
    g_ptr_array_unref(batch->log);
    g_free(batch);
}

GBytes *key_from_text(const char *text)
{
    return g_bytes_new(text, strlen(text));
}

GBytes *key_from_number(uint64_t number)
{
    uint64_t big_endian = GUINT64_TO_BE(number);

    return g_bytes_new(&big_endian, sizeof big_endian);
}

uint64_t key_number(GBytes *key)
{
    uint64_t big_endian = 0;

    if (g_bytes_get_size(key) >= sizeof big_endian)
        memcpy(&big_endian, g_bytes_get_data(key, NULL), sizeof big_endian);
    return GUINT64_FROM_BE(big_endian);
}

GBytes *key_from_job(struct job_key job)
{
    uint64_t big_endian[] = {GUINT64_TO_BE(job.number), GUINT64_TO_BE(job.part)};

    return g_bytes_new(big_endian, job.part ? sizeof big_endian : sizeof *big_endian);
}

struct job_key key_job(GBytes *key)
{
    uint64_t big_endian[2] = {0};

    memcpy(big_endian, g_bytes_get_data(key, NULL), MIN(g_bytes_get_size(key), sizeof big_endian));
    return (struct job_key){GUINT64_FROM_BE(big_endian[0]), GUINT64_FROM_BE(big_endian[1])};
}

void batch_write(struct batch *batch, struct write write)
{
    batch->bytes += write.value ? g_bytes_get_size(write.value) : 0;
    g_array_append_val(batch->writes, write);
}

void batch_put_record(struct batch *batch, enum table table, GBytes *key,
                      const struct record *stored)
{
    batch_write(batch, (struct write){WRITE_PUT, table, key, codec_encode(CODEC(record), stored)});
}

void batch_delete(struct batch *batch, enum table table, GBytes *key)
{
    batch_write(batch, (struct write){WRITE_DELETE, table, key});
}

const struct read *batch_read(struct batch *batch, enum table table, GBytes *key)
{
    struct read *read = g_hash_table_lookup(batch->shared_reads, key);

    if (read && read->table == table) {
        g_bytes_unref(key);
        return read;
    }
    read = g_memdup2(&(struct read){table, key}, sizeof *read);
    g_ptr_array_add(batch->reads, read);
    g_hash_table_replace(batch->shared_reads, key, read);
    return read;
}

const struct read *batch_scan(struct batch *batch, enum table table, GBytes *from,
                              size_t prefix_size, guint limit)
{
    struct read *read = g_new(struct read, 1);

    *read = (struct read){table,
                          from,
                          NULL,
                          limit,
                          prefix_size,
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    g_ptr_array_add(batch->reads, read);
    return read;
}

void batch_then(struct batch *batch, void (*run)(void *data), void *data)
{
    g_array_append_vals(batch->sequels, &(struct sequel){run, data}, 1);
}

void batch_run_sequels(const struct batch *batch)
{
    for (guint i = 0; i < batch->sequels->len; i++) {
        const struct sequel *sequel = &g_array_index(batch->sequels, struct sequel, i);

        sequel->run(sequel->data);
    }
}

void batch_mail(struct batch *batch, struct mail mail)
{
    g_array_append_val(batch->mails, mail);
}

static GBytes *as_it_is(void *payload)
{
    return g_bytes_ref(payload);
}

void batch_send(struct batch *batch, peer_id peer, enum message_type type, uint32_t id,
                GBytes *payload)
{
    static const struct composer ready = {as_it_is, (GDestroyNotify)g_bytes_unref};

    batch_send_later(batch, peer, type, id, &ready, payload);
}

void batch_send_later(struct batch *batch, peer_id peer, enum message_type type, uint32_t id,
                      const struct composer *composer, void *draft)
{
    struct outgoing message = {peer, type, id, composer, draft};

    g_array_append_val(batch->messages, message);
}

void batch_hang_up(struct batch *batch, peer_id peer)
{
    batch_send_later(batch, peer, 0, 0, NULL, NULL);
}

char *batch_use_blob(struct batch *batch, GBytes *blob)
{
    unsigned char hash[crypto_generichash_BYTES];

    crypto_generichash(hash, sizeof hash, g_bytes_get_data(blob, NULL), g_bytes_get_size(blob),
                       NULL, 0);

    char *key = g_base64_encode(hash, sizeof hash);

    batch_write(batch, (struct write){WRITE_USE_BLOB, TABLE_BLOBS, key_from_text(key), blob});
    return key;
}
