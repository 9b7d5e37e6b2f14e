#include "mom/health.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "mom/spool/condition.h"
#include "mom/spool/site_script.h"

#define DEFAULT_STATUS_TIME_S 45
/* The mom does not wait for its children, so it looks whether the check is still there. */
#define FIRST_LOOK_MS 10
#define LONGEST_LOOK_MS 500
#define TROUBLE_LOOK_MS 1000
/* Enough to start a keeper, or to dial the server. */
#define SPARE_DESCRIPTORS 8

struct health {
    const struct attrs *settings;
    void (*on_change)(void *context);
    void *context;
    struct event *tick;
    int64_t ticks;
    bool busy;
    bool known;
    char *complaint;
    /* What the mom itself has found. */
    int spool;
    const char *trouble;
    struct event *trouble_look;
    /* The check that is running. */
    struct event *look;
    pid_t pid;
    int output;
    gint64 started_us;
    bool check_again;
};

static int64_t setting(const struct health *health, const char *name, int64_t fallback)
{
    return attrs_get_number(health->settings, name, fallback);
}

static void conclude(struct health *health, char *complaint)
{
    bool changed = !health->known || !text_equal(complaint, health->complaint);

    if (!text_equal(complaint, health->complaint))
        log_line("the health check %s%s", complaint ? "says: " : "passes again", complaint ?: "");
    g_free(health->complaint);
    health->complaint = complaint;
    health->known = true;
    if (changed)
        health->on_change(health->context);
}

