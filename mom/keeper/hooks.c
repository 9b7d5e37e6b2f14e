#include "mom/keeper/hooks.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/job/environment.h"
#include "mom/job/launch.h"
#include "mom/job/rights.h"
#include "mom/keeper/errand.h"

#define PROLOGUE_ABORTS 1
#define DYING_PATIENCE_MS 5000
#define OUTPUT_WAIT_MS 10
#define MOST_OUTPUT_WAITS 200

static bool is_prologue(enum hook_moment moment)
{
    return moment <= HOOKS_BEFORE_AS_USER;
}

static bool is_for_user(enum hook_moment moment)
{
    return moment == HOOKS_BEFORE_AS_USER || moment == HOOKS_AFTER_AS_USER;
}

/* NULL if there is none. */
static char *find_hook(const struct job *job, const struct hook *hook, enum hook_moment moment)
{
    if (hook->moment != moment || hook->on_first_node != job_is_first(job))
        return NULL;
    return hook->attribute ? g_strdup(job_attribute(job, hook->attribute))
                           : site_hook_path(&job->spooled.settings, hook);
}

bool hooks_exist(const struct job *job, enum hook_moment moment)
{
    for (const struct hook *hook = known_hooks; hook->name; hook++) {
        g_autofree char *path = find_hook(job, hook, moment);

        if (path)
            return true;
    }
    return false;
}

static char *list_usage(const struct keeper *keeper)
{
    struct usage whole = usage_read(&keeper->progress);
    g_auto(Attrs) described = {0};

    usage_add(&whole, &keeper->sisters_used, 1);
    usage_describe(&whole, &described);
    return job_list_members(&described, DETAIL_USED);
}

static GStrv arguments_for(const struct keeper *keeper, const char *path, bool before)
{
    const struct job *job = &keeper->job;
    g_autofree char *limits = job_list_members(&job->spooled.order.job, "Resource_List");
    g_autofree char *used = list_usage(keeper);
    g_autofree char *script =
        job_is_first(job) ? g_build_filename(job->path, SCRIPT_FILE, NULL) : NULL;
    const char *words[] = {
        path,
        job_id(job),
        job->user->name,
        job_attribute(job, "egroup"),
        job_attribute(job, "Job_Name"),
        before ? NULL : attrs_get(&keeper->progress, DETAIL_SESSION) ?: "0",
        limits,
        before ? NULL : used,
        job_attribute(job, "queue"),
        job_attribute(job, "Account_Name") ?: "",
        before ? NULL : attrs_get(&keeper->result, DETAIL_EXIT_STATUS) ?: "0",
        script,
    };
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (words[i])
            g_strv_builder_add(arguments, words[i]);
    return g_strv_builder_end(arguments);
}

int64_t hooks_time_limit_ms(const struct job *job)
{
    return attrs_get_number(&job->spooled.settings, SETTING_PROLOGUE_ALARM,
                            DEFAULT_PROLOGUE_ALARM_S)
         * 1000;
}

/* Returns its exit status, or -1 with the error set. The end of the job cuts a prologue short. */
static int run_program(struct keeper *keeper, const struct child_plan *plan, bool before,
                       GError **error)
{
    int64_t limit_ms = hooks_time_limit_ms(&keeper->job);
    struct child child;

    if (!child_start(&keeper->job, plan, &child, error))
        return -1;
    keeper->errand = child.pid;
    keeper_wait(keeper, before ? errand_is_over_or_stopping : errand_is_over, limit_ms);

    bool over = errand_is_over(keeper);
    g_autofree char *said = child_take_failure(&child);

    if (!over) {
        child_signal(&child, SIGKILL);
        keeper_wait(keeper, errand_is_over, DYING_PATIENCE_MS);
        fail(error, PBSE_SYSTEM, "%s did not end within %d s ($prologalarm)", plan->program,
             (int)(limit_ms / 1000));
    } else if (said) {
        fail(error, PBSE_BADATVAL, "%s", said);
    }
    return over && !said ? child_exit_status(keeper->errand_status) : -1;
}

static bool never(const struct keeper *keeper)
{
    return false;
}

/* Sealing it stops what the hook has left running from filling it. */
static void pass_on_output(struct keeper *keeper, int which, int held)
{
    g_auto(Fd) stream = streams_open_writer(&keeper->job, keeper->streams, which);
    char block[PIPE_BUF];
    ssize_t size;
    off_t offset = 0;

    fcntl(held, F_ADD_SEALS, F_SEAL_GROW);
    for (int waits = 0;
         waits < MOST_OUTPUT_WAITS && (size = pread(held, block, sizeof block, offset)) > 0;) {
        ssize_t written = job_write_as_user(&keeper->job, stream, block, (size_t)size);

        if (written < 0 && errno != EAGAIN)
            return;
        offset += MAX(written, 0);
        waits += written < 0 && !keeper_wait(keeper, never, OUTPUT_WAIT_MS);
    }
}

