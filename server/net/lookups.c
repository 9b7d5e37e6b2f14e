#include "server/net/lookups.h"

#include "lib/base/workers.h"
#include "server/net/identity.h"

/* So many names of one kind must hang at once before another has to wait. */
#define THREADS 64

enum subject {
    SUBJECT_USER,
    SUBJECT_HOST,
    SUBJECT_COUNT
};

struct lookups {
    struct workers *workers[SUBJECT_COUNT];
    GHashTable *under_way; /* by key */
};

struct lookup {
    struct lookups *lookups;
    enum subject subject;
    char *key;
    GQueue inquiries;
    /* The worker's. */
    struct sockaddr_storage address;
    struct caller found;
    GError *error;
};

struct lookups *lookups_new(struct event_base *loop)
{
    struct lookups lookups = {{workers_new(loop, THREADS), workers_new(loop, THREADS)},
                              g_hash_table_new(g_str_hash, g_str_equal)};

    return g_memdup2(&lookups, sizeof lookups);
}

void lookups_free(struct lookups *lookups)
{
    for (enum subject subject = 0; subject < SUBJECT_COUNT; subject++)
        workers_free(lookups->workers[subject]);
    g_hash_table_unref(lookups->under_way);
    g_free(lookups);
}

static void look_up(void *task)
{
    struct lookup *lookup = task;

    if (lookup->subject == SUBJECT_USER)
        identity_look_up_user(&lookup->found, &lookup->error);
    else
        lookup->found.host = identity_host_name(&lookup->address);
}

static void hand_out(void *task)
{
    g_autofree struct lookup *lookup = task;

    g_hash_table_remove(lookup->lookups->under_way, lookup->key);
    for (struct inquiry *inquiry; (inquiry = g_queue_peek_head(&lookup->inquiries));) {
        struct caller *caller = &inquiry->handshake->caller;

        spot_leave(&inquiry->spot);
        caller->user = caller->user ?: g_strdup(lookup->found.user);
        caller->groups = caller->groups ?: g_strdupv(lookup->found.groups);
        caller->host = caller->host ?: g_strdup(lookup->found.host);
        inquiry->handshake->error = lookup->error ? g_error_copy(lookup->error) : NULL;
        lookups_identify(lookup->lookups, inquiry);
    }
    caller_clear(&lookup->found);
    g_clear_error(&lookup->error);
    g_free(lookup->key);
}

static void ask(struct lookups *lookups, enum subject subject, struct inquiry *inquiry)
{
    const struct handshake *handshake = inquiry->handshake;
    g_autofree char *key = subject == SUBJECT_USER ? g_strdup_printf("%u", handshake->caller.uid)
                                                   : identity_address_text(&handshake->address);
    struct lookup *lookup = g_hash_table_lookup(lookups->under_way, key);

    if (!lookup) {
        lookup = g_new(struct lookup, 1);
        *lookup =
            (struct lookup){lookups, subject, g_steal_pointer(&key), .address = handshake->address,
                            .found = {.uid = handshake->caller.uid}};
        g_hash_table_insert(lookups->under_way, lookup->key, lookup);
        workers_run(lookups->workers[subject], look_up, hand_out, lookup);
    }
    spot_join(&inquiry->spot, &lookup->inquiries, inquiry);
}

void lookups_identify(struct lookups *lookups, struct inquiry *inquiry)
{
    struct handshake *handshake = inquiry->handshake;

    identity_take_what_is_known(&handshake->caller, &handshake->address);
    if (handshake->error || (handshake->caller.user && handshake->caller.host))
        inquiry->done(inquiry->context);
    else
        ask(lookups, handshake->caller.user ? SUBJECT_HOST : SUBJECT_USER, inquiry);
}
