#include "lib/wire/blocking.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/error.h"

bool fail_unreachable(GError **error)
{
    bool slow = errno == EAGAIN || errno == EINPROGRESS;

    return fail(error, PBSE_NOSERVER, "%s", slow ? "it does not answer" : g_strerror(errno));
}

bool frames_send(int socket, struct reader frames, GError **error)
{
    for (struct reader rest = frames; rest.size;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(socket, rest.data, rest.size, MSG_NOSIGNAL));

        if (sent < 0)
            return fail_unreachable(error);
        rest = (struct reader){rest.data + sent, rest.size - (size_t)sent};
    }
    return true;
}

static bool receive_all(int socket, uint8_t *bytes, size_t size, GError **error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(recv(socket, bytes + done, size - done, 0));

        if (count == 0)
            return fail(error, PBSE_NOSERVER, "it closed the connection");
        if (count < 0)
            return fail_unreachable(error);
        done += (size_t)count;
    }
    return true;
}

bool frame_send(int socket, struct channel *channel, uint32_t type, uint32_t id, GBytes *payload,
                GError **error)
{
    g_autoptr(GBytes) frame = channel_pack(channel, type, id, payload);

    return frames_send(socket, reader_of(frame), error);
}

uint8_t *frame_receive(int socket, struct channel *channel, size_t limit, struct frame *frame,
                       GError **error)
{
    g_autofree uint8_t *bytes = g_malloc0(FRAME_PREFIX_SIZE);

    if (!receive_all(socket, bytes, FRAME_PREFIX_SIZE, error))
        return NULL;

    size_t size = frame_body_size(bytes);

    if (size > limit) {
        refuse(error, PBSE_PROTOCOL, "What answers there is not a Capstan server");
        return NULL;
    }
    bytes = g_realloc(bytes, FRAME_PREFIX_SIZE + size);
    if (!receive_all(socket, bytes + FRAME_PREFIX_SIZE, size, error))
        return NULL;
    if (!channel_unpack(channel, bytes, frame)) {
        fail(error, PBSE_NOSERVER, "a frame from it is damaged");
        return NULL;
    }
    return g_steal_pointer(&bytes);
}
