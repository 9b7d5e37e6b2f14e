/* log.h's log. */
#include "lib/torque/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

static long all_events = PBSEVENT_MASK;

char *msg_daemonname = "unset";
long *log_event_mask = &all_events;
char log_buffer[LOG_BUF_SIZE];

/* The file is opened for each line, so that it follows the date and any rotation. */
static GMutex lock;
static char *fixed_path;
static char *daily_folder;
static char *daily_suffix;

/* NULL while the log is closed. */
static char *current_path(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *day = format_time("%Y%m%d", time(NULL));

    return daily_folder ? g_strconcat(daily_folder, "/", day, daily_suffix, NULL)
                        : g_strdup(fixed_path);
}

static int open_current(void)
{
    g_autofree char *path = current_path();

    return path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644) : -1;
}

static void set_place(const char *file, const char *folder)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    g_free(fixed_path);
    g_free(daily_folder);
    fixed_path = file ? g_canonicalize_filename(file, NULL) : NULL;
    daily_folder = folder && !file ? g_canonicalize_filename(folder, NULL) : NULL;
}

int log_init(const char *suffix, const char *host)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    g_free(daily_suffix);
    daily_suffix =
        suffix && *suffix
            ? g_strconcat(".", text_equal(suffix, "%h") ? host ?: "localhost" : suffix, NULL)
            : NULL;
    return 0;
}

int log_open(char *file, char *folder)
{
    set_place(file && *file ? file : NULL, folder);

    g_auto(Fd) log = open_current();

    if (log < 0) {
        set_place(NULL, NULL);
        return -1;
    }
    log_record(PBSEVENT_SYSTEM, PBS_EVENTCLASS_SERVER, "Log", "Log opened");
    return 0;
}

void log_close(int say_so)
{
    if (say_so)
        log_record(PBSEVENT_SYSTEM, PBS_EVENTCLASS_SERVER, "Log", "Log closed");
    set_place(NULL, NULL);
}

void log_record(int type, int about, const char *name, const char *text)
{
    static const char *const subjects[] = {"n/a", "Svr", "Que",  "Job",      "Req",
                                           "Fil", "Act", "node", "trqauthd", "mom"};
    gint64 now_ms = g_get_real_time() / 1000;
    g_autofree char *date = format_time("%m/%d/%Y %H:%M:%S", now_ms / 1000);
    g_autofree char *printable = text_printable(text ?: "");
    g_auto(Fd) log = open_current();

    dprintf(log < 0 ? STDERR_FILENO : log, "%s.%03d;%04x;%s;%s;%s;%s\n", date, (int)(now_ms % 1000),
            type & ~PBSEVENT_FORCE, msg_daemonname,
            subjects[(unsigned)about < G_N_ELEMENTS(subjects) ? about : 0], name ?: "", printable);
}

void log_event(int type, int about, const char *name, const char *text)
{
    if (type & (*log_event_mask | PBSEVENT_FORCE))
        log_record(type, about, name, text);
}

/* A code of -1 stands for none. */
void log_err(int code, const char *routine, const char *text)
{
    g_autofree char *cause =
        code > 0 ? g_strdup_printf("%s (%d) in ", pbs_strerror(code) ?: "Error", code) : NULL;
    g_autofree char *line = g_strdup_printf("%s%s, %s", cause ?: "", routine ?: "", text ?: "");

    log_record(PBSEVENT_ERROR, PBS_EVENTCLASS_SERVER, msg_daemonname, line);
}

/* The severity is for syslog, which this does not write to. */
void log_ext(int code, const char *routine, const char *text, int severity)
{
    log_err(code, routine, text);
}

long log_size(void)
{
    g_autofree char *path = current_path();
    struct stat status;

    return path && stat(path, &status) == 0 ? status.st_size / 1024 : 0;
}

void log_roll(int depth)
{
    g_autofree char *path = current_path();

    for (int age = depth; path && age > 0; age--) {
        g_autofree char *from = age > 1 ? g_strdup_printf("%s.%d", path, age - 1) : g_strdup(path);
        g_autofree char *to = g_strdup_printf("%s.%d", path, age);

        if (rename(from, to) < 0 && errno != ENOENT)
            log_err(errno, "log_roll", from);
    }
}

int log_remove_old(char *folder, unsigned long age_s)
{
    g_autoptr(GDir) listing = folder ? g_dir_open(folder, 0, NULL) : NULL;
    int result = listing ? 0 : -1;

    for (const char *name; listing && age_s && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;

        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)
            && difftime(time(NULL), status.st_mtime) > (double)age_s && unlink(path) < 0)
            result = -1;
    }
    return result;
}
