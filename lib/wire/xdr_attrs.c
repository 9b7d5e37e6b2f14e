#include "lib/wire/xdr_attrs.h"

#include <string.h>

/* As xdr_string() has it. */
static int32_t *put_string(int32_t *words, const char *string, size_t length)
{
    IXDR_PUT_U_INT32(words, length);
    if (length % BYTES_PER_XDR_UNIT)
        words[length / BYTES_PER_XDR_UNIT] = 0;
    memcpy(words, string, length);
    return words + RNDUP(length) / BYTES_PER_XDR_UNIT;
}

/* It goes to the stream in one piece: calls for each string were a quarter of a listing's cost. */
static bool encode(XDR *xdr, const struct attrs *list)
{
    if (list->size > ATTRS_MOST_BYTES)
        return false;

    /* No string takes more words than it has bytes, with its NUL. */
    g_autofree int32_t *words = g_new(int32_t, list->size + 1);
    int32_t *end = words;
    u_int strings = 0;

    for (size_t at = 0; at < list->size; strings++) {
        size_t length = strlen(list->data + at);

        end = put_string(end, list->data + at, length);
        at += length + 1;
    }
    return strings / 2 <= ATTRS_MOST_PAIRS && xdr_u_int(xdr, &(u_int){strings / 2})
        && xdr_opaque(xdr, (char *)words, (u_int)(end - words) * BYTES_PER_XDR_UNIT);
}

static bool decode_string(XDR *xdr, GString *block)
{
    size_t start = block->len;
    u_int length;

    if (!xdr_u_int(xdr, &length) || length >= ATTRS_MOST_BYTES - start)
        return false;
    g_string_set_size(block, start + length + 1);
    block->str[start + length] = '\0';
    return xdr_opaque(xdr, block->str + start, length) && strlen(block->str + start) == length;
}

static bool decode(XDR *xdr, struct attrs *list)
{
    g_autoptr(GString) block = g_string_sized_new(1000);
    u_int count;

    if (!xdr_u_int(xdr, &count) || count > ATTRS_MOST_PAIRS)
        return false;
    for (u_int i = 0; i < 2 * count; i++)
        if (!decode_string(xdr, block))
            return false;
    *list = (struct attrs){g_memdup2(block->str, block->len), block->len};
    return true;
}

bool_t xdr_attrs(XDR *xdr, struct attrs *list)
{
    if (xdr->x_op != XDR_FREE)
        return xdr->x_op == XDR_ENCODE ? encode(xdr, list) : decode(xdr, list);
    attrs_clear(list);
    return true;
}
