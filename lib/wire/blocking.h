/* Frames on a blocking socket. An error is PBSE_NOSERVER if the connection is lost or silent.
 * Nothing here raises SIGPIPE. */
#pragma once

#include "lib/wire/channel.h"

bool frame_send(int socket, struct channel *channel, uint32_t type, uint32_t id, GBytes *payload,
                GError **error);
/* Sends what channel_pack() has made. */
bool frames_send(int socket, struct reader frames, GError **error);
/* Returns the memory that `frame` points into. The error is PBSE_PROTOCOL past the limit. */
uint8_t *frame_receive(int socket, struct channel *channel, size_t limit, struct frame *frame,
                       GError **error);
/* Sets the error for a call on a socket that has just failed. */
bool fail_unreachable(GError **error);
