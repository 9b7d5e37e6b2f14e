#include "mom/confine/choose.h"

#include <string.h>

#include "lib/base/cgroups.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "mom/confine/backend.h"

static bool try_backend(const struct backend *backend, const char *delegated,
                        struct attrs *settings, GError **error)
{
    attrs_set(settings, SETTING_CONFINEMENT, backend->name);
    return !backend->probe || backend->probe(delegated, settings, error);
}

/* v1 comes first: a host that has it mounted has its controllers there, and not in v2. */
bool confinement_choose(const char *wanted, const char *delegated, const char *home,
                        struct attrs *settings, GError **error)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, home, -1);

    attrs_setf(settings, SETTING_CELL_PREFIX, "capstan-%.8s-", hash);
    if (text_equal(wanted, "auto"))
        return try_backend(&cgroup1_backend, delegated, settings, NULL)
            || try_backend(&cgroup2_backend, delegated, settings, NULL)
            || try_backend(&plain_backend, delegated, settings, NULL);
    if (try_backend(backend_named(wanted), delegated, settings, error))
        return true;
    g_prefix_error(error, "this mom cannot use %s: ", wanted);
    return explain(error, "With '$confinement auto' it takes what the host has");
}

void confinement_sweep(const struct attrs *settings, GHashTable *runs)
{
    const char *prefix = attrs_get(settings, SETTING_CELL_PREFIX);

    ATTRS_FOREACH (each, settings) {
        g_auto(Fd) parent =
            attrs_member_of(each.name, SETTING_CGROUP) ? open_folder_at(AT_FDCWD, each.value) : -1;
        g_auto(GStrv) names = parent < 0 ? NULL : list_folder(parent);

        for (char **name = names; name && *name; name++) {
            g_autofree char *path = g_build_filename(each.value, *name, NULL);

            if (g_str_has_prefix(*name, prefix)
                && !g_hash_table_contains(runs, *name + strlen(prefix)))
                remove_cgroup(path);
        }
    }
}
