#include "server/recovery/restore.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "server/jobs/alter.h"
#include "server/recovery/hindsight.h"
#include "server/recovery/load.h"
#include "server/recovery/tenure.h"

/* Else the server could not open what we make. */
static bool is_ours(const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    struct stat status;

    if ((stat(folder, &status) < 0 && stat(parent, &status) < 0) || status.st_uid == geteuid())
        return true;
    fail(error, PBSE_PERM, "%s belongs to uid %u", parent, status.st_uid);
    return explain(error, "Restore as the user that pbs_server runs as");
}

static bool take_home(const struct restoration *restoration, const char *folder, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (!is_ours(folder, error))
        return false;
    if (!tenure_take(restoration->home, &cause) && cause->code == TENURE_TAKEN) {
        fail(error, TENURE_TAKEN, "pbs_server is running in %s", restoration->home);
        return explain(error, "Stop any standby, and then the server, with qterm");
    }
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (restoration->may_replace || !store_exists(folder))
        return true;
    fail(error, PBSE_SYSTEM, "there is already a store in %s", folder);
    return explain(error, "To replace it, add -f. It is then kept beside the new one");
}

/* Only the copy's own successor, and only if it is sound, knows every number that was given out. */
static uint64_t next_number_in(const char *folder, uint64_t incarnation, bool *is_certain)
{
    g_autoptr(Store) store = store_open_to_read(folder, 0, NULL);
    g_autoptr(Server) old = server_new(0, 0);

    *is_certain = store && store_load(store, TABLE_SETTINGS, server_load, old, NULL)
               && store_incarnation(store) == incarnation && !store_copied_at(store)
               && store_verify(store, NULL);
    return old->config.next_job_number;
}

static bool renumber(struct restoration *restoration, struct config *config, uint64_t known,
                     bool is_certain, GError **error)
{
    known = MAX(known, config->next_job_number);
    if (restoration->next_job_number && restoration->next_job_number < known) {
        fail(error, PBSE_IVALREQ, "job numbers below %" PRIu64 " have been given out", known);
        return explain(error, "Give -n that or more, or leave it out");
    }
    restoration->has_margin = !restoration->next_job_number && !is_certain;
    if (!restoration->next_job_number)
        restoration->next_job_number = known + (is_certain ? 0 : RESTORE_NUMBER_MARGIN);
    if (restoration->next_job_number > config->next_job_number) {
        config->next_job_number = restoration->next_job_number - 1;
        config_take_job_number(config);
    }
    return true;
}

static gboolean collect(void *place, void *job, void *all)
{
    g_ptr_array_add(all, job);
    return FALSE;
}

/* The hold that require_pe sets would be released with no administrator's word. */
static bool has_operators_hold(const struct job *job)
{
    return strchr(attrs_get(&job->attributes, "Hold_Types") ?: "", 'o')
        && !attrs_get(&job->notes, NOTE_HELD_FOR_PE);
}

/* An array is listed for its members, which follow it. */
static bool hold_waiting_jobs(struct restoration *restoration, struct jobs *jobs, GString *list,
                              GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const struct caller caller = {.user = "pbs_backup", .host = jobs->config->server_name};
    const struct asker asker = {&caller, ROLE_MANAGER, warnings};
    const struct job *listed = NULL;

    g_tree_foreach(jobs->in_order, collect, all);
    for (guint i = 0; i < all->len; i++) {
        struct job *job = all->pdata[i];
        const struct job *whole = job->key.part ? job_array(jobs, job) : job;

        restoration->running += job_is_running(job);
        if (!job_is_pending(job) || has_operators_hold(job))
            continue;
        if (!job_change_holds(jobs, job, &asker, "o", true, error))
            return false;
        restoration->held += job->weight;
        if (whole != listed) {
            g_autofree char *id = job_id(jobs, listed = whole);

            g_string_append_printf(list, "%s\n", id);
        }
    }
    return true;
}

static bool amend(struct restoration *restoration, const char *draft, const char *folder,
                  uint64_t incarnation, GString *held, GError **error)
{
    g_autofree char *log = g_build_filename(restoration->home, SERVER_ACCOUNTING, NULL);
    bool is_certain;
    uint64_t known = next_number_in(folder, incarnation, &is_certain);
    g_autoptr(Store) store = store_open(draft, error);
    g_autoptr(Server) server = store ? load_checked(store, SCRUTINY_AT_START, error) : NULL;
    struct hindsight found = {0};

    if (!server || !hindsight_apply(server, store, log, &found, error))
        return false;
    restoration->has_log = found.files > 0;
    restoration->ended = found.ended;
    /* A number that only the log has shows that the old store is not the latest. */
    return renumber(restoration, &server->config, MAX(known, found.numbers_used),
                    is_certain && known >= MAX(found.numbers_used, server->config.next_job_number),
                    error)
        && hold_waiting_jobs(restoration, &server->jobs, held, error)
        && store_commit(store, server->world.batch, error);
}

static bool is_sound(struct store *store, GError **error)
{
    g_autoptr(Server) server = load_checked(store, SCRUTINY_THOROUGH, error);

    return server != NULL;
}

static bool prepare(struct restoration *restoration, const char *draft, const char *folder,
                    GError **error)
{
    g_autofree char *data = g_build_filename(draft, STORE_DATA_FILE, NULL);
    g_autofree char *list = g_build_filename(restoration->home, RESTORE_HELD_LIST, NULL);
    g_autoptr(GString) held = g_string_new(NULL);
    g_autoptr(Store) copy = store_open_to_read(restoration->copy, 0, error);
    uint64_t incarnation = copy ? store_incarnation(copy) : 0;

    return copy && is_sound(copy, error) && make_folder(draft, 0700, error)
        && store_copy_and_close(g_steal_pointer(&copy), data, draft, COPY_RESTORED, error)
        && amend(restoration, draft, folder, incarnation, held, error)
        && g_file_set_contents(list, held->str, (gssize)held->len, error);
}

static bool swap_in(struct restoration *restoration, const char *draft, const char *folder,
                    GError **error)
{
    if (store_exists(folder) && !(restoration->aside = store_set_aside(folder, error)))
        return false;
    if (store_move(draft, folder, error))
        return true;
    return restoration->aside && rename(restoration->aside, folder) < 0
        && explain(error, "The old store is now %s", restoration->aside);
}

bool restore_store(struct restoration *restoration, GError **error)
{
    g_autofree char *folder = g_build_filename(restoration->home, SERVER_STORE, NULL);
    g_autofree char *draft = g_strconcat(folder, ".new", NULL);

    if (!take_home(restoration, folder, error))
        return false;
    remove_tree_at(AT_FDCWD, draft);

    bool restored =
        prepare(restoration, draft, folder, error) && swap_in(restoration, draft, folder, error);

    remove_tree_at(AT_FDCWD, draft);
    return restored;
}
