#include "mom/keeper/sweep.h"

#include <stdlib.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "mom/job/trees.h"
#include "mom/keeper/ledger.h"
#include "mom/keeper/transfer.h"

/* Each is a list of paths. */
struct spared {
    GPtrArray *unsent; /* with all that is in them */
    GPtrArray *places; /* that have to go on existing */
};

/* Without links, but for its last part, which need not exist. */
static char *resolve(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);

    return g_canonicalize_filename(name, real ?: folder);
}

/* Both a link and what it leads to. */
static void add_path(GPtrArray *paths, const char *path)
{
    char *real = path ? realpath(path, NULL) : NULL;

    if (path && *path == '/')
        g_ptr_array_add(paths, resolve(path));
    if (real)
        g_ptr_array_add(paths, real);
}

static GPtrArray *list_unsent(const GPtrArray *outgoing, const struct attrs *ledger)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < outgoing->len; i++) {
        const struct transfer *transfer = outgoing->pdata[i];
        g_auto(GStrv) sources = transfer_sources(transfer->execution_path);

        for (char **source = sources; *source; source++)
            if (!ledger_has(ledger, transfer->mark, *source))
                add_path(paths, *source);
    }
    return paths;
}

static GPtrArray *list_places(const struct job *job, const struct stream *streams,
                              const struct attrs *ledger)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    add_path(paths, job->user->home);
    add_path(paths, job_variable(job, "PBS_O_WORKDIR"));
    for (int which = 0; which < STREAM_COUNT; which++)
        if (!streams[which].remote_host && streams[which].way != STREAM_JOINED)
            add_path(paths, streams[which].path);
    ATTRS_FOREACH (each, ledger)
        if (text_equal(each.name, LEDGER_DELIVERED))
            add_path(paths, each.value);
    return paths;
}

static bool is_spared(const struct spared *spared, const char *path)
{
    for (guint i = 0; i < spared->unsent->len; i++)
        if (tree_holds(path, spared->unsent->pdata[i])
            || tree_holds(spared->unsent->pdata[i], path))
            return true;
    for (guint i = 0; i < spared->places->len; i++)
        if (tree_holds(path, spared->places->pdata[i]))
            return true;
    return false;
}

bool sweep_staged_files(const struct job *job, const void *what, GError **error)
{
    const struct sweep *sweep = what;
    g_auto(Attrs) ledger = ledger_read(job);
    g_autoptr(GPtrArray) unsent = list_unsent(sweep->outgoing, &ledger);
    g_autoptr(GPtrArray) places = list_places(job, sweep->streams, &ledger);
    bool swept = true;

    ATTRS_FOREACH (each, &ledger) {
        g_autofree char *path = resolve(each.value);

        if ((text_equal(each.name, LEDGER_MADE) || attrs_member_of(each.name, LEDGER_SENT))
            && !is_spared(&(struct spared){unsent, places}, path) && !tree_remove(path) && swept)
            swept = fail_errno(error, "cannot remove %s", path);
    }
    return swept;
}
