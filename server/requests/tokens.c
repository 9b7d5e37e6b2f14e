#include "server/requests/tokens.h"

/* Several times as long as a client goes on retrying. */
#define LIFETIME_S 600
/* Expiry rides along with new tokens, so that an idle server stays asleep. */
#define EXPIRED_AT_ONCE 8

struct tokens {
    struct world *world;
    GHashTable *by_key;
    GQueue by_age;
};

struct token {
    char *key;
    GBytes *reply;
    int64_t expires;
};

static void free_token(void *data)
{
    struct token *token = data;

    g_bytes_unref(token->reply);
    g_free(token->key);
    g_free(token);
}

struct tokens *tokens_new(struct world *world)
{
    struct tokens tokens = {world,
                            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_token)};

    return g_memdup2(&tokens, sizeof tokens);
}

void tokens_free(struct tokens *tokens)
{
    g_queue_clear(&tokens->by_age);
    g_hash_table_unref(tokens->by_key);
    g_free(tokens);
}

static void add(struct tokens *tokens, const char *key, GBytes *reply)
{
    struct token *token = g_memdup2(
        &(struct token){g_strdup(key), reply, world_steady_ms(tokens->world) / 1000 + LIFETIME_S},
        sizeof *token);

    g_hash_table_insert(tokens->by_key, token->key, token);
    g_queue_push_tail(&tokens->by_age, token);
}

/* A loaded token gets a whole new life: its client may have been waiting out the outage. */
void tokens_load(struct tokens *tokens, const char *key, const struct record *stored)
{
    gsize size;
    guchar *reply = g_base64_decode(attrs_get(&stored->notes, "reply") ?: "", &size);

    add(tokens, key, g_bytes_new_take(reply, size));
}

GBytes *tokens_recall(const struct tokens *tokens, const char *key)
{
    const struct token *token = g_hash_table_lookup(tokens->by_key, key);

    return token ? g_bytes_ref(token->reply) : NULL;
}

static void expire_some(struct tokens *tokens)
{
    for (int expired = 0; expired < EXPIRED_AT_ONCE; expired++) {
        struct token *oldest = g_queue_peek_head(&tokens->by_age);

        if (!oldest || oldest->expires > world_steady_ms(tokens->world) / 1000)
            return;
        g_queue_pop_head(&tokens->by_age);
        batch_delete(tokens->world->batch, TABLE_TOKENS, key_from_text(oldest->key));
        g_hash_table_remove(tokens->by_key, oldest->key);
    }
}

void tokens_remember(struct tokens *tokens, const char *key, GBytes *reply)
{
    g_auto(record) stored = {0};

    expire_some(tokens);
    add(tokens, key, g_bytes_ref(reply));
    attrs_take(&stored.notes, "reply",
               g_base64_encode(g_bytes_get_data(reply, NULL), g_bytes_get_size(reply)));
    batch_put_record(tokens->world->batch, TABLE_TOKENS, key_from_text(key), &stored);
}
