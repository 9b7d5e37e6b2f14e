#include "lib/wire/codec.h"

#include <string.h>

bool codec_append(GByteArray *out, const struct codec *codec, const void *value)
{
    guint start = out->len;
    guint size = (guint)xdr_sizeof(codec->routine, (void *)value);
    XDR xdr;

    g_byte_array_set_size(out, start + size);
    xdrmem_create(&xdr, (char *)out->data + start, size, XDR_ENCODE);
    return size > 0 && codec->routine(&xdr, (void *)value);
}

GBytes *codec_encode(const struct codec *codec, const void *value)
{
    GByteArray *out = g_byte_array_new();

    if (!codec_append(out, codec, value))
        g_error("a value that was checked cannot be encoded");
    return g_byte_array_free_to_bytes(out);
}

struct reader reader_of(GBytes *bytes)
{
    return (struct reader){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

bool codec_read(struct reader *reader, const struct codec *codec, void *value)
{
    XDR xdr;

    memset(value, 0, codec->size);
    if (!reader->size)
        return false;
    xdrmem_create(&xdr, (char *)reader->data, (u_int)reader->size, XDR_DECODE);
    xdr.x_public = (char *)reader;
    if (!codec->routine(&xdr, value)) {
        codec_clear(codec, value);
        return false;
    }
    reader->data += xdr_getpos(&xdr);
    reader->size -= xdr_getpos(&xdr);
    return true;
}

struct reader codec_unread(XDR *xdr)
{
    const struct reader *reader = (const struct reader *)xdr->x_public;

    return (struct reader){reader->data + xdr_getpos(xdr), reader->size - xdr_getpos(xdr)};
}

bool codec_read_last(struct reader *reader, const struct codec *codec, void *value)
{
    if (codec_read(reader, codec, value) && !reader->size)
        return true;
    codec_clear(codec, value);
    return false;
}

bool codec_decode(GBytes *bytes, const struct codec *codec, void *value)
{
    struct reader reader = bytes ? reader_of(bytes) : (struct reader){0};

    return codec_read_last(&reader, codec, value);
}

void codec_clear(const struct codec *codec, void *value)
{
    xdr_free(codec->routine, value);
    memset(value, 0, codec->size);
}
