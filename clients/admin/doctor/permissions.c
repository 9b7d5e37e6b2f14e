/* The modes and owners of what is in the PBS home. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/admin/doctor/checks.h"
#include "clients/local/cluster.h"
#include "lib/base/files.h"

enum need {
    NEED_PASSAGE = 1 << 0,
    NEED_READERS = 1 << 1,
    NEED_CALLERS = 1 << 2,
    NEED_NO_WRITERS = 1 << 3,
    NEED_PRIVACY = 1 << 4,
    NEED_RUNNING = 1 << 5,
    NEED_SERVERS_OWN = 1 << 6, /* the server's user writes there */
    NEED_ROOTS_OWN = 1 << 7,   /* it decides what the mom does */
};

/* A cluster that runs only its owner's jobs has no other users to let in. */
#define NEEDS_OF_OTHERS (NEED_PASSAGE | NEED_READERS | NEED_CALLERS)

static const struct {
    enum need need;
    mode_t set;
    mode_t clear;
    const char *change;
    const char *complaint;
} modes[] = {
    {NEED_PASSAGE, S_IXOTH, 0, "a+x", "users cannot pass through"},
    {NEED_READERS, S_IROTH, 0, "a+r", "users' commands cannot read"},
    {NEED_CALLERS, S_IWOTH, 0, "a+rw", "users' commands cannot connect to"},
    {NEED_NO_WRITERS, 0, S_IWGRP | S_IWOTH, "go-w", "others than its owner can change"},
    {NEED_PRIVACY, 0, S_IRWXG | S_IRWXO, "go=", "others than its owner can get at"},
    {NEED_RUNNING, S_IXUSR, 0, "u+x", "the mom cannot run the hook"},
};

struct entry {
    const char *name;
    unsigned needs;
};

#define HOOK (NEED_RUNNING | NEED_NO_WRITERS | NEED_ROOTS_OWN)

static const struct entry of_any_host[] = {
    {"", NEED_PASSAGE | NEED_NO_WRITERS},
    {"server_name", NEED_READERS | NEED_NO_WRITERS},
    {"server_user", NEED_READERS | NEED_NO_WRITERS},
    {0},
};
static const struct entry of_server[] = {
    {SERVER_SOCKET, NEED_CALLERS},
    {"server_priv", NEED_NO_WRITERS | NEED_SERVERS_OWN},
    {SERVER_LOCK, NEED_SERVERS_OWN},
    {SERVER_STORE, NEED_PRIVACY | NEED_SERVERS_OWN},
    {SERVER_STORE "/data.mdb", NEED_SERVERS_OWN},
    {SERVER_STORE "/lock.mdb", NEED_SERVERS_OWN},
    {SERVER_ACCOUNTING, NEED_NO_WRITERS | NEED_SERVERS_OWN},
    {SERVER_LOG, NEED_SERVERS_OWN},
    {MUNGE_KEY, NEED_PRIVACY},
    {0},
};
static const struct entry of_mom[] = {
    {MOM_PRIVATE, NEED_PASSAGE | NEED_NO_WRITERS | NEED_ROOTS_OWN},
    {MOM_SPOOL, NEED_PASSAGE | NEED_NO_WRITERS | NEED_ROOTS_OWN},
    {MOM_CONFIG, NEED_NO_WRITERS | NEED_ROOTS_OWN},
    {MOM_ENVIRONMENT, NEED_NO_WRITERS | NEED_ROOTS_OWN},
    {MOM_PRIVATE "/prologue", HOOK},
    {MOM_PRIVATE "/prologue.parallel", HOOK},
    {MOM_PRIVATE "/prologue.user", HOOK},
    {MOM_PRIVATE "/prologue.user.parallel", HOOK},
    {MOM_PRIVATE "/epilogue", HOOK},
    {MOM_PRIVATE "/epilogue.parallel", HOOK},
    {MOM_PRIVATE "/epilogue.precancel", HOOK},
    {MOM_PRIVATE "/epilogue.user", HOOK},
    {MOM_PRIVATE "/epilogue.user.parallel", HOOK},
    {0},
};

