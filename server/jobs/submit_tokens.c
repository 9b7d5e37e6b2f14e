#include "server/jobs/submit_tokens.h"

#include <sodium.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"

/* Expiry rides along with archiving, so that an idle server stays asleep. */
#define EXPIRED_AT_ONCE 8

/* What two submissions are compared in. */
enum part {
    PART_SCRIPT,
    PART_OPTIONS,
    PART_VARIABLES,
    PART_COUNT
};

static const char *const part_names[PART_COUNT] = {"script", "options", "variables"};

struct submit_token {
    char *key;
    char *job_id;
    int64_t number;
    int64_t archived; /* when its job was; 0 until then */
    int64_t digests[PART_COUNT];
};

/* Each token is in the first, and in one of the others. */
struct submit_tokens {
    GHashTable *by_key;
    GHashTable *by_number; /* of a job that is in memory */
    GTree *by_age;         /* of a job in the history */
};

static void free_token(void *data)
{
    struct submit_token *token = data;

    g_free(token->key);
    g_free(token->job_id);
    g_free(token);
}

static int compare_ages(const void *a, const void *b)
{
    const struct submit_token *one = a;
    const struct submit_token *other = b;

    return one->archived != other->archived ? (one->archived < other->archived ? -1 : 1)
                                            : strcmp(one->key, other->key);
}

struct submit_tokens *submit_tokens_new(void)
{
    struct submit_tokens tokens = {g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_token),
                                   g_hash_table_new(g_int64_hash, g_int64_equal),
                                   g_tree_new(compare_ages)};

    return g_memdup2(&tokens, sizeof tokens);
}

void submit_tokens_free(struct submit_tokens *tokens)
{
    g_tree_unref(tokens->by_age);
    g_hash_table_unref(tokens->by_number);
    g_hash_table_unref(tokens->by_key);
    g_free(tokens);
}

static struct submit_token *add(struct submit_tokens *tokens, const struct submit_token *model)
{
    struct submit_token *token = g_memdup2(model, sizeof *model);

    g_hash_table_insert(tokens->by_key, token->key, token);
    if (token->archived)
        g_tree_insert(tokens->by_age, token, token);
    else
        g_hash_table_insert(tokens->by_number, &token->number, token);
    return token;
}

bool submit_tokens_load(struct submit_tokens *tokens, const char *key, const struct record *stored,
                        GError **error)
{
    const char *id = attrs_get(&stored->notes, "job");

    if (!id)
        return fail(error, PBSE_SYSTEM, "the record of a submit token names no job");

    struct submit_token token = {g_strdup(key), g_strdup(id), g_ascii_strtoll(id, NULL, 10),
                                 attrs_get_number(&stored->notes, "archived", 0)};

    for (enum part part = 0; part < PART_COUNT; part++)
        token.digests[part] = attrs_get_number(&stored->notes, part_names[part], 0);
    add(tokens, &token);
    return true;
}

static void store(struct jobs *jobs, const struct submit_token *token)
{
    g_auto(record) stored = {0};

    attrs_set(&stored.notes, "job", token->job_id);
    attrs_set_number(&stored.notes, "archived", token->archived);
    for (enum part part = 0; part < PART_COUNT; part++)
        attrs_set_number(&stored.notes, part_names[part], token->digests[part]);
    batch_put_record(jobs->world->batch, TABLE_SUBMIT_TOKENS, key_from_text(token->key), &stored);
}

static bool has_expired(const struct jobs *jobs, const struct submit_token *token)
{
    return token->archived
        && world_seconds(jobs->world) - token->archived
               > config_number(jobs->config, "job_history_duration", 0);
}

static void expire(struct jobs *jobs, struct submit_token *token)
{
    batch_delete(jobs->world->batch, TABLE_SUBMIT_TOKENS, key_from_text(token->key));
    g_tree_remove(jobs->submit_tokens->by_age, token);
    g_hash_table_remove(jobs->submit_tokens->by_key, token->key);
}

/* A hash, since the store's keys are short and a token need not be. NULL if there is no token. */
static char *key_of(const struct asker *asker, const struct submit_args *submission)
{
    const char *given = attrs_get(&submission->attributes, "submit_token");
    unsigned char hash[crypto_generichash_BYTES];

    if (!given)
        return NULL;
    crypto_generichash(hash, sizeof hash, (const unsigned char *)given, strlen(given), NULL, 0);

    g_autofree char *text = g_base64_encode(hash, sizeof hash);

    return g_strdup_printf("%u %s", asker->caller->uid, text);
}

