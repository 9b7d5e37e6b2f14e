#include "server/net/identity.h"

#include <errno.h>
#include <netdb.h>
#include <unistd.h>

#include "lib/base/account.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/text.h"

#define NAME_LIFETIME_US (300 * G_USEC_PER_SEC)

/* Slow name service costs each submit host one wait in NAME_LIFETIME_US, not one a command. */
static struct {
    GMutex lock;
    GHashTable *names;
    gint64 expires;
} cache;

bool identity_look_up_user(struct caller *caller, GError **error)
{
    g_autoptr(Account) account = account_by_uid(caller->uid);

    /* Else a user would pass for an unknown one, whom no access list names. */
    if (!account && (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == EIO))
        return refuse(error, PBSE_RESCUNAV, "The server cannot look up uid %u: %s", caller->uid,
                      g_strerror(errno));

    g_autoptr(GArray) groups = account ? account_groups(account) : NULL;
    guint count = groups ? groups->len : 0;

    caller->user = account ? g_strdup(account->name) : g_strdup_printf("%u", caller->uid);
    caller->groups = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        caller->groups[i] = group_name(g_array_index(groups, gid_t, i));
    return true;
}

static char *name_of(const void *address, socklen_t size, int flags)
{
    char name[NI_MAXHOST];

    return getnameinfo(address, size, name, sizeof name, NULL, 0, flags) == 0 ? g_strdup(name)
                                                                              : NULL;
}

char *identity_address_text(const struct sockaddr_storage *address)
{
    return name_of(address, sizeof *address, NI_NUMERICHOST) ?: g_strdup("an unknown address");
}

bool identity_is_local(int socket, const struct sockaddr_storage *address)
{
    struct sockaddr_storage own = {0};

    if (address->ss_family == AF_UNIX)
        return true;
    getsockname(socket, (struct sockaddr *)&own, &(socklen_t){sizeof own});

    g_autofree char *theirs = identity_address_text(address);
    g_autofree char *ours = identity_address_text(&own);

    return text_equal(theirs, ours) || g_str_has_prefix(theirs, "127.");
}

static bool resolves_to(const char *name, const char *digits)
{
    struct addrinfo *places;
    bool found = false;

    if (getaddrinfo(name, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places) != 0)
        return false;
    for (const struct addrinfo *place = places; place && !found; place = place->ai_next) {
        g_autofree char *each = name_of(place->ai_addr, place->ai_addrlen, NI_NUMERICHOST);

        found = text_equal(each, digits);
    }
    freeaddrinfo(places);
    return found;
}

/* Remembers a name if one is given. Returns what is remembered for the address, or NULL. */
static char *use_cache(const char *digits, const char *name)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache.lock);

    if (g_get_monotonic_time() >= cache.expires) {
        g_clear_pointer(&cache.names, g_hash_table_unref);
        cache.names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        cache.expires = g_get_monotonic_time() + NAME_LIFETIME_US;
    }
    if (name)
        g_hash_table_insert(cache.names, g_strdup(digits), g_strdup(name));
    return g_strdup(g_hash_table_lookup(cache.names, digits));
}

char *identity_host_name(const struct sockaddr_storage *address)
{
    g_autofree char *digits = identity_address_text(address);
    g_autofree char *name = name_of(address, sizeof *address, NI_NAMEREQD);

    return use_cache(digits,
                     name && hostname_is_valid(name) && resolves_to(name, digits) ? name : digits);
}

/* A mom is known by its uid and its address, so that no name service can keep the nodes out. */
void identity_take_what_is_known(struct caller *caller, const struct sockaddr_storage *address)
{
    g_autofree char *digits = caller->local ? NULL : identity_address_text(address);

    caller->privileged = caller->uid == 0 || caller->uid == geteuid();
    if (caller_is_mom(caller)) {
        caller->user = g_strdup_printf("%u", caller->uid);
        caller->groups = g_new0(char *, 1);
    }
    if (!caller->host)
        caller->host = caller->local             ? g_strdup(g_get_host_name())
                     : caller->kind == PEER_NODE ? g_strdup(digits)
                                                 : use_cache(digits, NULL);
}
