/* Finding the job's user. A directory service may hang, so that is done on a thread, which is
 * either joined or left behind by a keeper that has no user and so starts no process. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "mom/keeper/hooks.h"

/* Orders wait for this long, since a job that is stopped needs its user to have its output. */
#define QUIET_WAIT_MS 2000

/* The thread's, until it rings the bell. */
struct lookup {
    char *name;
    char *wanted_group; /* NULL if the groups are not needed */
    int bell;
    struct account *user;
    GArray *groups;
    gid_t group;
    bool is_member;
};

static void clear_lookup(void *data)
{
    struct lookup *lookup = data;

    g_free(lookup->name);
    g_free(lookup->wanted_group);
    fd_close(lookup->bell);
    g_clear_pointer(&lookup->user, account_free);
    g_clear_pointer(&lookup->groups, g_array_unref);
}

static void release_lookup(struct lookup *lookup)
{
    g_atomic_rc_box_release_full(lookup, clear_lookup);
}

typedef struct lookup Lookup;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookup, release_lookup)

static void *look_up(void *data)
{
    g_autoptr(Lookup) lookup = data;

    if ((lookup->user = account_by_name(lookup->name)) && lookup->wanted_group)
        lookup->groups = account_groups(lookup->user);
    for (guint i = 0; lookup->groups && i < lookup->groups->len && !lookup->is_member; i++) {
        g_autofree char *name = group_name(lookup->group = g_array_index(lookup->groups, gid_t, i));

        lookup->is_member = text_equal(name, lookup->wanted_group);
    }
    eventfd_write(lookup->bell, 1);
    return NULL;
}

static bool start(struct lookup *lookup, pthread_t *thread, GError **error)
{
    sigset_t all;
    sigset_t before;

    if ((lookup->bell = eventfd(0, EFD_CLOEXEC)) < 0)
        return fail_errno(error, "cannot look up the user %s", lookup->name);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    int code = pthread_create(thread, NULL, look_up, g_atomic_rc_box_acquire(lookup));

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (code == 0)
        return true;
    release_lookup(lookup);
    errno = code;
    return fail_errno(error, "cannot look up the user %s", lookup->name);
}

static void on_bell(evutil_socket_t bell, short what, void *keeper)
{
    ((struct keeper *)keeper)->looked_up = true;
}

static bool is_over_or_stopping(const struct keeper *keeper)
{
    return keeper->looked_up || keeper->stopping;
}

static bool await_answer(struct keeper *keeper, const struct lookup *lookup, GError **error)
{
    int64_t limit_ms = hooks_time_limit_ms(&keeper->job);

    if (poll(&(struct pollfd){lookup->bell, POLLIN}, 1, QUIET_WAIT_MS) == 1)
        return true;

    g_autoptr(Event) answer = event_new(keeper->loop, lookup->bell, EV_READ, on_bell, keeper);

    event_add(answer, NULL);
    keeper_wait(keeper, is_over_or_stopping, MAX(limit_ms - QUIET_WAIT_MS, 0));
    return keeper->looked_up
        || fail(error, PBSE_SYSTEM, "looking up the user %s did not end within %d s ($prologalarm)",
                lookup->name, (int)(limit_ms / 1000));
}

/* The server has checked the group, but it is this node's word that counts here. */
static bool take_answer(struct job *job, struct lookup *lookup, GError **error)
{
    if (!lookup->user)
        return fail(error, PBSE_BADUSER, "there is no user %s", lookup->name);
    if (geteuid() != 0 && geteuid() != lookup->user->uid)
        return fail(error, PBSE_PERM, "pbs_mom is not root, so it cannot run a job as %s",
                    lookup->name);

    gid_t group = lookup->is_member ? lookup->group : lookup->user->gid;

    job_set_user(job, g_steal_pointer(&lookup->user), g_steal_pointer(&lookup->groups), group);
    return lookup->is_member || !job_attribute(job, "group_list")
        || fail(error, PBSE_BADGRP, "%s is not in the group %s here", lookup->name,
                lookup->wanted_group);
}

bool keeper_find_user(struct keeper *keeper, GError **error)
{
    struct job *job = &keeper->job;
    g_autoptr(Lookup) lookup = g_atomic_rc_box_new0(struct lookup);
    pthread_t thread;

    lookup->name = g_strdup(job_attribute(job, "euser") ?: "");
    /* Without root there is no group to take, and the look-up costs more than all the rest. */
    if (geteuid() == 0 || job_attribute(job, "group_list"))
        lookup->wanted_group = g_strdup(job_attribute(job, "egroup") ?: "");
    if (!start(lookup, &thread, error))
        return false;
    if (!await_answer(keeper, lookup, error)) {
        pthread_detach(thread);
        return false;
    }
    pthread_join(thread, NULL);
    return take_answer(job, lookup, error);
}
