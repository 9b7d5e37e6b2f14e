#include "mom/tasks/services.h"

#include <string.h>
#include <sys/utsname.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

/* As TORQUE has it: the fields of uname, a colon, and the job's limits. */
static bool serve_resources(struct services *services, struct conduit *conduit,
                            const struct parcel *request, GError **error)
{
    g_autofree char *limits = job_list_members(&services->job->spooled.order.job, "Resource_List");
    struct utsname system;

    uname(&system);

    g_autofree char *text =
        g_strdup_printf("%s %s %s %s %s:%.60000s", system.sysname, system.nodename, system.release,
                        system.version, system.machine, limits);

    conduit_finish(conduit, (struct parcel){.data = {(u_int)strlen(text), text}});
    return true;
}

static bool is_users_process(const struct job *job, int64_t pid)
{
    g_autofree char *status =
        pid > 0 && pid <= G_MAXINT ? process_read((pid_t)pid, "status") : NULL;
    uid_t uid = job->user->uid;
    g_autofree char *all_theirs = g_strdup_printf("\nUid:\t%u\t%u\t%u\t", uid, uid, uid);

    return status && strstr(status, all_theirs);
}

static bool serve_adopt(struct services *services, struct conduit *conduit,
                        const struct parcel *request, GError **error)
{
    int64_t pid = attrs_get_number(&request->details, ADOPT_PID, 0);

    if (!is_users_process(services->job, pid))
        return fail(error, PBSE_PERM, "that is not a process of the job's user");
    if (!cell_adopt(&services->job->cell, (pid_t)pid, error))
        return false;
    services->on_new_process(services->context);
    conduit_finish(conduit, (struct parcel){0});
    return true;
}

enum asker {
    FROM_PROGRAM, /* in the job */
    FROM_KEEPER,
    FROM_OUTSIDE
};

static const struct offer {
    const char *purpose;
    enum asker asker;
    service *serve;
    bool adds_process;
} offers[] = {
    {PURPOSE_SPAWN, FROM_PROGRAM, serve_spawn, true},
    {PURPOSE_ADOPT, FROM_PROGRAM, serve_adopt, true},
    {PURPOSE_WAIT, FROM_PROGRAM, serve_wait},
    {PURPOSE_SIGNAL, FROM_PROGRAM, serve_signal},
    {PURPOSE_PARENT, FROM_PROGRAM, serve_parent},
    {PURPOSE_LIST, FROM_PROGRAM, serve_list},
    {PURPOSE_PUBLISH, FROM_PROGRAM, serve_publish},
    {PURPOSE_SUBSCRIBE, FROM_PROGRAM, serve_subscribe},
    {PURPOSE_RESOURCES, FROM_PROGRAM, serve_resources},
    {PURPOSE_OUTPUT, FROM_KEEPER, serve_output},
    {PURPOSE_PEEK, FROM_OUTSIDE, serve_peek},
    {PURPOSE_TERMINAL, FROM_OUTSIDE, serve_terminal},
};

static bool serve(struct services *services, struct conduit *conduit, const struct parcel *request,
                  GError **error)
{
    const char *purpose = attrs_get(&request->details, OPEN_PURPOSE) ?: "";
    struct place peer = conduit_peer(conduit);
    enum asker asker = peer.node == PLACE_OUTSIDE ? FROM_OUTSIDE
                     : peer.port                  ? FROM_PROGRAM
                                                  : FROM_KEEPER;

    for (const struct offer *offer = offers; offer < offers + G_N_ELEMENTS(offers); offer++) {
        if (offer->asker != asker || !text_equal(offer->purpose, purpose))
            continue;
        if (offer->adds_process && !services->takes_tasks)
            return fail(error, PBSE_BADSTATE, "the job is not running on %s",
                        job_node(services->job));
        /* Killing the job takes descriptors too. */
        if (!fd_has_plenty())
            return fail(error, PBSE_SYSTEM, "the job's keeper on %s has too many files open",
                        job_node(services->job));
        return offer->serve(services, conduit, request, error);
    }
    return fail(error, PBSE_UNKREQ, "the keeper on %s does not offer '%.100s' to this caller",
                job_node(services->job), purpose);
}

static void on_open(void *services, struct conduit *conduit, const struct parcel *request)
{
    g_autoptr(GError) error = NULL;

    if (!serve(services, conduit, request, &error))
        conduit_refuse(conduit, error);
}

static void send_out(void *context, struct reader packet)
{
    const struct services *services = context;

    services->send_out(services->context, packet);
}

bool services_open(struct services *services, GError **error)
{
    static const struct exchange_handlers handlers = {send_out, on_open};

    services->tasks = tasks_new();
    services->notices = notices_new();
    if (!(services->exchange =
              exchange_open(services->loop, services->job, &handlers, services, error)))
        return false;
    if (!job_is_first(services->job))
        return (services->forwarder = forwarder_open(services, error)) != NULL;
    return !job_is_interactive(services->job)
        || (services->terminal = terminal_open(services, error));
}

void services_finish(struct services *services)
{
    services->output_is_final = true;
    feeds_finish(services);
    if (services->forwarder)
        forwarder_finish(services->forwarder);
    if (services->terminal)
        terminal_finish(services->terminal);
}

bool services_are_idle(const struct services *services)
{
    return !services->exchange
        || (!switchboard_owes_results(exchange_board(services->exchange))
            && !feeds_have_readers(services)
            && (!services->forwarder || forwarder_is_idle(services->forwarder)));
}

void services_close(struct services *services)
{
    feeds_free(services);
    g_clear_pointer(&services->tasks, tasks_free);
    g_clear_pointer(&services->notices, notices_free);
    g_clear_pointer(&services->forwarder, forwarder_free);
    g_clear_pointer(&services->terminal, terminal_free);
    g_clear_pointer(&services->exchange, exchange_close);
}
