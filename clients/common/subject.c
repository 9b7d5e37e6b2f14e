#include "clients/common/subject.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/daemon.h"
#include "lib/base/files.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/node_status.h"

#define LOCAL_NODES "nodes"

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return access(path, F_OK) == 0;
}

char *subjects_site(const struct client *client)
{
    const struct address *address = client ? client_address(client) : NULL;
    g_autofree char *folder =
        address && address_is_socket(address) ? g_path_get_dirname(address->text) : NULL;

    return g_strdup(folder && home_has_local_cluster(folder) ? folder : site_home());
}

GStrv subjects_here(const char *site)
{
    g_autofree char *path = g_build_filename(site, LOCAL_NODES, NULL);
    g_auto(Fd) folder = home_has_local_cluster(site) ? open_folder_at(AT_FDCWD, path) : -1;
    GStrv names = folder < 0 ? NULL : list_folder_in_order(folder);

    return names ?: text_words(g_get_host_name());
}

void subject_find_home(struct subject *subject, const char *site, const char *name)
{
    g_autofree char *own = g_build_filename(site, LOCAL_NODES, name, NULL);

    subject->name = g_strdup(hostname_equal(name, "localhost") ? g_get_host_name() : name);
    subject->in_local_cluster = home_has_local_cluster(site) && has_file(own, MOM_PRIVATE);
    if (subject->in_local_cluster)
        subject->home = g_steal_pointer(&own);
    else if (hostname_is_local(name) && has_file(site, MOM_PRIVATE))
        subject->home = g_strdup(site);

    g_autofree char *lock = subject->home ? g_build_filename(subject->home, MOM_LOCK, NULL) : NULL;

    subject->pid = lock ? daemon_lock_holder(lock) : 0;
}

static void take_node(const struct object_status *node, void *context)
{
    struct subject *subject = context;
    struct attrs items = node_status_items(&node->attributes);

    attrs_merge(&subject->attributes, &node->attributes);
    attrs_move(&subject->status, &items);
}

void subject_ask_server(struct subject *subject, struct client *client)
{
    client_list(client, (struct status_args){OBJECT_NODE, subject->name}, take_node, subject,
                &subject->server_error);
}

bool subject_has_state(const struct subject *subject, const char *state)
{
    return list_contains(attrs_get(&subject->attributes, "state"), state);
}

void subject_clear(struct subject *subject)
{
    g_free(subject->name);
    g_free(subject->home);
    attrs_clear(&subject->attributes);
    attrs_clear(&subject->status);
    g_clear_error(&subject->server_error);
}
