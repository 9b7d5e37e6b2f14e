#include "lib/client/pipeline.h"

#include <sys/socket.h>

#include "lib/wire/blocking.h"
#include "lib/wire/message.h"
#include "lib/wire/tcp.h"

static void clear_request(void *data)
{
    struct piped_request *request = data;

    g_bytes_unref(request->payload);
    g_ptr_array_unref(request->warnings);
    g_clear_error(&request->error);
}

GArray *pipeline_new(void)
{
    GArray *pipeline = g_array_new(FALSE, FALSE, sizeof(struct piped_request));

    g_array_set_clear_func(pipeline, clear_request);
    return pipeline;
}

static bool take_answer(GArray *pipeline, struct session *session, enum message_type type,
                        uint32_t first_id)
{
    struct frame frame;
    g_autofree uint8_t *bytes =
        frame_receive(session->socket, &session->channel, FRAME_LIMIT, &frame, NULL);

    if (!bytes || frame.type != MSG_REPLY || frame.id - first_id >= pipeline->len)
        return false;

    struct piped_request *request = pipeline_at(pipeline, frame.id - first_id);
    g_autoptr(GBytes) payload = g_steal_pointer(&request->payload);

    if (payload)
        reply_decode(type, frame.payload, request->warnings, NULL, &request->error);
    return payload != NULL;
}

/* The server keeps this many replies for us, so all may be written before any is read. */
void pipeline_run(GArray *pipeline, struct session *session, enum message_type type, int patience_s)
{
    g_autoptr(GByteArray) frames = g_byte_array_new();
    uint32_t first_id = session->last_id + 1;
    guint unanswered = 0;

    session->last_id += pipeline->len;
    for (guint i = 0; i < pipeline->len; i++) {
        GBytes *payload = pipeline_at(pipeline, i)->payload;
        g_autoptr(GBytes) frame =
            payload ? channel_pack(&session->channel, type, first_id + i, payload) : NULL;

        if (frame)
            g_byte_array_append(frames, reader_of(frame).data, (guint)reader_of(frame).size);
        unanswered += frame != NULL;
    }
    socket_set_patience(session->socket, patience_s);
    if (frames_send(session->socket, (struct reader){frames->data, frames->len}, NULL))
        while (unanswered && take_answer(pipeline, session, type, first_id))
            unanswered--;
    if (unanswered)
        shutdown(session->socket, SHUT_RDWR);
}
