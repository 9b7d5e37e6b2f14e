#include "server/requests/changes.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/requests/page.h"

#define KIND_BIT(kind) (1U << (kind))

struct follower {
    peer_id peer;
    uint64_t told;         /* the journal's serial up to which it has been answered */
    uint64_t config_epoch; /* likewise */
    bool sees_all;
    uint32_t waiting_id; /* of its request that has yet to be answered */
    GList link;          /* among those that wait; its data is NULL otherwise */
};

struct followers {
    GHashTable *by_peer;
    GQueue waiting; /* the one that has been told least comes first */
};

struct interest {
    unsigned kinds; /* as bits */
    bool is_for_one_job;
    uint64_t job_number;
};

struct followers *followers_new(void)
{
    struct followers followers = {g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free)};

    return g_memdup2(&followers, sizeof followers);
}

void followers_free(struct followers *followers)
{
    g_hash_table_unref(followers->by_peer);
    g_free(followers);
}

static void stop_waiting(struct followers *followers, struct follower *follower)
{
    if (g_steal_pointer(&follower->link.data))
        g_queue_unlink(&followers->waiting, &follower->link);
}

void followers_forget(struct server *server, peer_id peer)
{
    struct follower *follower = g_hash_table_lookup(server->followers->by_peer, &peer);

    if (!follower)
        return;
    stop_waiting(server->followers, follower);
    g_hash_table_remove(server->followers->by_peer, &peer);
    if (!g_hash_table_size(server->followers->by_peer))
        g_clear_pointer(&server->world.journal, journal_free);
}

static void wake(struct server *server, struct follower *follower)
{
    batch_send(server->world.batch, follower->peer, MSG_REPLY, follower->waiting_id,
               reply_encode(MSG_CHANGES, NULL, &(struct changes_page){0}));
    stop_waiting(server->followers, follower);
}

void followers_wake(struct server *server)
{
    for (struct follower *first; (first = g_queue_peek_head(&server->followers->waiting))
                                 && (first->told != server->world.journal->latest
                                     || first->config_epoch != server->config.epoch);)
        wake(server, first);
}

static bool read_interest(const struct call *call, struct interest *interest, GError **error)
{
    const struct changes_args *arguments = call->arguments;
    const char *id = attrs_get(&arguments->options, OPTION_JOB);
    struct job_key key = {0};

    ATTRS_FOREACH (each, &arguments->options)
        if (!text_equal(each.name, OPTION_WAIT) && !text_equal(each.name, OPTION_JOB))
            return refuse(error, PBSE_IVALREQ,
                          "This server knows no option '%s' of a changes request", each.name);
    for (u_int i = 0; i < arguments->kinds.kinds_len; i++) {
        enum object_kind kind = arguments->kinds.kinds_val[i];

        if (kind != OBJECT_SERVER && kind != OBJECT_JOB && kind != OBJECT_NODE)
            return refuse(error, PBSE_IVALREQ,
                          "This server tells of changes to jobs, to nodes and to itself, and not "
                          "to objects of kind %u",
                          kind);
        interest->kinds |= KIND_BIT(kind);
    }
    if (id && !job_id_parse(id, call->server->config.server_name, &key))
        return jobs_find(&call->server->jobs, id, NULL, error) != NULL;
    interest->is_for_one_job = id != NULL;
    interest->job_number = key.number;
    return true;
}

static struct follower *add_follower(struct server *server, peer_id peer)
{
    struct follower *follower = g_memdup2(&(struct follower){peer}, sizeof *follower);

    if (!server->world.journal)
        server->world.journal = journal_new();
    g_hash_table_insert(server->followers->by_peer, &follower->peer, follower);
    return follower;
}

static bool is_of_interest(const struct call *call, const struct interest *interest,
                           const struct journal_entry *entry)
{
    if (!(interest->kinds & KIND_BIT(entry->kind)))
        return false;
    return entry->kind != OBJECT_JOB
        || ((!interest->is_for_one_job
             || g_ascii_strtoull(entry->name, NULL, 10) == interest->job_number)
            && call_may_see(call, entry->user));
}

/* The names are the journal's and the configuration's own. */
static void gather(const struct call *call, const struct interest *interest,
                   struct follower *follower, GArray *objects)
{
    const struct server *server = call->server;
    const struct journal_entry *entry;

    if (follower->config_epoch != server->config.epoch && interest->kinds & KIND_BIT(OBJECT_SERVER))
        g_array_append_vals(objects,
                            &(struct changed_object){OBJECT_SERVER, server->config.server_name}, 1);
    for (int visits = 0; visits < PAGE_VISITS && objects->len < PAGE_OBJECTS
                         && (entry = journal_after(server->world.journal, follower->told));
         visits++) {
        follower->told = entry->serial;
        if (is_of_interest(call, interest, entry))
            g_array_append_vals(objects, &(struct changed_object){entry->kind, (char *)entry->name},
                                1);
    }
}

bool request_changes(struct call *call, GError **error)
{
    struct server *server = call->server;
    peer_id peer = call->asker.caller->peer;
    struct interest interest = {0};

    if (!read_interest(call, &interest, error))
        return false;

    struct follower *follower = g_hash_table_lookup(server->followers->by_peer, &peer);
    bool sees_all = call_may_see(call, "");
    bool must_list = !follower || follower->sees_all != sees_all
                  || follower->told < server->world.journal->forgotten;
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(struct changed_object));
    g_auto(Attrs) details = {0};

    follower = follower ?: add_follower(server, peer);
    if (follower->link.data)
        wake(server, follower);
    if (must_list)
        follower->told = server->world.journal->latest;
    else
        gather(call, &interest, follower, objects);
    follower->sees_all = sees_all;
    follower->config_epoch = server->config.epoch;
    attrs_set(&details, DETAIL_LIST_AGAIN, must_list ? "True" : NULL);
    attrs_set(&details, DETAIL_MORE,
              follower->told < server->world.journal->latest ? "True" : NULL);
    if (objects->len || details.size || !call->id
        || !attrs_is_true(&((const struct changes_args *)call->arguments)->options, OPTION_WAIT)) {
        call_answer(call, &(struct changes_page){{objects->len, (void *)objects->data}, details});
        return true;
    }
    call->answered_later = true;
    follower->waiting_id = call->id;
    follower->link.data = follower;
    g_queue_push_tail_link(&server->followers->waiting, &follower->link);
    return true;
}
