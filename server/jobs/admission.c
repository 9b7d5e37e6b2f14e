#include "server/jobs/admission.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "server/jobs/demands.h"
#include "server/jobs/schedule.h"
#include "server/jobs/states.h"

static const struct queue *choose_queue(const struct config *config, const char *name,
                                        GError **error)
{
    const char *chosen = *name ? name : attrs_get(&config->settings, "default_queue");

    if (chosen)
        return config_find_queue(config, chosen, error);
    refuse(error, PBSE_QUENODFLT,
           "Name a queue with -q, or have an administrator run: qmgr -c 'set server default_queue "
           "= QUEUE'");
    return NULL;
}

static bool queue_is_open(const struct queue *queue, GError **error)
{
    if (!attrs_is_true(&queue->attributes, "enabled"))
        return refuse(error, PBSE_QUNOENB,
                      "An administrator can open it with: qmgr -c 'set queue %s enabled = true'",
                      queue->name);
    if (text_equal(attrs_get(&queue->attributes, "queue_type"), "Route"))
        return refuse(error, PBSE_NOSUP,
                      "%s is a routing queue, and this version of Capstan routes nothing. Name an "
                      "execution queue with -q",
                      queue->name);
    if (attrs_is_true(&queue->attributes, "from_route_only"))
        return refuse(error, PBSE_QACESS,
                      "Queue %s takes jobs only from a routing queue (from_route_only)",
                      queue->name);
    return true;
}

/* Of a list of NAME[@HOST], the name that has no host, else the first. */
static char *name_in(const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);

    for (char **item = items; *item; item++)
        if (!strchr(*item, '@'))
            return g_strdup(*item);
    return g_strndup(list, strcspn(list, "@"));
}

static bool settle_identity(const struct caller *caller, struct attrs *attributes, GError **error)
{
    const char *users = attrs_get(attributes, "User_List");
    const char *groups = attrs_get(attributes, "group_list");
    g_autofree char *user = users ? name_in(users) : g_strdup(caller->user);
    g_autofree char *group = groups ? name_in(groups) : g_strdup(caller->groups[0]);

    if (!text_equal(user, caller->user))
        return refuse(error, PBSE_BADUSER, "A job runs as the user who submits it: %s, not %s",
                      caller->user, user);
    if (!g_strv_contains((const char *const *)caller->groups, group))
        return refuse(error, PBSE_BADGRP, "%s is not in the group %s", caller->user, group);
    attrs_setf(attributes, "Job_Owner", "%s@%s", caller->user, caller->host);
    attrs_set(attributes, "euser", user);
    attrs_set(attributes, "egroup", group);
    attrs_set(attributes, "submit_host", caller->host);
    return true;
}

static bool has_place(const struct attrs *limits, const char *name, const struct tally *tally,
                      enum pbs_error code, GError **error)
{
    int64_t limit = attrs_get_number(limits, name, 0);

    return !limit || tally_unfinished(tally) < limit
        || refuse(error, code,
                  "%s is %" PRId64 ". Submit it again when some of those jobs have ended", name,
                  limit);
}

static bool queue_has_place(struct jobs *jobs, const struct queue *queue,
                            const struct attrs *attributes, GError **error)
{
    struct tally *const *tallies =
        census_party(&jobs->census, queue->name, attrs_get(attributes, "euser"),
                     attrs_get(attributes, "egroup"))
            ->tallies;

    return has_place(&queue->attributes, "max_queuable", tallies[SCOPE_QUEUE], PBSE_MAXQUED, error)
        && has_place(&queue->attributes, "max_user_queuable", tallies[SCOPE_QUEUE_USER],
                     PBSE_MAXUSERQUED, error)
        && has_place(&jobs->config->settings, "max_user_queuable", tallies[SCOPE_USER],
                     PBSE_MAXUSERQUED, error);
}

static bool resources_are_acceptable(const struct jobs *jobs, const struct queue *queue,
                                     struct attrs *attributes, GPtrArray *warnings, GError **error)
{
    demands_add_defaults(jobs->config, queue, attributes);

    g_autoptr(Request) request = demands_parse(attributes, error);

    if (!request || !demands_within_limits(jobs->config, queue, attributes, request, error)
        || !demands_feasible(jobs, request, error))
        return false;

    g_autofree char *cap = schedule_cap_exceeded(jobs->config, queue, request);

