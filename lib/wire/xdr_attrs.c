#include "lib/wire/xdr_attrs.h"

#include <string.h>

static bool encode(XDR *xdr, const struct attrs *list)
{
    u_int count = 0;

    ATTRS_FOREACH (each, list)
        count++;
    if (count > ATTRS_MOST_PAIRS || list->size > ATTRS_MOST_BYTES || !xdr_u_int(xdr, &count))
        return false;
    ATTRS_FOREACH (each, list)
        if (!xdr_string(xdr, (char **)&each.name, ATTRS_MOST_BYTES)
            || !xdr_string(xdr, (char **)&each.value, ATTRS_MOST_BYTES))
            return false;
    return true;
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
