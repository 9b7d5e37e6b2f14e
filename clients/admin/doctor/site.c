#include "clients/admin/doctor/site.h"

#include <unistd.h>

#include "clients/common/subject.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/node_status.h"
#include "lib/wire/tcp.h"

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return access(path, F_OK) == 0;
}

bool site_is_remote(const struct site *site)
{
    return site->client && !endpoint_is_socket(client_address(site->client)->endpoints);
}

bool site_server_place(const struct site *site, char **host, char **port)
{
    return site_is_remote(site)
        && tcp_split(client_address(site->client)->endpoints->text, host, port, NULL);
}

static struct resident *find_server(const struct site *site)
{
    if (!site->client)
        return has_file(site->home, "server_priv") || unit_serves("pbs_server", site->home)
                 ? resident_server(site->home, NULL)
                 : NULL;

    const struct address *address = client_address(site->client);

    for (guint i = 0; i < address->count; i++) {
        const struct endpoint *endpoint = &address->endpoints[i];
        g_autofree char *home = endpoint->socket ? g_path_get_dirname(endpoint->socket) : NULL;
        g_autofree char *host = NULL;
        g_autofree char *port = NULL;

        if (home)
            return resident_server(home, NULL);
        if (tcp_split(endpoint->text, &host, &port, NULL) && hostname_is_local(host))
            return resident_server(site->home, port);
    }
    return NULL;
}

static void find_moms(struct site *site)
{
    if (site->is_personal) {
        g_auto(GStrv) names = subjects_here(site->home);

        for (char **name = names; *name; name++) {
            g_auto(Subject) subject = {0};

            subject_find_home(&subject, site->home, *name);
            if (subject.home)
                g_ptr_array_add(site->moms, resident_mom(subject.home, *name, site->home));
        }
    } else if (has_file(site->home, MOM_PRIVATE) || unit_serves("pbs_mom", site->home)) {
        g_ptr_array_add(site->moms, resident_mom(site->home, NULL, NULL));
    }
}

struct site *site_survey(struct history history)
{
    struct site *site = g_new0(struct site, 1);

    site->history = history;
    site->client = client_new(NULL, &site->client_error);
    if (site->client)
        client_set_patience(site->client, 0);

    g_autofree char *home = subjects_site(site->client);

    site->home = g_canonicalize_filename(home, NULL);
    site->server = find_server(site);
    site->is_personal = site->server && home_has_local_cluster(site->home);
    site->moms = g_ptr_array_new_with_free_func((GDestroyNotify)resident_free);
    find_moms(site);
    return site;
}

void site_free(struct site *site)
{
    g_ptr_array_unref(site->moms);
    g_clear_pointer(&site->server, resident_free);
    g_clear_pointer(&site->client, client_free);
    g_clear_error(&site->client_error);
    g_free(site->home);
    g_free(site);
}

const struct resident *site_mom(const struct site *site, const char *node)
{
    for (guint i = 0; i < site->moms->len; i++) {
        const struct resident *mom = site->moms->pdata[i];

        if (hostname_equal(mom->node, node))
            return mom;
    }
    return NULL;
}

GPtrArray *site_fetch(const struct site *site, enum object_kind kind, const char *wanted,
                      struct report *report)
{
    g_autoptr(GError) error = NULL;

    if (site->history.server_failed || !site->client) {
        report_unchecked(report, "that takes an answer from the server");
        return NULL;
    }

    GPtrArray *objects = objects_fetch(site->client, (struct status_args){kind}, wanted, &error);
    g_autofree char *cause = objects ? NULL : error_describe(error);

    if (cause)
        report_fault(report, "the server did not give its %s listing: %s",
                     attributes_of(kind)->object, cause);
    return objects;
}

char *node_status_item(const struct object_status *node, const char *name)
{
    g_auto(Attrs) items = node_status_items(&node->attributes);

    return g_strdup(attrs_get(&items, name));
}
