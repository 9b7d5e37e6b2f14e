/* Encoding and decoding with the routines that rpcgen makes. */
#pragma once

#include <glib.h>
#include <rpc/rpc.h>
#include <stdbool.h>

/* A type that can be encoded. */
struct codec {
    xdrproc_t routine;
    size_t size;
};

#define CODEC_OF(type)                                                                             \
    {                                                                                              \
        (xdrproc_t)(void (*)(void)) xdr_##type, sizeof(type)                                       \
    }
#define CODEC(type) (&(const struct codec)CODEC_OF(type))

/* Appends the encoding. False if the value passes one of its type's bounds. */
bool codec_append(GByteArray *out, const struct codec *codec, const void *value);
/* The encoding of a value that is known to be within its bounds. */
GBytes *codec_encode(const struct codec *codec, const void *value);

/* Encoded bytes that are being read. */
struct reader {
    const guint8 *data;
    size_t size;
};

struct reader reader_of(GBytes *bytes);
/* Fills `value` and moves past it. On failure `value` is left zeroed. */
bool codec_read(struct reader *reader, const struct codec *codec, void *value);
/* For a routine that codec_read() has called: the bytes that are left. */
struct reader codec_unread(XDR *xdr);
/* Like codec_read(), and fails unless that was all there is. */
bool codec_read_last(struct reader *reader, const struct codec *codec, void *value);
/* Decodes all of `bytes`, which may be NULL. */
bool codec_decode(GBytes *bytes, const struct codec *codec, void *value);
/* Frees what decoding put into `value`, and zeroes it. */
void codec_clear(const struct codec *codec, void *value);

/* Makes `g_auto(type) value = {0}` free what is decoded into it. */
#define CODEC_DEFINE_CLEANUP(type)                                                                 \
    static inline void type##_clear(type *value) /* NOLINT(bugprone-macro-parentheses) */          \
    {                                                                                              \
        codec_clear(CODEC(type), value);                                                           \
    }                                                                                              \
    G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(type, type##_clear)
