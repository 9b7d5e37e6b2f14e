/* What a mom's home shows, whether or not the mom is running. Nothing here connects to a keeper,
 * which would take that for its mom. */
#include <errno.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "clients/admin/momctl/diagnosis.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

#define LOG_LINES 10
#define LOG_TAIL_BYTES 16384
#define LEAST_FREE_MB 1

static bool show_room(const char *spool)
{
    struct statvfs disk;

    if (statvfs(spool, &disk) < 0)
        return true;

    guint64 free_mb = (guint64)disk.f_bavail * disk.f_frsize >> 20;

    show_fact("Spool", "%s (%" G_GUINT64_FORMAT "mb free)", spool, free_mb);
    if (free_mb < LEAST_FREE_MB)
        show_fact("PROBLEM", "the spool's disk is full, so jobs cannot start or write output");
    return free_mb >= LEAST_FREE_MB;
}

static const char *state_of_run(int folder)
{
    static const struct attr states[] = {
        {SPOOL_END, "ENDED (the server has yet to hear of it)"},
        {SPOOL_RESULT, "EXITING"},
        {SPOOL_STARTED, "RUNNING"},
        {SPOOL_ORDER, "STARTING"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        if (faccessat(folder, states[i].name, F_OK, 0) == 0)
            return states[i].value;
    return NULL;
}

/* A run's folder is called JOB-NUMBER-INCARNATION. */
static bool show_run(int spool, const char *name)
{
    g_auto(GStrv) parts = g_regex_split_simple("-(\\d+)-[0-9a-f]+$", name, G_REGEX_RAW, 0);
    g_auto(Fd) folder = open_folder_at(spool, name);
    const char *state = folder >= 0 && parts[1] ? state_of_run(folder) : NULL;

    if (state)
        printf("job[%s]  run=%s  state=%s\n", parts[0], parts[1], state);
    return state != NULL;
}

static void show_runs(const char *path)
{
    g_auto(Fd) spool = open_folder_at(AT_FDCWD, path);
    g_auto(GStrv) names = spool < 0 ? NULL : list_folder(spool);
    bool any = false;

    if (!names && errno != ENOENT) {
        show_fact("NOTE", "cannot list the jobs in the spool: %s", g_strerror(errno));
        return;
    }
    for (char **name = names; name && *name; name++)
        any |= show_run(spool, *name);
    if (!any)
        show_fact("NOTE", "no local jobs detected");
}

static void show_undelivered(const char *home)
{
    g_autofree char *path = g_build_filename(home, MOM_UNDELIVERED, NULL);
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, path);
    g_auto(GStrv) names = folder < 0 ? NULL : list_folder(folder);
    guint count = names ? g_strv_length(names) : 0;

    if (count)
        show_fact("Undelivered", "%u file%s in %s", count, plural(count), path);
}

static void show_configuration(const char *home)
{
    g_autofree char *path = g_build_filename(home, MOM_CONFIG, NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) lines = text_read_lines(path, &error);

    show_fact("Configuration", "%s", lines ? path : error->message);
    for (char **line = lines; line && *line; line++)
        if (**line)
            show_fact(NULL, "%s", *line);
}

bool show_home(const struct subject *subject, enum level level)
{
    g_autofree char *spool = g_build_filename(subject->home, MOM_SPOOL, NULL);

    show_fact("HomeDirectory", "%s/" MOM_PRIVATE, subject->home);
    if (level >= LEVEL_CONFIGURATION)
        show_configuration(subject->home);
    show_undelivered(subject->home);

    bool has_room = show_room(spool);

    show_runs(spool);
    return has_room;
}

void show_log(const struct subject *subject)
{
    g_autofree char *path = g_build_filename(subject->home, MOM_LOG, NULL);
    g_auto(Fd) file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_cut = file >= 0 && lseek(file, -LOG_TAIL_BYTES, SEEK_END) > 0;
    g_autoptr(GBytes) tail = file < 0 ? NULL : read_all(file, G_MAXSIZE);

    if (!tail) {
        show_fact("Log", "cannot read %s: %s", path, g_strerror(errno));
        return;
    }

    g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(tail, NULL) ?: "", "\n", -1);
    int count = (int)g_strv_length(lines) - 1;

    show_fact("Log", "%s", path);
    for (int i = MAX(count - LOG_LINES, is_cut); i < count; i++)
        show_fact(NULL, "%s", lines[i]);
}