struct inspection {
    struct report *report;
    unsigned waived;
    char *hidden; /* the last folder that we could not look into */
};

static void check_owner(const char *path, unsigned needs, uid_t owner,
                        const struct resident *daemon, struct report *report)
{
    g_autofree char *word = shell_word(path);

    if (!daemon || owner == daemon->uid
        || !((needs & NEED_SERVERS_OWN && daemon->uid != 0)
             || (needs & NEED_ROOTS_OWN && owner != 0)))
        return;
    report_fault(report, "%s belongs to uid %u, and %s runs as uid %u", path, owner, daemon->name,
                 daemon->uid);
    report_advice(report, "As root, run:");
    report_command(report, "chown %u %s", daemon->uid, word);
}

static void note_hidden(struct inspection *inspection, const char *path)
{
    if (inspection->hidden && g_str_has_prefix(path, inspection->hidden))
        return;
    g_free(inspection->hidden);
    inspection->hidden = g_path_get_dirname(path);
    report_unchecked(inspection->report, "what is in %s: only its owner and root can see that",
                     inspection->hidden);
}

/* Whoever made the link has chosen the file that a remedy would change. */
static bool is_behind_foreign_link(const char *path)
{
    g_autofree char *step = g_strdup(path);
    struct stat file;

    for (char *slash; (slash = strrchr(step, '/')); *slash = '\0')
        if (lstat(step, &file) == 0 && S_ISLNK(file.st_mode) && file.st_uid != 0
            && file.st_uid != geteuid())
            return true;
    return false;
}

static void inspect(struct inspection *inspection, const char *path, unsigned needs,
                    const struct resident *daemon)
{
    g_autofree char *word = shell_word(path);
    struct stat file;

    if (stat(path, &file) < 0) {
        if (errno == EACCES)
            note_hidden(inspection, path);
        return;
    }
    if (is_behind_foreign_link(path)) {
        report_unchecked(inspection->report, "%s: another user's symbolic link leads there", path);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (!(needs & ~inspection->waived & modes[i].need)
            || (file.st_mode & (modes[i].set | modes[i].clear)) == modes[i].set)
            continue;
        report_fault(inspection->report, "%s %s", modes[i].complaint, path);
        report_advice(inspection->report, "As %s, run:", file.st_uid ? "its owner" : "root");
        report_command(inspection->report, "chmod %s %s", modes[i].change, word);
    }
    check_owner(path, needs, file.st_uid, daemon, inspection->report);
}

static void inspect_all(struct inspection *inspection, const char *home,
                        const struct entry *entries, const struct resident *daemon)
{
    for (const struct entry *entry = entries; entry->name; entry++) {
        g_autofree char *path = g_build_filename(home, entry->name, NULL);

        inspect(inspection, path, entry->needs, daemon);
    }
}

static void inspect_above(struct inspection *inspection, const char *home)
{
    for (const char *slash = home; (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folder = g_strndup(home, (gsize)(slash - home));

        inspect(inspection, folder, NEED_PASSAGE, NULL);
    }
}

void check_permissions(const struct site *site, struct report *report)
{
    struct inspection inspection = {report,
                                    site->is_personal && site->server->uid ? NEEDS_OF_OTHERS : 0};

    if (access(site->home, F_OK) < 0 && errno == ENOENT && !site->server)
        return;
    inspect_above(&inspection, site->home);
    inspect_all(&inspection, site->home, of_any_host, NULL);
    if (site->server)
        inspect_all(&inspection, site->server->home, of_server, site->server);
    for (guint i = 0; i < site->moms->len; i++) {
        const struct resident *mom = site->moms->pdata[i];

        inspect_all(&inspection, mom->home, of_mom, mom);
    }
    report_otherwise(report, "the modes and owners in the PBS home are right");
    g_free(inspection.hidden);
}
