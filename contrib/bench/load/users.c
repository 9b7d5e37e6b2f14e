#include "contrib/bench/load/users.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "contrib/bench/load/workload.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/client/session.h"
#include "lib/wire/link.h"
#include "lib/wire/message.h"

struct user {
    struct users *all;
    struct habits habits;
    struct link *link;
    uint32_t asked; /* a submission's id is odd, and a query's even */
    int unanswered;
};

static GError **first_error(struct users *users)
{
    return users->error ? NULL : &users->error;
}

/* A job that has left for the history is an answer too. */
static bool take_status(struct users *users, struct reader reply)
{
    g_auto(status_page) page = {0};
    g_autoptr(GError) error = NULL;

    if (reply_decode(MSG_STATUS, reply, NULL, &page, &error) || error->code == PBSE_UNKJOBID)
        return true;
    g_propagate_error(first_error(users), g_steal_pointer(&error));
    return false;
}

static void on_frame(void *context, const struct frame *frame)
{
    struct user *user = context;
    struct users *users = user->all;
    g_auto(submit_result) result = {0};

    user->unanswered--;
    users->unanswered--;
    if (frame->id % 2)
        users->submitted +=
            reply_decode(MSG_SUBMIT, frame->payload, NULL, &result, first_error(users));
    else
        users->queried += take_status(users, frame->payload);
}

static void on_close(void *context, const char *why)
{
    struct user *user = context;

    if (user->unanswered)
        fail(first_error(user->all), PBSE_NOSERVER, "a user has lost the server: %s", why);
    g_clear_pointer(&user->link, link_free);
}

/* The C library would change the user of every thread, and the moms' are dialling as root. */
static bool become(uid_t uid, GError **error)
{
    return syscall(SYS_setresuid, -1, uid, -1) == 0
        || fail_errno(error, "cannot become uid %u", uid);
}

static bool connect_user(struct user *user, uid_t uid, GError **error)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    g_autoptr(Account) account = user->habits.script ? NULL : account_by_uid(uid);

    if (account)
        user->habits = habits_of(account);
    if (!user->habits.script)
        return fail(error, PBSE_BADUSER, "uid %u has no account", uid);

    uid_t own = geteuid();
    g_autoptr(Session) session =
        become(uid, error) ? session_open(user->all->server, PEER_CLIENT, error) : NULL;

    if (!become(own, session ? error : NULL) || !session)
        return false;
    user->link = link_new(user->all->loop, fd_steal(&session->socket), &handlers, user);
    link_set_channel(user->link, &session->channel);
    return true;
}

bool users_connect(struct users *users, GError **error)
{
    users->each = users->each ?: g_new0(struct user, users->count);
    for (guint i = 0; i < users->count; i++) {
        users->each[i].all = users;
        if (!users->each[i].link && !connect_user(&users->each[i], users->first_uid + i, error))
            return false;
    }
    return true;
}

static void ask(struct users *users, enum message_type type, int64_t count, int64_t last_job)
{
    struct user *user = users->each ? &users->each[g_random_int() % users->count] : NULL;

    if (!user || !user->link) {
        fail(first_error(users), PBSE_NOSERVER, "a user is not connected");
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        g_autoptr(GBytes) payload = type == MSG_SUBMIT
                                      ? workload_submission(&user->habits, users->nodes)
                                      : workload_query(last_job);

        link_send(user->link, type, ++user->asked * 2 + (type == MSG_SUBMIT), payload);
        user->unanswered++;
        users->unanswered++;
    }
}

void users_submit(struct users *users, int64_t count)
{
    ask(users, MSG_SUBMIT, count, 0);
}

void users_query(struct users *users, int64_t count, int64_t last_job)
{
    ask(users, MSG_STATUS, count, last_job);
}

void users_clear(struct users *users)
{
    for (guint i = 0; users->each && i < users->count; i++) {
        g_clear_pointer(&users->each[i].link, link_free);
        habits_clear(&users->each[i].habits);
    }
    g_free(users->each);
    g_clear_error(&users->error);
}
