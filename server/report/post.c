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

#define MOST_BYTES_A_USER (16 << 20)
#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)
#define CLOSING_PATIENCE_US (3 * G_TIME_SPAN_SECOND)
#define LONGEST_PAUSE_US 100000

struct post {
    struct workers *carrier;
    GHashTable *trays; /* by user, for those who have mail waiting */
    GQueue turns;      /* the trays, the next first */
    bool is_carrying;
    atomic_llong closes_at_us;
    char *last_trouble;
};

struct tray {
    GQueue letters;
    size_t bytes;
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

struct departure {
    struct letter *letter;
    const char *program;
    pid_t pid;
};

/* A child would get a copy of every connection only to close it, which with 10,000 nodes takes
 * milliseconds. So it comes from a thread that has let go of them without copying them. */
static void *start_unburdened(void *data)
{
    struct departure *departure = data;

    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE);
    start(&departure->letter->mail, departure->program, &departure->pid, &departure->letter->error);
    return NULL;
}

/* 0 if it fails. */
static pid_t depart(struct letter *letter, const char *program)
{
    struct departure departure = {letter, program};
    GThread *thread = g_thread_try_new("mail", start_unburdened, &departure, NULL);

    if (thread)
        g_thread_join(thread);
    else
        start(&letter->mail, program, &departure.pid, &letter->error);
    return letter->error ? 0 : departure.pid;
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
    while (!fd_has_plenty() && g_get_monotonic_time() < MIN(deadline, post->closes_at_us))
        g_usleep(LONGEST_PAUSE_US);
    deadline = g_get_monotonic_time() + PATIENCE_US;
    if (!(pid = depart(letter, program)))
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

static size_t size_of(const struct mail *mail)
{
    return sizeof(struct letter) + strlen(mail->text);
}

static void after_carrying(void *task);

static void give_next(struct post *post)
{
    struct tray *tray = g_queue_pop_head(&post->turns);
    struct letter *letter = g_queue_pop_head(&tray->letters);

    tray->bytes -= size_of(&letter->mail);
    if (tray->letters.length)
        g_queue_push_tail(&post->turns, tray);
    else
        g_hash_table_remove(post->trays, letter->mail.user);
    post->is_carrying = true;
    workers_run(post->carrier, carry, after_carrying, letter);
}

static void after_carrying(void *task)
{
    struct letter *letter = task;

    note_trouble(letter->post, letter->error ? letter->error->message : NULL);
    letter->post->is_carrying = false;
    if (letter->post->turns.length)
        give_next(letter->post);
    g_clear_error(&letter->error);
    mail_clear(&letter->mail);
    g_free(letter);
}

struct post *post_new(struct event_base *loop)
{
    struct post *post = g_new0(struct post, 1);

    post->carrier = workers_new(loop, 1);
    post->trays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    post->closes_at_us = G_MAXINT64;
    return post;
}

void post_send(struct post *post, struct mail *mail)
{
    struct tray *tray = g_hash_table_lookup(post->trays, mail->user);

    if (tray && tray->bytes >= MOST_BYTES_A_USER) {
        g_autofree char *trouble =
            g_strdup_printf("a user may have %d MiB waiting for sendmail, and %s has",
                            MOST_BYTES_A_USER >> 20, mail->user);

        note_trouble(post, trouble);
        return;
    }
    if (!tray) {
        g_hash_table_insert(post->trays, g_strdup(mail->user), tray = g_new0(struct tray, 1));
        g_queue_push_tail(&post->turns, tray);
    }
    tray->bytes += size_of(mail);
    g_queue_push_tail(&tray->letters,
                      g_memdup2(&(struct letter){post, *mail}, sizeof(struct letter)));
    *mail = (struct mail){0};
    if (!post->is_carrying)
        give_next(post);
}

/* The carrier is given all that waits, since it can be given no more once it is being freed. */
void post_free(struct post *post)
{
    post->closes_at_us = g_get_monotonic_time() + CLOSING_PATIENCE_US;
    while (post->turns.length)
        give_next(post);
    workers_free(post->carrier);
    g_hash_table_unref(post->trays);
    g_free(post->last_trouble);
    g_free(post);
}
