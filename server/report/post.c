#include "server/report/post.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/base/workers.h"

#define MOST_WAITING 10000
#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)
#define CLOSING_PATIENCE_US (3 * G_TIME_SPAN_SECOND)
#define LONGEST_PAUSE_US 100000

struct post {
    struct event_base *loop;
    struct workers *carrier; /* NULL until there is mail */
    int waiting;
    atomic_llong closes_at_us;
    char *last_trouble;
};

struct letter {
    struct post *post;
    struct mail mail;
    GError *error;
};

static char *find_sendmail(const struct mail *mail)
{
    return g_strdup(mail->program) ?: g_find_program_in_path("sendmail")
        ?: g_find_program_in_path("/usr/sbin/sendmail") ?: g_strdup("/usr/lib/sendmail");
}

/* The text is in a file in memory, so that a sendmail that reads nothing blocks nobody. */
static bool start(const struct mail *mail, const char *program, pid_t *pid, GError **error)
{
    g_auto(Fd) input = memfd_create("mail", MFD_CLOEXEC);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;

    if (input < 0 || pwrite(input, mail->text, strlen(mail->text), 0) < 0)
        return fail_errno(error, "cannot write a mail");
    g_strv_builder_add(words, program);
    g_strv_builder_add(words, "-f");
    g_strv_builder_add(words, mail->sender);
    for (char **recipient = mail->recipients; *recipient; recipient++)
        g_strv_builder_add(words, *recipient);

    g_auto(GStrv) argv = g_strv_builder_end(words);

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_init(&attributes);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);

    int code = posix_spawn(pid, program, &actions, &attributes, argv, environ);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return !code || fail(error, PBSE_SYSTEM, "cannot run %s: %s", program, g_strerror(code));
}

static void carry(void *task)
{
    struct letter *letter = task;
    const struct post *post = letter->post;
    g_autofree char *program = find_sendmail(&letter->mail);
    gint64 deadline = g_get_monotonic_time() + PATIENCE_US;
    int status = 0;
    pid_t pid;

    if (g_get_monotonic_time() > post->closes_at_us) {
        fail(&letter->error, PBSE_SYSTEM, "the server is stopping");
        return;
    }
    if (!start(&letter->mail, program, &pid, &letter->error))
        return;
    for (gulong pause_us = 500; waitpid(pid, &status, WNOHANG) == 0;
         pause_us = MIN(2 * pause_us, LONGEST_PAUSE_US)) {
        if (g_get_monotonic_time() > MIN(deadline, post->closes_at_us))
            killpg(pid, SIGKILL);
        g_usleep(pause_us);
    }
    if (status)
        fail(&letter->error, PBSE_SYSTEM, "%s has ended with status %d", program,
             process_shell_status(status));
}

/* A host without sendmail would otherwise log each mail. */
static void note_trouble(struct post *post, const char *trouble)
{
    if (trouble && !text_equal(trouble, post->last_trouble))
        log_line("mail is not sent: %s", trouble);
    g_free(post->last_trouble);
    post->last_trouble = g_strdup(trouble);
}

static void after_carrying(void *task)
{
    struct letter *letter = task;

    letter->post->waiting--;
    note_trouble(letter->post, letter->error ? letter->error->message : NULL);
    g_clear_error(&letter->error);
    mail_clear(&letter->mail);
    g_free(letter);
}

struct post *post_new(struct event_base *loop)
{
    struct post *post = g_new0(struct post, 1);

    post->loop = loop;
    post->closes_at_us = G_MAXINT64;
    return post;
}

void post_send(struct post *post, struct mail *mail)
{
    if (post->waiting >= MOST_WAITING) {
        note_trouble(post, "too much is waiting for sendmail");
        return;
    }
    post->carrier = post->carrier ?: workers_new(post->loop, 1);
    post->waiting++;
    workers_run(post->carrier, carry, after_carrying,
                g_memdup2(&(struct letter){post, *mail}, sizeof(struct letter)));
    *mail = (struct mail){0};
}

void post_free(struct post *post)
{
    post->closes_at_us = g_get_monotonic_time() + CLOSING_PATIENCE_US;
    g_clear_pointer(&post->carrier, workers_free);
    g_free(post->last_trouble);
    g_free(post);
}
