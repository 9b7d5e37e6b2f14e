/* The replies to recent requests that changed something, by their retry tokens. A token commits
 * with its change, so a request that is sent again, even to a restarted server, acts once. */
#pragma once

#include "server/world/world.h"

struct tokens *tokens_new(struct world *world);
void tokens_free(struct tokens *tokens);
void tokens_load(struct tokens *tokens, const char *key, const struct record *stored);

/* A new reference to the reply that was given, or NULL. */
GBytes *tokens_recall(const struct tokens *tokens, const char *key);
void tokens_remember(struct tokens *tokens, const char *key, GBytes *reply);