    if (request->has_gpu_mode)
        add_warning(warnings, "a GPU mode in nodes= has no effect: a job has its GPUs to itself, "
                              "in the mode that they are in");
    if (request->unheeded)
        add_warning(warnings, "%.100s has no effect: Capstan does not act on it",
                    request->unheeded);
    if (cap)
        add_warning(warnings, "the job will wait until an administrator raises a limit: %s", cap);
    return true;
}

static bool environment_is_acceptable(const struct attrs *environment, GError **error)
{
    size_t count = 0;

    ATTRS_FOREACH (each, environment) {
        if (!*each.name || strchr(each.name, '='))
            return refuse(error, PBSE_IVALREQ, "'%.100s' cannot be the name of a variable",
                          each.name);
        count++;
    }
    return (environment->size <= MAX_ENVIRONMENT && count <= MAX_LIST)
        || refuse(error, PBSE_IVALREQ,
                  "The environment has %zu variables in %zu bytes. The limits are %d variables and "
                  "%d MiB",
                  count, environment->size, MAX_LIST, MAX_ENVIRONMENT >> 20);
}

static GBytes *encode_environment(const struct config *config, const struct attrs *given,
                                  const struct attrs *attributes)
{
    g_auto(Attrs) environment = {0};

    attrs_append(&environment, "PBS_O_QUEUE", attrs_get(attributes, "queue"));
    attrs_append(&environment, "PBS_O_HOST", attrs_get(attributes, "submit_host"));
    attrs_append(&environment, "PBS_O_SERVER", config->server_name);
    ATTRS_FOREACH (each, given)
        if (!list_contains("PBS_O_QUEUE,PBS_O_HOST,PBS_O_SERVER", each.name))
            attrs_append(&environment, each.name, each.value);
    return codec_encode(CODEC(attrs), &environment);
}

static struct job *enrol(struct jobs *jobs, const struct queue *queue,
                         const struct submit_args *submission, struct attrs *attributes)
{
    struct batch *batch = jobs->world->batch;
    uint64_t number = config_take_job_number(jobs->config);
    g_autofree char *id = job_id_format(number, jobs->config->server_name);
    const char *work_folder = attrs_get(&submission->environment, "PBS_O_WORKDIR");
    g_auto(Attrs) notes = {0};

    attrs_set(attributes, "queue", queue->name);
    if (attrs_is_true(attributes, "interactive"))
        attrs_set(attributes, "Rerunable", "False");
    attrs_set(attributes, "init_work_dir",
              work_folder && strlen(work_folder) < PATH_MAX ? work_folder : NULL);
    attrs_set_number(attributes, "ctime", world_seconds(jobs->world));
    attrs_set_number(attributes, "qtime", world_seconds(jobs->world));
    wishes_complete_paths(attributes, id);
    attrs_take(&notes, NOTE_SCRIPT,
               batch_use_blob(batch, g_bytes_new(submission->script.script_val,
                                                 submission->script.script_len)));
    attrs_take(&notes, NOTE_ENVIRONMENT,
               batch_use_blob(
                   batch, encode_environment(jobs->config, &submission->environment, attributes)));
    attrs_set_number(&notes, NOTE_ENVIRONMENT_SIZE, (int64_t)submission->environment.size);

    struct job *job = jobs_add(jobs, number, attributes, &notes);

    job_transition(jobs, job, EVENT_SUBMIT);
    return job;
}

struct job *jobs_admit(struct jobs *jobs, const struct asker *asker,
                       const struct submit_args *submission, GError **error)
{
    const struct queue *queue = NULL;
    g_auto(Attrs) attributes = {0};
    bool admitted =
        access_submit(jobs->config, asker->caller, error)
        && wishes_apply(asker, NULL, &submission->attributes, &attributes, error)
        && wishes_agree(&attributes, error)
        && environment_is_acceptable(&submission->environment, error)
        && settle_identity(asker->caller, &attributes, error)
        && (queue = choose_queue(jobs->config, submission->queue, error))
        && queue_is_open(queue, error)
        && access_queue(jobs->config, queue, asker->caller, attrs_get(&attributes, "egroup"), error)
        && queue_has_place(jobs, queue, &attributes, error)
        && resources_are_acceptable(jobs, queue, &attributes, asker->warnings, error);

    return admitted ? enrol(jobs, queue, submission, &attributes) : NULL;
}
