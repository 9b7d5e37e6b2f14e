#include "server/startup.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/client/address.h"
#include "server/nodes/nodes_file.h"
#include "server/recovery/load.h"

static bool confirmed(const char *folder)
{
    g_autofree char *answer = NULL;
    bool yes;

    if (!isatty(STDIN_FILENO))
        return false;
    fprintf(stderr, "There is a store in %s. Start over without its jobs, queues and nodes? (y/n) ",
            folder);
    return getline(&answer, &(size_t){0}, stdin) > 0 && parse_boolean(g_strstrip(answer), &yes)
        && yes;
}

void startup_point_to_other_server(const char *home)
{
    g_autofree char *folder = g_build_filename(home, SERVER_STORE, NULL);
    g_auto(Address) named = {0};

    if (store_exists(folder) || !address_find(NULL, home, &named, NULL))
        return;
    for (guint i = 0; i < named.count; i++) {
        const struct endpoint *endpoint = &named.endpoints[i];
        g_autofree char *host = g_strndup(endpoint->text, strcspn(endpoint->text, ":"));

        if (endpoint_is_socket(endpoint) || hostname_is_local(host))
            return;
    }
    say_to_terminal("this host is set to use the server %s, by PBS_DEFAULT or %s/server_name. A "
                    "node needs only pbs_mom",
                    named.text, home);
}

bool startup_may_create(const char *home, bool force, GError **error)
{
    g_autofree char *folder = g_build_filename(home, SERVER_STORE, NULL);

    if (force || !store_exists(folder) || confirmed(folder))
        return true;
    fail(error, PBSE_SYSTEM, "there is already a store in %s", folder);
    return explain(
        error,
        "Leave out -t create to use it. To start over without its jobs, queues and nodes, add -f");
}

/* Job numbers go on from the old store's, where that can still be read. */
static uint64_t next_job_number_in(const char *folder)
{
    g_autoptr(Store) store = store_open_to_read(folder, 0, NULL);
    g_autoptr(Server) old = server_new(0, 0);

    if (store)
        store_load(store, TABLE_SETTINGS, server_load, old, NULL);
    return old->config.next_job_number;
}

static void put_back(const char *folder, const char *aside)
{
    if (aside && rename(aside, folder) < 0)
        say_problem("the old store is now %s", aside);
}

void startup_undo_create(const char *home, const char *aside)
{
    g_autofree char *folder = g_build_filename(home, SERVER_STORE, NULL);

    remove_tree_at(AT_FDCWD, folder);
    put_back(folder, aside);
}

bool startup_create_store(const char *home, const char *server_name, char **aside, GError **error)
{
    g_autofree char *folder = g_build_filename(home, SERVER_STORE, NULL);

    if (!hostname_is_valid(server_name)) {
        fail(error, PBSE_BADHOST, "'%s' cannot be a server's name", server_name);
        return explain(error, "Give a host name with -H");
    }

    struct batch *first = batch_new();

    config_write_first(first, server_name, next_job_number_in(folder));

    bool created = (!store_exists(folder) || (*aside = store_set_aside(folder, error)))
                && store_create(folder, first, error);

    batch_free(first);
    if (!created && !store_exists(folder))
        put_back(folder, *aside);
    return created;
}

static bool apply_nodes_file(struct server *server, struct store *store, const char *home,
                             GError **error)
{
    g_autofree char *path = g_build_filename(home, "server_priv", "nodes", NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    if (access(path, F_OK) < 0)
        return true;

    g_auto(GStrv) lines = text_read_lines(path, error);

    if (!lines || !nodes_file_apply(&server->nodes, lines, path, warnings, error))
        return false;
    for (guint i = 0, first; i < warnings->len; i++)
        if (g_ptr_array_find_with_equal_func(warnings, warnings->pdata[i], g_str_equal, &first)
            && first == i)
            say_warning("%s", (char *)warnings->pdata[i]);

    struct batch *batch = world_take_batch(&server->world);
    bool committed = store_commit(store, batch, error);

    batch_free(batch);
    return committed;
}

struct server *startup_load(struct store *store, const char *home, GError **error)
{
    g_autoptr(Server) server = load_checked(store, SCRUTINY_AT_START, error);

    return server && apply_nodes_file(server, store, home, error) ? g_steal_pointer(&server) : NULL;
}
