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

    return strchr(pattern, '*') ? text_matches(lower_pattern, lower_host)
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
        || (text_matches(user, applicant->caller->user)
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

static bool group_on_host_matches(const char *entry, const struct applicant *applicant)
{
    const char *at = strchrnul(entry, '@');
    g_autofree char *group = g_strndup(entry, (gsize)(at - entry));

    return any_group_matches(group, applicant) && (!*at || host_matches(at + 1, applicant));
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

struct caller caller_copy(const struct caller *caller)
{
    struct caller copy = *caller;

    copy.user = g_strdup(caller->user);
    copy.groups = g_strdupv(caller->groups);
    copy.host = g_strdup(caller->host);
    return copy;
}

void caller_clear(struct caller *caller)
{
    g_clear_pointer(&caller->user, g_free);
    g_clear_pointer(&caller->groups, g_strfreev);
    g_clear_pointer(&caller->host, g_free);
}

static bool is_departing(const struct config *config, const struct caller *caller)
{
    return config->departing_manager && caller->peer == config->departing_manager;
}

enum role caller_role(const struct config *config, const struct caller *caller)
{
    struct applicant applicant = {config, caller};

    if ((caller->privileged && caller->local) || is_departing(config, caller)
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

static bool check_groups(const struct attrs *attributes, const char *whose, bool any_group,
                         const struct applicant *applicant, GError **error)
{
    if (!attrs_is_true(attributes, "acl_group_enable")
        || listed(attributes, "acl_groups", any_group ? any_group_matches : group_matches,
                  applicant))
        return true;
    if (any_group)
        return refuse(error, PBSE_PERM, "%s is in none of the %s's acl_groups",
                      applicant->caller->user, whose);
    return refuse(error, PBSE_PERM,
                  "Group %s is not in the %s's acl_groups. To use another of your groups, add: -W "
                  "group_list=GROUP",
                  applicant->group, whose);
}

/* A switch of a queue, or where it has none, of the server. */
static bool is_on(const struct attrs *attributes, const struct config *config, const char *name)
{
    return attrs_is_true(attrs_get(attributes, name) ? attributes : &config->settings, name);
}

static bool check_person(const struct attrs *attributes, const char *whose, bool any_group,
                         const struct applicant *applicant, GError **error)
{
    if (is_on(attributes, applicant->config, "acl_logic_or")
        && attrs_is_true(attributes, "acl_user_enable")
        && attrs_is_true(attributes, "acl_group_enable"))
        return check_users(attributes, whose, applicant, NULL)
            || check_groups(attributes, whose, any_group, applicant, NULL)
            || refuse(error, PBSE_PERM, "%s is in neither the %s's acl_users nor its acl_groups",
                      applicant->caller->user, whose);
    return check_users(attributes, whose, applicant, error)
        && check_groups(attributes, whose, any_group, applicant, error);
}

static bool has_host_pass(const struct applicant *applicant)
{
    const struct attrs *settings = &applicant->config->settings;

    return applicant->caller->local || listed(settings, "acl_user_hosts", user_matches, applicant)
        || listed(settings, "acl_group_hosts", group_on_host_matches, applicant);
}

bool access_server(const struct config *config, const struct caller *caller, GError **error)
{
    struct applicant applicant = {config, caller};

    return is_departing(config, caller)
        || ((has_host_pass(&applicant)
             || check_hosts(&config->settings, "server", &applicant, error))
            && (caller_role(config, caller) > ROLE_USER
                || check_person(&config->settings, "server", true, &applicant, error)));
}

void access_review(struct config *config, const struct caller *manager, GPtrArray *warnings)
{
    bool warned = is_departing(config, manager);

    config->departing_manager = 0;
    if (caller_role(config, manager) == ROLE_MANAGER && access_server(config, manager, NULL))
        return;
    config->departing_manager = manager->peer;
    if (!warned)
        add_warning(
            warnings,
            "as managers and acl_hosts now are, %s@%s stops being a manager when this qmgr ends",
            manager->user, manager->host);
}

bool access_submit_host(const struct config *config, const struct caller *caller, bool is_node,
                        GError **error)
{
    const struct attrs *settings = &config->settings;
    struct applicant applicant = {config, caller};
    const char *nodes_may = attrs_get(settings, "allow_node_submit");

    if (has_host_pass(&applicant) || listed(settings, "submit_hosts", host_matches, &applicant)
        || listed(settings, "authorized_users", user_matches, &applicant))
        return true;
    if (is_node && listed(settings, "node_submit_exceptions", host_matches, &applicant))
        return refuse(error, PBSE_BADHOST, "Node %s is in the server's node_submit_exceptions",
                      caller->host);
    if (is_node && nodes_may ? text_equal(nodes_may, "True") : !attrs_get(settings, "submit_hosts"))
        return true;
    return refuse(
        error, PBSE_BADHOST,
        "%s may not submit jobs. A manager can change that with: qmgr -c 'set server %s%s'",
        caller->host,
        is_node ? "allow_node_submit = true" : "submit_hosts += ", is_node ? "" : caller->host);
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

    return check_hosts(attributes, "queue", &applicant, error)
        && check_person(attributes, "queue", is_on(attributes, config, "acl_group_sloppy"),
                        &applicant, error);
}
