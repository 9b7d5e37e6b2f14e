/* Lists are most of what is sent and stored, so each is converted as one block, and not with three
 * calls of XDR for each string. */
#include "lib/wire/xdr_attrs.h"

#include <string.h>

#include "lib/wire/codec.h"

#define WORD sizeof(uint32_t)

static size_t padded(size_t length)
{
    return (length + WORD - 1) / WORD * WORD;
}

static void put_word(char *at, size_t number)
{
    memcpy(at, &(uint32_t){GUINT32_TO_BE((uint32_t)number)}, WORD);
}

static size_t word_at(const guint8 *at)
{
    uint32_t word;

    memcpy(&word, at, WORD);
    return GUINT32_FROM_BE(word);
}

/* An empty string grows most, from one byte to a word; one of one letter from two to two words. */
static bool encode(XDR *xdr, const struct attrs *list)
{
    if (list->size > ATTRS_MOST_BYTES)
        return false;

    char usual[8192];
    size_t most = WORD * (list->size + 2);
    g_autofree char *large = most > sizeof usual ? g_malloc(most) : NULL;
    char *block = large ?: usual;
    char *end = block + WORD;
    size_t strings = 0;

    for (size_t at = 0, length; at < list->size; at += length + 1, strings++) {
        length = strlen(list->data + at);
        put_word(end, length);
        put_word(mempcpy(end + WORD, list->data + at, length), 0);
        end += WORD + padded(length);
    }
    put_word(block, strings / 2);
    return strings / 2 <= ATTRS_MOST_PAIRS && xdr_opaque(xdr, block, (u_int)(end - block));
}

/* The size of the list that the bytes start with, and how many of them it takes. */
static bool measure(struct reader bytes, size_t *size, size_t *taken)
{
    if (bytes.size < WORD || word_at(bytes.data) > ATTRS_MOST_PAIRS)
        return false;
    *size = 0;
    *taken = WORD;
    for (size_t strings = 2 * word_at(bytes.data); strings > 0; strings--) {
        size_t length = bytes.size - *taken < WORD ? SIZE_MAX : word_at(bytes.data + *taken);

        if (length >= ATTRS_MOST_BYTES - *size || WORD + padded(length) > bytes.size - *taken)
            return false;
        *size += length + 1;
        *taken += WORD + padded(length);
    }
    return true;
}

static bool decode(XDR *xdr, struct attrs *list)
{
    struct reader bytes = codec_unread(xdr);
    size_t size;
    size_t taken;

    if (!measure(bytes, &size, &taken))
        return false;
    *list = (struct attrs){g_malloc(size), size};

    const guint8 *from = bytes.data + WORD;

    for (size_t at = 0, length; at < size; at += length + 1, from += WORD + padded(length)) {
        length = word_at(from);
        *(char *)mempcpy(list->data + at, from + WORD, length) = '\0';
        if (memchr(from + WORD, '\0', length))
            return false;
    }
    return xdr_setpos(xdr, xdr_getpos(xdr) + (u_int)taken);
}

bool_t xdr_attrs(XDR *xdr, struct attrs *list)
{
    if (xdr->x_op != XDR_FREE)
        return xdr->x_op == XDR_ENCODE ? encode(xdr, list) : decode(xdr, list);
    attrs_clear(list);
    return true;
}
