#include "server/requests/tokens.h"

#include <string.h>

#include "lib/base/error.h"

/* Several times as long as a client goes on retrying. */
#define LIFETIME_S 600
/* For a user whose tokens take all the room that they may. */
#define SHORTEST_LIFETIME_S 60
/* That is over a million ordinary ones. */
#define MOST_BYTES_A_USER (256 << 20)
/* Expiry rides along with new tokens, so that an idle server stays asleep. */
#define EXPIRED_AT_ONCE 8

struct tokens {
    struct world *world;
    GHashTable *by_key;
    GHashTable *holders; /* by uid */
    GQueue by_age;
};

struct holder {
    GQueue by_age;
    size_t bytes;
};

struct token {
    GList among_all;
    GList among_own;
    GBytes *reply;
    int64_t made;
    char key[];
};

static void free_token(void *data)
{
    g_bytes_unref(((struct token *)data)->reply);
    g_free(data);
}

struct tokens *tokens_new(struct world *world)
{
    struct tokens tokens = {world, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_token),
                            g_hash_table_new_full(NULL, NULL, NULL, g_free)};

    return g_memdup2(&tokens, sizeof tokens);
}

void tokens_free(struct tokens *tokens)
{
    g_hash_table_unref(tokens->by_key);
    g_hash_table_unref(tokens->holders);
    g_free(tokens);
}

char *tokens_key(uid_t uid, enum message_type type, const char *token)
{
    return g_strdup_printf("%u %u %s", uid, type, token);
}

static void *holder_key(const struct token *token)
{
    return GUINT_TO_POINTER(g_ascii_strtoull(token->key, NULL, 10));
}

static size_t size_of(const struct token *token)
{
    return sizeof *token + strlen(token->key) + g_bytes_get_size(token->reply);
}

static void add(struct tokens *tokens, const char *key, GBytes *reply)
{
    struct token *token = g_malloc(sizeof *token + strlen(key) + 1);

    *token = (struct token){{token}, {token}, reply, world_steady_ms(tokens->world) / 1000};
    memcpy(token->key, key, strlen(key) + 1);

    struct holder *holder = g_hash_table_lookup(tokens->holders, holder_key(token));

    if (!holder)
        g_hash_table_insert(tokens->holders, holder_key(token), holder = g_new0(struct holder, 1));
    holder->bytes += size_of(token);
    g_queue_push_tail_link(&holder->by_age, &token->among_own);
    g_queue_push_tail_link(&tokens->by_age, &token->among_all);
    g_hash_table_insert(tokens->by_key, token->key, token);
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

/* False if the oldest is younger than that, or if there is none. */
static bool expire_oldest(struct tokens *tokens, GQueue *by_age, int64_t lifetime_s)
{
    struct token *token = g_queue_peek_head(by_age);

    if (!token || token->made + lifetime_s > world_steady_ms(tokens->world) / 1000)
        return false;

    struct holder *holder = g_hash_table_lookup(tokens->holders, holder_key(token));

    holder->bytes -= size_of(token);
    g_queue_unlink(&holder->by_age, &token->among_own);
    g_queue_unlink(&tokens->by_age, &token->among_all);
    if (!holder->by_age.length)
        g_hash_table_remove(tokens->holders, holder_key(token));
    batch_delete(tokens->world->batch, TABLE_TOKENS, key_from_text(token->key));
    g_hash_table_remove(tokens->by_key, token->key);
    return true;
}

static void expire_some(struct tokens *tokens)
{
    for (int expired = 0; expired < EXPIRED_AT_ONCE; expired++)
        if (!expire_oldest(tokens, &tokens->by_age, LIFETIME_S))
            return;
}

bool tokens_make_room(struct tokens *tokens, uid_t uid, GError **error)
{
    for (struct holder *holder;
         (holder = g_hash_table_lookup(tokens->holders, GUINT_TO_POINTER(uid)))
         && holder->bytes >= MOST_BYTES_A_USER;)
        if (!expire_oldest(tokens, &holder->by_age, SHORTEST_LIFETIME_S))
            return refuse(error, PBSE_RESCUNAV,
                          "A user's retry tokens of the last %d seconds may take %d MiB, and yours "
                          "do. Try again in a minute",
                          SHORTEST_LIFETIME_S, MOST_BYTES_A_USER >> 20);
    return true;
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