static int64_t digest(const char *bytes, size_t size)
{
    unsigned char hash[crypto_generichash_BYTES_MIN];
    int64_t number = 0;

    crypto_generichash(hash, sizeof hash, (const unsigned char *)(bytes ?: ""), size, NULL, 0);
    for (size_t i = 0; i < sizeof number - 1; i++)
        number = number << 8 | hash[i];
    return number;
}

/* The order of the pairs does not count. */
static int64_t digest_pairs(const struct attrs *pairs, const char *ignored)
{
    int64_t sum = 0;

    ATTRS_FOREACH (each, pairs) {
        g_autofree char *pair = g_strconcat(each.name, "=", each.value, NULL);

        if (!list_contains(ignored, each.name))
            sum ^= digest(pair, strlen(pair));
    }
    return sum;
}

/* It leaves out what differs between two shells that ask for the same. */
static void digest_submission(const struct submit_args *submission, int64_t digests[PART_COUNT])
{
    digests[PART_SCRIPT] = digest(submission->script.script_val, submission->script.script_len);
    digests[PART_OPTIONS] = digest_pairs(&submission->attributes, "submit_args")
                          ^ digest(submission->queue, strlen(submission->queue));
    digests[PART_VARIABLES] =
        digest_pairs(&submission->environment,
                     "_,OLDPWD,SHLVL,PBS_O_HOME,PBS_O_LANG,PBS_O_LOGNAME,PBS_O_MAIL,PBS_O_PATH,"
                     "PBS_O_SHELL,PBS_O_TZ");
}

static void warn_of_differences(const struct submit_token *token,
                                const struct submit_args *submission, GPtrArray *warnings)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    int64_t digests[PART_COUNT];

    digest_submission(submission, digests);
    for (enum part part = 0; part < PART_COUNT; part++)
        if (digests[part] != token->digests[part])
            g_string_append_printf(parts, "%s%s", parts->len ? " and " : "", part_names[part]);
    if (parts->len)
        add_warning(warnings,
                    "nothing was submitted: the token already names job %s, which differs in its "
                    "%s. Another job needs another token",
                    token->job_id, parts->str);
}

const char *submit_tokens_recall(struct jobs *jobs, const struct asker *asker,
                                 const struct submit_args *submission)
{
    g_autofree char *key = key_of(asker, submission);
    const struct submit_token *token =
        key ? g_hash_table_lookup(jobs->submit_tokens->by_key, key) : NULL;

    if (!token || has_expired(jobs, token))
        return NULL;
    warn_of_differences(token, submission, asker->warnings);
    return token->job_id;
}

void submit_tokens_remember(struct jobs *jobs, const struct asker *asker,
                            const struct submit_args *submission, const struct job *job)
{
    char *key = key_of(asker, submission);

    if (!key)
        return;

    struct submit_token *expired = g_hash_table_lookup(jobs->submit_tokens->by_key, key);
    struct submit_token token = {key, job_id(jobs, job), (int64_t)job->key.number};

    if (expired)
        expire(jobs, expired);
    digest_submission(submission, token.digests);
    store(jobs, add(jobs->submit_tokens, &token));
}

static void expire_some(struct jobs *jobs)
{
    for (int expired = 0; expired < EXPIRED_AT_ONCE; expired++) {
        GTreeNode *oldest = g_tree_node_first(jobs->submit_tokens->by_age);

        if (!oldest || !has_expired(jobs, g_tree_node_value(oldest)))
            return;
        expire(jobs, g_tree_node_value(oldest));
    }
}

void submit_tokens_note_archived(struct jobs *jobs, const struct job *job)
{
    struct submit_tokens *tokens = jobs->submit_tokens;
    struct submit_token *token =
        job->key.part ? NULL : g_hash_table_lookup(tokens->by_number, &job->key.number);

    expire_some(jobs);
    if (!token)
        return;
    g_hash_table_remove(tokens->by_number, &token->number);
    token->archived = world_seconds(jobs->world);
    g_tree_insert(tokens->by_age, token, token);
    store(jobs, token);
}
