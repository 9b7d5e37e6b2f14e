#include "server/config/access.h"

#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/text.h"

struct applicant {
    const struct config *config;
    const struct caller *caller;
    const char *group;
};

typedef bool entry_test(const char *entry, const struct applicant *applicant);

static bool name_matches(const char *pattern, const char *host)
{
    g_autofree char *lower_pattern = g_ascii_strdown(pattern, -1);
    g_autofree char *lower_host = g_ascii_strdown(host, -1);

    return strchr(pattern, '*') ? g_pattern_match_simple(lower_pattern, lower_host)
                                : hostname_equal(pattern, host);
}

static bool host_matches(const char *entry, const struct applicant *applicant)
{
    return name_matches(entry, applicant->caller->host)
        || (applicant->caller->local
            && (name_matches(entry, "localhost")
                || name_matches(entry, applicant->config->server_name)));
}

static bool user_matches(const char *entry, const struct applicant *applicant)
{
    const char *at = strrchr(entry, '@');
    g_autofree char *user = at ? g_strndup(entry, (gsize)(at - entry)) : g_strdup(entry);

    /* Some directories put an @ in user names. */
    return text_equal(entry, applicant->caller->user)
        || (g_pattern_match_simple(user, applicant->caller->user)
            && (!at || host_matches(at + 1, applicant)));
}

static bool group_matches(const char *entry, const struct applicant *applicant)
{
    return text_equal(entry, applicant->group);
}

static bool any_group_matches(const char *entry, const struct applicant *applicant)
{
    return g_strv_contains((const char *const *)applicant->caller->groups, entry);
}

/* An entry that starts with - denies, whatever else matches. A bare + admits all others. */
static bool listed(const struct attrs *attributes, const char *list, entry_test *matches,
                   const struct applicant *applicant)
{
    g_auto(GStrv) entries = g_strsplit(attrs_get(attributes, list) ?: "", ",", -1);
    bool admitted = false;

    for (char **entry = entries; *entry; entry++) {
        if (**entry == '-' && matches(*entry + 1, applicant))
            return false;
        admitted |= text_equal(*entry, "+")
                 || (**entry != '-' && matches(*entry + (**entry == '+'), applicant));
    }
    return admitted;
}

void caller_clear(struct caller *caller)
{
    g_clear_pointer(&caller->user, g_free);
    g_clear_pointer(&caller->groups, g_strfreev);
    g_clear_pointer(&caller->host, g_free);
}

enum role caller_role(const struct config *config, const struct caller *caller)
{
    struct applicant applicant = {config, caller};

    if ((caller->privileged && caller->local)
        || listed(&config->settings, "managers", user_matches, &applicant))
        return ROLE_MANAGER;
    return listed(&config->settings, "operators", user_matches, &applicant) ? ROLE_OPERATOR
                                                                            : ROLE_USER;
}

static bool check_hosts(const struct attrs *attributes, const char *whose,
                        const struct applicant *applicant, GError **error)
{
    return !attrs_is_true(attributes, "acl_host_enable")
        || listed(attributes, "acl_hosts", host_matches, applicant)
        || refuse(error, PBSE_BADHOST, "%s is not in the %s's acl_hosts", applicant->caller->host,
                  whose);
}

static bool check_users(const struct attrs *attributes, const char *whose,
                        const struct applicant *applicant, GError **error)
{
    return !attrs_is_true(attributes, "acl_user_enable")
        || listed(attributes, "acl_users", user_matches, applicant)
        || refuse(error, PBSE_PERM, "%s@%s is not in the %s's acl_users", applicant->caller->user,
                  applicant->caller->host, whose);
}

bool access_server(const struct config *config, const struct caller *caller, GError **error)
{
    struct applicant applicant = {config, caller};

    return (caller->local || check_hosts(&config->settings, "server", &applicant, error))
        && (caller_role(config, caller) > ROLE_USER
            || check_users(&config->settings, "server", &applicant, error));
}

bool access_submit(const struct config *config, const struct caller *caller, GError **error)
{
    struct applicant applicant = {config, caller};

    if (!caller->groups[0])
        return refuse(error, PBSE_BADUSER, "The server's host has no account with uid %u",
                      caller->uid);
    if (caller->uid == 0 && !listed(&config->settings, "acl_roots", user_matches, &applicant))
        return refuse(error, PBSE_BADUSER,
                      "Root's jobs are refused. Submit as an ordinary user, or allow them with: "
                      "qmgr -c 'set server acl_roots += root@%s'",
                      caller->host);
    return true;
}

bool access_queue(const struct config *config, const struct queue *queue,
                  const struct caller *caller, const char *group, GError **error)
{
    const struct attrs *attributes = &queue->attributes;
    struct applicant applicant = {config, caller, group};
    bool sloppy = attrs_is_true(attributes, "acl_group_sloppy");

    if (!check_hosts(attributes, "queue", &applicant, error)
        || !check_users(attributes, "queue", &applicant, error))
        return false;
    return !attrs_is_true(attributes, "acl_group_enable")
        || listed(attributes, "acl_groups", sloppy ? any_group_matches : group_matches, &applicant)
        || refuse(error, PBSE_PERM, "Group %s is not in the queue's acl_groups.%s", group,
                  sloppy ? "" : " To use another of your groups, add: -W group_list=GROUP");
}