bool health_has_descriptors(void)
{
    int spares[SPARE_DESCRIPTORS];
    int count = 0;

    while (count < SPARE_DESCRIPTORS
           && (spares[count] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0)
        count++;
    for (int i = 0; i < count; i++)
        close(spares[i]);
    return count == SPARE_DESCRIPTORS;
}

/* A node that can start no job would otherwise be offered every one in turn. Says whether anything
 * has changed. */
static bool find_trouble(struct health *health)
{
    const char *before = health->trouble;

    health->trouble = health_has_descriptors()
                        ? spool_trouble(health->spool, attrs_get(health->settings, SETTING_SPOOL))
                        : "pbs_mom has too many files open";
    if (health->trouble)
        timer_start(health->trouble_look, TROUBLE_LOOK_MS);
    if (text_equal(before, health->trouble))
        return false;
    log_line("the node takes %s%s", health->trouble ? "no jobs: " : "jobs again",
             health->trouble ?: "");
    return true;
}

static void on_trouble_look(evutil_socket_t unused, short what, void *context)
{
    struct health *health = context;

    if (find_trouble(health))
        health->on_change(health->context);
}

static bool spawn_check(struct health *health, const char *path, GError **error)
{
    g_autofree char *search_path = site_script_search_path(health->settings);
    g_autofree char *variable = g_strconcat("PATH=", search_path, NULL);
    g_auto(Fd) output = memfd_create("health", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;

    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    /* The shell runs a script that has no #! line too. */
    int code = posix_spawn(&health->pid, "/bin/sh", &actions, &attributes,
                           (char *[]){"sh", "-c", "exec \"$0\"", (char *)path, NULL},
                           (char *[]){variable, NULL});

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if ((errno = code))
        return fail_errno(error, "cannot run %s", path);
    health->output = fd_steal(&output);
    return true;
}

static void check(struct health *health)
{
    const char *path = attrs_get(health->settings, SETTING_CHECK_SCRIPT);
    g_autoptr(GError) error = NULL;

    health->check_again = health->output >= 0;
    if (!path || health->check_again)
        return;
    if (!site_script_is_safe(path, &error) || !spawn_check(health, path, &error)) {
        conclude(health, g_strdelimit(g_strconcat("ERROR ", error->message, NULL), ",", ';'));
        return;
    }
    health->started_us = g_get_monotonic_time();
    timer_start(health->look, FIRST_LOOK_MS);
}

static void on_look(evutil_socket_t unused, short what, void *context)
{
    struct health *health = context;
    int64_t limit_s = setting(health, SETTING_PROLOGUE_ALARM, DEFAULT_PROLOGUE_ALARM_S);
    int64_t age_ms = (g_get_monotonic_time() - health->started_us) / 1000;
    bool running = getsid(health->pid) == health->pid;

    if (running && age_ms < limit_s * 1000) {
        timer_start(health->look, CLAMP(age_ms / 2, FIRST_LOOK_MS, LONGEST_LOOK_MS));
        return;
    }

    g_auto(Fd) output = fd_steal(&health->output);

    if (running)
        killpg(health->pid, SIGKILL);
    conclude(health, running ? g_strdup_printf("ERROR the health check did not end within %d s",
                                               (int)limit_s)
                             : health_complaint(output));
    if (health->check_again)
        check(health);
}

/* Between the two marks, the node stays as it is. */
static void weigh_load(struct health *health)
{
    const char *most = attrs_get(health->settings, SETTING_MAX_LOAD);
    const char *ideal = attrs_get(health->settings, SETTING_IDEAL_LOAD);
    double load;

    if ((!most && !ideal) || getloadavg(&load, 1) < 1)
        return;

    bool busy = load >= g_ascii_strtod(health->busy ? ideal ?: most : most ?: ideal, NULL);

    if (busy != health->busy) {
        health->busy = busy;
        health->on_change(health->context);
    }
}

static void on_tick(evutil_socket_t unused, short what, void *context)
{
    struct health *health = context;
    int64_t interval = setting(health, SETTING_CHECK_INTERVAL, 1);
    const struct attrs *settings = health->settings;

    weigh_load(health);
    /* A node that is down starts and ends no jobs, so only time can bring it back. */
    if (health->complaint || (interval && health->ticks % interval == 0))
        check(health);
    health->ticks++;
    if (attrs_get(settings, SETTING_CHECK_SCRIPT) || attrs_get(settings, SETTING_MAX_LOAD)
        || attrs_get(settings, SETTING_IDEAL_LOAD))
        timer_start(health->tick,
                    setting(health, SETTING_STATUS_TIME, DEFAULT_STATUS_TIME_S) * 1000);
}

struct health *health_new(struct event_base *loop, const struct attrs *settings,
                          void (*on_change)(void *context), void *context)
{
    struct health *health =
        g_memdup2(&(struct health){settings, on_change, context, .output = -1}, sizeof *health);

    health->tick = evtimer_new(loop, on_tick, health);
    health->look = evtimer_new(loop, on_look, health);
    health->trouble_look = evtimer_new(loop, on_trouble_look, health);
    health->spool = open_folder_at(AT_FDCWD, attrs_get(settings, SETTING_SPOOL));
    find_trouble(health);
    health->known =
        !attrs_get(settings, SETTING_CHECK_SCRIPT) || !setting(health, SETTING_CHECK_INTERVAL, 1);
    timer_start(health->tick, 0);
    return health;
}

void health_free(struct health *health)
{
    if (health->output >= 0 && getsid(health->pid) == health->pid)
        killpg(health->pid, SIGKILL);
    fd_close(health->output);
    fd_close(health->spool);
    event_free(health->trouble_look);
    event_free(health->tick);
    event_free(health->look);
    g_free(health->complaint);
    g_free(health);
}

bool health_is_known(const struct health *health)
{
    return health->known;
}

void health_note_end(struct health *health, bool failed_to_start)
{
    if (find_trouble(health))
        health->on_change(health->context);
    if (failed_to_start || attrs_is_true(health->settings, SETTING_CHECK_AT_END))
        check(health);
}

void health_describe(const struct health *health, struct attrs *status)
{
    g_autofree char *trouble =
        health->trouble ? g_strconcat("ERROR ", health->trouble, NULL) : NULL;
    bool down =
        trouble || (health->complaint && attrs_is_true(health->settings, SETTING_DOWN_ON_ERROR));

    attrs_set(status, STATUS_STATE, down ? "down" : health->busy ? "busy" : "free");
    attrs_set(status, STATUS_MESSAGE, trouble ?: health->complaint);
}
