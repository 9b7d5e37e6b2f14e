#include "server/requests/tokens.h"

#include <sodium.h>
#include <string.h>

#include "lib/base/error.h"

/* Several times as long as a client goes on retrying. */
#define LIFETIME_S 600
/* For a user whose tokens take all the room that they may. */
#define SHORTEST_LIFETIME_S 60
/* That is over a million ordinary ones. */
#define MOST_BYTES_A_USER (256 << 20)
/* Expiry rides along with new tokens, so that an idle server stays asleep. */
#define EXPIRED_AT_ONCE 4
/* One table of a million would hold up the loop each time that it grows. */
#define SHARDS 64

CODEC_DEFINE_CLEANUP(stored_token)

struct tokens {
    struct world *world;
    GHashTable *shards[SHARDS];
    GHashTable *holders; /* by uid */
    GQueue to_review;    /* the same, in turn */
    uint64_t next_serial;
    int64_t downtime_s; /* which does not age them: a client may have been waiting it out */
};

struct holder {
    struct token *oldest;
    struct token *newest;
    size_t bytes;
};

struct token {
    unsigned char digest[TOKEN_DIGEST_SIZE];
    struct token *newer;
    uint64_t serial; /* its key in the store, where new ones therefore share their pages */
    int64_t made_s;
    uint32_t size;
    char reply[];
};

static guint hash_digest(const void *digest)
{
    guint hash;

    memcpy(&hash, digest, sizeof hash);
    return hash;
}

static gboolean digests_equal(const void *a, const void *b)
{
    return memcmp(a, b, TOKEN_DIGEST_SIZE) == 0;
}

static GHashTable *shard_of(const struct tokens *tokens, const unsigned char *digest)
{
    return tokens->shards[digest[TOKEN_DIGEST_SIZE - 1] % SHARDS];
}

static void free_holder(void *data)
{
    for (struct token *token = ((struct holder *)data)->oldest, *newer; token; token = newer) {
        newer = token->newer;
        g_free(token);
    }
    g_free(data);
}

struct tokens *tokens_new(struct world *world)
{
    struct tokens tokens = {world, .holders = g_hash_table_new_full(NULL, NULL, NULL, free_holder)};

    for (int i = 0; i < SHARDS; i++)
        tokens.shards[i] = g_hash_table_new(hash_digest, digests_equal);
    return g_memdup2(&tokens, sizeof tokens);
}

void tokens_free(struct tokens *tokens)
{
    for (int i = 0; i < SHARDS; i++)
        g_hash_table_unref(tokens->shards[i]);
    g_queue_clear(&tokens->to_review);
    g_hash_table_unref(tokens->holders);
    g_free(tokens);
}

struct token_key tokens_key(uid_t uid, enum message_type type, const char *token)
{
    g_autofree char *text = g_strdup_printf("%u %u %s", uid, type, token);
    struct token_key key = {uid};

    crypto_generichash(key.digest, sizeof key.digest, (unsigned char *)text, strlen(text), NULL, 0);
    return key;
}

static int64_t now_s(const struct tokens *tokens)
{
    return world_steady_ms(tokens->world) / 1000 - tokens->downtime_s;
}

static struct holder *holder_of(struct tokens *tokens, uid_t uid)
{
    struct holder *holder = g_hash_table_lookup(tokens->holders, GUINT_TO_POINTER(uid));

    if (!holder) {
        g_hash_table_insert(tokens->holders, GUINT_TO_POINTER(uid),
                            holder = g_new0(struct holder, 1));
        g_queue_push_tail(&tokens->to_review, holder);
    }
    return holder;
}

static void add(struct tokens *tokens, uint64_t serial, const struct stored_token *stored)
{
    struct holder *holder = holder_of(tokens, stored->uid);
    struct token *token = g_malloc(sizeof *token + stored->reply.reply_len);

    *token = (struct token){.serial = serial, stored->made_s, stored->reply.reply_len};
    memcpy(token->digest, stored->digest, sizeof token->digest);
    memcpy(token->reply, stored->reply.reply_val ?: "", token->size);
    *(holder->oldest ? &holder->newest->newer : &holder->oldest) = token;
    holder->newest = token;
    holder->bytes += sizeof *token + token->size;
    g_hash_table_add(shard_of(tokens, token->digest), token);
    tokens->next_serial = serial + 1;
}

/* The newest comes last, and is taken to have been made just now. */
bool tokens_load(struct tokens *tokens, GBytes *key, GBytes *value)
{
    g_auto(stored_token) stored = {0};

    if (!codec_decode(value, CODEC(stored_token), &stored) || stored.made_s < 0
        || stored.made_s > G_MAXINT64 / 2)
        return false;
    add(tokens, key_number(key), &stored);
    tokens->downtime_s = world_steady_ms(tokens->world) / 1000 - stored.made_s;
    return true;
}

GBytes *tokens_recall(const struct tokens *tokens, const struct token_key *key)
{
    const struct token *token = g_hash_table_lookup(shard_of(tokens, key->digest), key->digest);

    return token ? g_bytes_new(token->reply, token->size) : NULL;
}

/* False if the oldest is younger than that, or if there is none. */
static bool expire_oldest(struct tokens *tokens, struct holder *holder, int64_t lifetime_s)
{
    struct token *token = holder->oldest;

    if (!token || token->made_s + lifetime_s > now_s(tokens))
        return false;
    holder->oldest = token->newer;
    holder->bytes -= sizeof *token + token->size;
    batch_delete(tokens->world->batch, TABLE_TOKENS, key_from_number(token->serial));
    g_hash_table_remove(shard_of(tokens, token->digest), token);
    g_free(token);
    return true;
}

static void expire_some(struct tokens *tokens, struct holder *holder)
{
    for (int expired = 0; expired < EXPIRED_AT_ONCE; expired++)
        if (!expire_oldest(tokens, holder, LIFETIME_S))
            return;
}

bool tokens_make_room(struct tokens *tokens, uid_t uid, GError **error)
{
    for (struct holder *holder = holder_of(tokens, uid); holder->bytes >= MOST_BYTES_A_USER;)
        if (!expire_oldest(tokens, holder, SHORTEST_LIFETIME_S))
            return refuse(error, PBSE_RESCUNAV,
                          "A user's retry tokens of the last %d seconds may take %d MiB, and yours "
                          "do. Try again in a minute",
                          SHORTEST_LIFETIME_S, MOST_BYTES_A_USER >> 20);
    return true;
}

void tokens_remember(struct tokens *tokens, const struct token_key *key, GBytes *reply)
{
    struct stored_token stored = {
        now_s(tokens), key->uid,
        .reply = {(u_int)g_bytes_get_size(reply), (char *)g_bytes_get_data(reply, NULL)}};

    expire_some(tokens, holder_of(tokens, key->uid));
    g_queue_push_tail_link(&tokens->to_review, g_queue_pop_head_link(&tokens->to_review));
    expire_some(tokens, g_queue_peek_tail(&tokens->to_review));
    memcpy(stored.digest, key->digest, sizeof stored.digest);
    batch_write(tokens->world->batch,
                (struct write){WRITE_PUT, TABLE_TOKENS, key_from_number(tokens->next_serial),
                               codec_encode(CODEC(stored_token), &stored)});
    add(tokens, tokens->next_serial, &stored);
}
