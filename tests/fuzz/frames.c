/* All that is XDR. The first line says what the rest is. */
#include "lib/base/files.h"
#include "mom/spool/records.h"
#include "mom/spool/spool.h"
#include "tests/fuzz/cluster.h"
#include "tests/fuzz/target.h"

typedef bool frame_taker(void *context, const struct frame *frame);

/* Cuts the bytes up as a link does, until one frame is damaged or is not taken. */
static bool take_frames(const char *input, size_t size, frame_taker *take, void *context)
{
    struct channel channel = {0};
    struct frame frame;

    while (size >= FRAME_PREFIX_SIZE) {
        size_t length = FRAME_PREFIX_SIZE + frame_body_size((const uint8_t *)input);
        g_autofree uint8_t *bytes = length <= size ? g_memdup2(input, length) : NULL;

        if (!bytes || !channel_unpack(&channel, bytes, &frame) || !take(context, &frame))
            return false;
        input += length;
        size -= length;
    }
    return true;
}

/* What is decoded can be encoded, and that is as it would be the next time. */
static void decode(struct reader *reader, const struct codec *codec)
{
    g_autofree void *value = g_malloc(codec->size);

    if (!codec_read(reader, codec, value))
        return;

    g_autoptr(GBytes) first = codec_encode(codec, value);

    codec_clear(codec, value);
    g_assert_true(codec_decode(first, codec, value));

    g_autoptr(GBytes) second = codec_encode(codec, value);

    codec_clear(codec, value);
    g_assert_true(g_bytes_equal(first, second));
}

static void decode_reply(const struct message_form *form, struct reader payload)
{
    g_autofree void *result = g_malloc0(form->result.size);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    bool succeeded = reply_decode(form->type, payload, warnings, result, &error);

    g_assert_true(succeeded == !error);
    if (result)
        codec_clear(&form->result, result);
}

/* A reply's id is taken for the type of its request. */
static bool decode_message(void *unused, const struct frame *frame)
{
    const struct message_form *form = message_form(frame->type);
    struct reader payload = frame->payload;

    if (frame->type == MSG_REPLY && message_form(frame->id)) {
        decode_reply(message_form(frame->id), payload);
    } else if (frame->type == MSG_PACKET) {
        decode(&payload, CODEC(packet));
        decode(&payload, CODEC(parcel));
    } else if (form) {
        if (form->has_token)
            decode(&payload, CODEC(retry_token));
        decode(&payload, &form->arguments);
    } else {
        decode(&payload, CODEC(claim));
    }
    return true;
}

static void read_messages(const char *input, size_t size)
{
    take_frames(input, size, decode_message, NULL);
}

/* Without the key nothing opens; and with it, all that was sealed does. */
static void read_sealed(const char *input, size_t size)
{
    struct channel sender = {.sealed = true, .send_key = {1}};
    struct channel receiver = {.sealed = true, .receive_key = {1}};
    g_autoptr(GBytes) payload = g_bytes_new(input, size);
    g_autoptr(GByteArray) packed = g_bytes_unref_to_array(channel_pack(&sender, 2, 3, payload));
    g_autoptr(GByteArray) forged = g_byte_array_new();
    struct frame frame;

    g_assert_true(channel_unpack(&receiver, packed->data, &frame));
    g_assert_cmpmem(frame.payload.data, frame.payload.size, input, size);
    g_byte_array_append(forged, (guint8 *)&(guint32){GUINT32_TO_BE(size)}, FRAME_PREFIX_SIZE);
    g_byte_array_append(forged, (const guint8 *)input, (guint)size);
    g_assert_false(channel_unpack(&receiver, forged->data, &frame));
}

/* The id says who sends it. */
static bool serve(void *cluster, const struct frame *frame)
{
    cluster_take(cluster, PLAYER_N1 + frame->id % (PLAYER_END - PLAYER_N1), frame);
    return true;
}

static void read_requests(const char *input, size_t size)
{
    g_autoptr(Cluster) cluster = cluster_new();
    GError *error = NULL;

    take_frames(input, size, serve, cluster);
    cluster_restart(cluster, &error);
    g_assert_no_error(error);
}

/* The type is the table, and the id is the length of the key that the payload starts with. */
static bool plant(void *cluster, const struct frame *frame)
{
    if (frame->type >= TABLE_COUNT || frame->id > frame->payload.size)
        return false;

    g_autoptr(GBytes) key = g_bytes_new(frame->payload.data, frame->id);
    g_autoptr(GBytes) value =
        g_bytes_new(frame->payload.data + frame->id, frame->payload.size - frame->id);

    cluster_plant(cluster, frame->type, key, value);
    return true;
}

static void read_stored(const char *input, size_t size)
{
    g_autoptr(Cluster) cluster = cluster_new();
    GError *error = NULL;

    take_frames(input, size, plant, cluster);
    if (!judged(cluster_restart(cluster, &error), &error))
        return;
    for (enum object_kind kind = OBJECT_SERVER; kind <= OBJECT_NODE; kind++)
        cluster_ask(cluster, PLAYER_ROOT, MSG_STATUS, NULL,
                    &(struct status_args){kind, "", .cursor = ""});
}

static void read_spooled(const char *input, size_t size)
{
    static const struct codec codecs[] = {CODEC_OF(spooled_run), CODEC_OF(attrs)};
    const char *path = scratch_file("spooled", input, size);

    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++) {
        g_autofree void *value = g_malloc(codecs[i].size);
        GError *error = NULL;

        if (judged(spool_read(AT_FDCWD, path, &codecs[i], value, &error), &error))
            codec_clear(&codecs[i], value);
    }
}

void fuzz(const char *input, size_t size)
{
    static const struct parser parsers[] = {
        {"messages", read_messages}, {"sealed", read_sealed},   {"requests", read_requests},
        {"stored", read_stored},     {"spooled", read_spooled}, {NULL},
    };

    fuzz_one_of(parsers, input, size);
}
