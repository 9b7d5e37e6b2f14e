/* The replies to recent requests that changed something, by their retry tokens. A token commits
 * with its change, so a request that is sent again, even to a restarted server, acts once. */
#pragma once

#include <sys/types.h>

#include "server/world/world.h"

/* Each user has their own tokens, for each type of request. */
struct token_key {
    uid_t uid;
    unsigned char digest[TOKEN_DIGEST_SIZE];
};

struct tokens *tokens_new(struct world *world);
void tokens_free(struct tokens *tokens);
/* False if the value cannot be decoded. */
bool tokens_load(struct tokens *tokens, GBytes *key, GBytes *value);

struct token_key tokens_key(uid_t uid, enum message_type type, const char *token);
/* Whether the user may have one more. Their oldest go early if need be. */
bool tokens_make_room(struct tokens *tokens, uid_t uid, GError **error);
/* The reply that was given, or NULL. */
GBytes *tokens_recall(const struct tokens *tokens, const struct token_key *key);
void tokens_remember(struct tokens *tokens, const struct token_key *key, GBytes *reply);
