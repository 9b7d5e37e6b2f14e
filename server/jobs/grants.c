#include "server/jobs/grants.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/principals.h"

#define QOS "Resource_List.qos"

static const char *setting_of(const struct config *config, const struct queue *queue,
                              const struct attrs *job, enum principal_kind kind,
                              const char *attribute)
{
    const char *name = kind == PRINCIPAL_QUEUE ? queue->name : principal_name_in(job, kind);

    return name ? principal_setting(config, kind, name, attribute) : NULL;
}

void grants_add_default(const struct config *config, const struct queue *queue, struct attrs *job)
{
    for (enum principal_kind kind = 0; kind < PRINCIPAL_QOS && !attrs_get(job, QOS); kind++)
        attrs_set(job, QOS, setting_of(config, queue, job, kind, "qos_default"));
}

static void add_levels(GString *granted, const char *list)
{
    g_auto(GStrv) levels = g_strsplit(list ?: "", ",", -1);

    for (char **level = levels; *level; level++)
        if (!list_contains(granted->str, *level))
            g_string_append_printf(granted, "%s%s", granted->len ? "," : "", *level);
}

static bool check_qos(const struct config *config, const struct queue *queue,
                      const struct attrs *job, GPtrArray *warnings, GError **error)
{
    g_autoptr(GString) granted = g_string_new(NULL);
    const char *qos = attrs_get(job, QOS);

    /* Scripts that come from other sites name theirs. */
    if (!g_tree_nnodes(catalogue_objects(&config->catalogue, OBJECT_QOS))) {
        add_warning(warnings, "qos=%.100s has no effect: this server has no QOS levels", qos);
        return true;
    }
    for (enum principal_kind kind = 0; kind < PRINCIPAL_QOS; kind++) {
        add_levels(granted, setting_of(config, queue, job, kind, "qos_default"));
        add_levels(granted, setting_of(config, queue, job, kind, "qos_list"));
    }
    add_levels(granted, attrs_get(&queue->attributes, "resources_default.qos"));
    add_levels(granted, attrs_get(&config->settings, "resources_default.qos"));

    bool exists = catalogue_find(&config->catalogue, OBJECT_QOS, qos, NULL) != NULL;
    const char *choices = granted->len ? granted->str : "none";

    if (list_contains(granted->str, qos)) {
        if (!exists)
            add_warning(warnings, "qos=%.100s has no effect: there is no such QOS", qos);
        return true;
    }
    if (!exists)
        return refuse(error, PBSE_PERM, "There is no QOS %.100s. This job may have: %s", qos,
                      choices);
    return refuse(error, PBSE_PERM,
                  "The QOS %.100s is not granted to this job, which may have: %s. A manager can "
                  "run: qmgr -c 'set user %s qos_list += %.100s'",
                  qos, choices, attrs_get(job, "euser"), qos);
}

bool grants_check(const struct config *config, const struct queue *queue, const struct attrs *job,
                  GPtrArray *warnings, GError **error)
{
    const char *members = setting_of(config, queue, job, PRINCIPAL_ACCOUNT, "acl_users");

    if (members && !list_contains(members, attrs_get(job, "euser")))
        return refuse(error, PBSE_PERM, "%s is not in the acl_users of account %.100s",
                      attrs_get(job, "euser"), attrs_get(job, "Account_Name"));
    return !attrs_get(job, QOS) || config->policy.is_external
        || check_qos(config, queue, job, warnings, error);
}