/* Root's hooks do not write to the job's streams themselves. The user chooses those, and could have
 * a hook fail or hang by that, or write with root's rights. */
static int run_hook(struct keeper *keeper, const struct hook *hook, const char *path,
                    GError **error)
{
    bool as_root = !is_for_user(hook->moment);
    bool joined = streams_are_one(keeper->streams);
    g_auto(GStrv) arguments = arguments_for(keeper, path, is_prologue(hook->moment));
    g_auto(GStrv) environment = environment_for_hook(&keeper->job, as_root);
    g_auto(Fd) output = as_root ? memfd_create("stdout", MFD_CLOEXEC | MFD_ALLOW_SEALING) : -1;
    g_auto(Fd) errors =
        as_root && !joined ? memfd_create("stderr", MFD_CLOEXEC | MFD_ALLOW_SEALING) : -1;
    struct child_plan plan = {
        path,
        arguments,
        environment,
        {-1, as_root ? output : streams_file(keeper->streams, STREAM_OUTPUT),
         !as_root ? streams_file(keeper->streams, STREAM_ERROR)
         : joined ? output
                  : errors},
        .as_root = as_root,
    };
    int status = hook->attribute || site_script_is_safe(path, error)
                   ? run_program(keeper, &plan, is_prologue(hook->moment), error)
                   : -1;

    if (output >= 0)
        pass_on_output(keeper, STREAM_OUTPUT, output);
    if (errors >= 0)
        pass_on_output(keeper, STREAM_ERROR, errors);
    if (status >= JOB_EXIT_SIGNALLED)
        fail(error, PBSE_SYSTEM, "its %s was killed by signal %d", hook->name,
             status - JOB_EXIT_SIGNALLED);
    else if (status > 0)
        fail(error, PBSE_SYSTEM, "its %s exited with status %d", hook->name, status);
    return status;
}

/* Only what runs as root can be blamed on the node: a user can make their own hooks fail. */
static void fail_prologue(struct keeper *keeper, const struct hook *hook, int status,
                          const GError *cause)
{
    bool is_hopeless = hook->attribute && cause->code == PBSE_BADATVAL;
    bool aborts = hook->on_first_node && (status == PROLOGUE_ABORTS || is_hopeless);

    keeper_fail_to_start(keeper, aborts ? JOB_EXIT_ABORTED : JOB_EXIT_RETRY,
                         !is_for_user(hook->moment) ? FAULT_PROLOGUE
                         : hook->attribute          ? NULL
                                                    : FAULT_NODE,
                         cause);
}

bool hooks_run(struct keeper *keeper, enum hook_moment moment)
{
    for (const struct hook *hook = known_hooks; hook->name; hook++) {
        g_autofree char *path = find_hook(&keeper->job, hook, moment);
        g_autoptr(GError) error = NULL;
        int status = path ? run_hook(keeper, hook, path, &error) : 0;

        if (is_prologue(moment) && keeper->stopping)
            return false;
        if (status && !hook->attribute)
            log_failure(error, "job %s", job_id(&keeper->job));
        if (status && is_prologue(moment)) {
            fail_prologue(keeper, hook, status, error);
            return false;
        }
        if (status < 0 && is_for_user(moment))
            streams_tell(&keeper->job, keeper->streams, error->message);
    }
    return true;
}

bool hooks_check_health(struct keeper *keeper)
{
    const char *path = job_setting(&keeper->job, SETTING_CHECK_SCRIPT);

    if (!path || !job_setting_is_on(&keeper->job, SETTING_CHECK_AT_START, false))
        return true;

    g_auto(Fd) output = memfd_create("health", MFD_CLOEXEC);
    g_auto(GStrv) environment = environment_for_hook(&keeper->job, true);
    g_autoptr(GError) error = NULL;
    struct child_plan plan = {
        path, (char *[]){(char *)path, NULL}, environment, {-1, output, -1}, .as_root = true};

    if (site_script_is_safe(path, &error) && run_program(keeper, &plan, true, &error) >= 0) {
        g_autofree char *complaint = health_complaint(output);

        if (!complaint)
            return true;
        fail(&error, PBSE_SYSTEM, "its health check says: %s", complaint);
    }
    keeper_fail_to_start(keeper, JOB_EXIT_RETRY, FAULT_NODE, error);
    return false;
}
