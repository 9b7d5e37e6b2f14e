#include "lib/wire/channel.h"

#include <sodium.h>
#include <string.h>

#define HEADER_SIZE 12
#define TAG_SIZE crypto_aead_chacha20poly1305_ietf_ABYTES

G_STATIC_ASSERT(KEY_SIZE == crypto_kx_PUBLICKEYBYTES && KEY_SIZE == crypto_kx_SESSIONKEYBYTES);

struct nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
};

static struct nonce nonce_for(uint64_t count)
{
    struct nonce nonce = {0};
    uint64_t big_endian = GUINT64_TO_BE(count);

    memcpy(nonce.bytes + sizeof nonce.bytes - sizeof count, &big_endian, sizeof count);
    return nonce;
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;

    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_BE(word);
}

void key_pair_make(struct key_pair *keys)
{
    if (sodium_init() < 0)
        g_error("libsodium cannot start");
    crypto_kx_keypair(keys->public, keys->secret);
}

bool channel_seal(struct channel *channel, enum speaker side, struct key_pair *own,
                  const void *peer_key)
{
    int result =
        (side == SPEAKER_SERVER ? crypto_kx_server_session_keys : crypto_kx_client_session_keys)(
            channel->receive_key, channel->send_key, own->public, own->secret, peer_key);

    sodium_memzero(own->secret, sizeof own->secret);
    channel->sealed = result == 0;
    return channel->sealed;
}

GBytes *channel_pack(struct channel *channel, uint32_t type, uint32_t id, GBytes *payload)
{
    size_t plain_size = HEADER_SIZE + g_bytes_get_size(payload);
    size_t body_size = plain_size + (channel->sealed ? TAG_SIZE : 0);
    uint32_t words[] = {GUINT32_TO_BE(body_size), GUINT32_TO_BE(type), GUINT32_TO_BE(id), 0};
    uint8_t *bytes = g_malloc(FRAME_PREFIX_SIZE + body_size);
    uint8_t *body = bytes + FRAME_PREFIX_SIZE;

    memcpy(bytes, words, sizeof words);
    memcpy(body + HEADER_SIZE, g_bytes_get_data(payload, NULL) ?: "", g_bytes_get_size(payload));
    if (channel->sealed) {
        struct nonce nonce = nonce_for(channel->sent++);

        crypto_aead_chacha20poly1305_ietf_encrypt(body, NULL, body, plain_size, bytes,
                                                  FRAME_PREFIX_SIZE, NULL, nonce.bytes,
                                                  channel->send_key);
    }
    return g_bytes_new_take(bytes, FRAME_PREFIX_SIZE + body_size);
}

size_t frame_body_size(const uint8_t *prefix)
{
    return word_at(prefix);
}

bool channel_unpack(struct channel *channel, uint8_t *bytes, struct frame *frame)
{
    uint8_t *body = bytes + FRAME_PREFIX_SIZE;
    size_t size = frame_body_size(bytes);

    if (channel->sealed) {
        struct nonce nonce = nonce_for(channel->received++);

        if (crypto_aead_chacha20poly1305_ietf_decrypt(body, NULL, NULL, body, size, bytes,
                                                      FRAME_PREFIX_SIZE, nonce.bytes,
                                                      channel->receive_key)
            != 0)
            return false;
        size -= TAG_SIZE;
    }
    if (size < HEADER_SIZE)
        return false;
    *frame = (struct frame){word_at(body),
                            word_at(body + 4),
                            word_at(body + 8),
                            {body + HEADER_SIZE, size - HEADER_SIZE}};
    return true;
}
