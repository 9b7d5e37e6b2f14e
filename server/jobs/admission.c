#include "server/jobs/admission.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "server/jobs/arrays.h"
#include "server/jobs/bonds.h"
#include "server/jobs/pe_entry.h"
#include "server/jobs/quotas.h"
#include "server/jobs/routing.h"
#include "server/jobs/states.h"
#include "server/jobs/task_bonds.h"

/* Linux starts no program that has a longer one. */
#define LONGEST_VARIABLE (128 << 10)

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

static bool environment_is_acceptable(const struct attrs *environment, GError **error)
{
    size_t count = 0;

    ATTRS_FOREACH (each, environment) {
        if (!*each.name || strchr(each.name, '='))
            return refuse(error, PBSE_IVALREQ, "'%.100s' cannot be the name of a variable",
                          each.name);
        if (strlen(each.name) + strlen(each.value) + 2 > LONGEST_VARIABLE)
            return refuse(error, PBSE_IVALREQ,
                          "A variable may have %d KiB with its name, and %.100s has more",
                          LONGEST_VARIABLE >> 10, each.name);
        count++;
    }
    return (environment->size <= MAX_ENVIRONMENT && count <= MAX_LIST)
        || refuse(error, PBSE_IVALREQ,
                  "The environment has %zu variables in %zu bytes. The limits are %d variables and "
                  "%d MiB",
                  count, environment->size, MAX_LIST, MAX_ENVIRONMENT >> 20);
}

static GBytes *encode_environment(const struct config *config, const struct attrs *given,
                                  const char *queue, const struct attrs *attributes)
{
    g_auto(Attrs) environment = {0};

    attrs_append(&environment, "PBS_O_QUEUE", queue);
    attrs_append(&environment, "PBS_O_HOST", attrs_get(attributes, "submit_host"));
    attrs_append(&environment, "PBS_O_SERVER", config->server_name);
    ATTRS_FOREACH (each, given)
        if (!list_contains("PBS_O_QUEUE,PBS_O_HOST,PBS_O_SERVER", each.name))
            attrs_append(&environment, each.name, each.value);
    return codec_encode(CODEC(attrs), &environment);
}

/* What only its nodes will need. */
static void pack_for_nodes(struct jobs *jobs, const struct queue *queue, const char *id,
                           const struct submit_args *submission, struct entrant *entrant)
{
    struct batch *batch = jobs->world->batch;
    const char *work_folder = attrs_get(&submission->environment, "PBS_O_WORKDIR");
    struct attrs *attributes = &entrant->attributes;
    struct attrs *notes = &entrant->notes;

    attrs_set(attributes, "init_work_dir",
              work_folder && strlen(work_folder) < PATH_MAX ? work_folder : NULL);
    wishes_complete_paths(attributes, id);
    attrs_take(notes, NOTE_SCRIPT,
               batch_use_blob(batch, g_bytes_new(submission->script.script_val,
                                                 submission->script.script_len)));
    attrs_take(notes, NOTE_ENVIRONMENT,
               batch_use_blob(batch, encode_environment(jobs->config, &submission->environment,
                                                        queue->name, attributes)));
    attrs_set_number(notes, NOTE_ENVIRONMENT_SIZE, (int64_t)submission->environment.size);
}

/* `queue` is the one that it was submitted to, and `indices` is NULL unless it is an array. */
static struct job *enrol(struct jobs *jobs, const struct queue *queue,
                         const struct submit_args *submission, struct entrant *entrant,
                         GArray *indices)
{
    struct job_key key = {config_take_job_number(jobs->config)};
    g_autofree char *id = job_id_format(key, indices, jobs->config->server_name);
    struct attrs *attributes = &entrant->attributes;
    struct attrs *notes = &entrant->notes;

    attrs_set_number(attributes, "ctime", world_seconds(jobs->world));
    if (!jobs->rehearsed)
        pack_for_nodes(jobs, queue, id, submission, entrant);
    if (indices)
        attrs_set_number(notes, NOTE_TASKS, entrant->count);

    struct job *job = jobs_add(jobs, key, attributes, notes);

    if (!text_equal(job->party->queue, queue->name))
        job_note_event(jobs, job, "routed from queue %s to %s", queue->name, job->party->queue);
    job_transition(jobs, job, indices ? EVENT_OPEN_ARRAY : EVENT_SUBMIT);
    if (indices)
        array_populate(jobs, job, indices);
    return job;
}

static bool settle_array(const struct config *config, struct entrant *entrant, GArray **indices,
                         GError **error)
{
    const char *request = attrs_get(&entrant->attributes, "job_array_request");

    if (!request) {
        attrs_set(&entrant->attributes, "array_indices_submitted", NULL);
        return true;
    }
    if (attrs_is_true(&entrant->attributes, "interactive"))
        return refuse(error, PBSE_BAD_ARRAY_REQ, "An array cannot be interactive");
    if ((*indices = array_parse_request(config, request, error)))
        entrant->count = indices_count(*indices);
    return *indices != NULL;
}

static bool settle_bonds(const struct jobs *jobs, const struct asker *asker,
                         struct entrant *entrant, struct depend **bonds, GError **error)
{
    *bonds = bonds_check(jobs, asker, NULL, attrs_get(&entrant->attributes, "depend") ?: "", error);
    if (*bonds)
        bonds_write(*bonds, &entrant->attributes, &entrant->notes);
    return *bonds != NULL;
}

static const struct queue *choose_queue(const struct config *config, const char *name,
                                        const struct attrs *job, GError **error)
{
    const struct queue *queue = entry_choose_queue(config, name, error);

    return queue && !*name ? pe_choose_queue(config, queue, job) : queue;
}

struct job *jobs_admit(struct jobs *jobs, const struct asker *asker,
                       const struct submit_args *submission, GError **error)
{
    const struct queue *queue = NULL;
    g_auto(Entrant) entrant = {.count = 1, .is_new = true};
    g_autoptr(GArray) indices = NULL;
    g_autoptr(Depend) bonds = NULL;
    bool admitted =
        access_submit(jobs->config, asker->caller, error)
        && access_submit_host(jobs->config, asker->caller,
                              nodes_find(jobs->nodes, asker->caller->host, NULL), error)
        && quotas_allow_script(jobs->config, submission->script.script_len, error)
        && wishes_apply(asker, NULL, &submission->attributes, &entrant.attributes, error)
        && wishes_agree(&entrant.attributes, error)
        && environment_is_acceptable(&submission->environment, error)
        && settle_identity(asker->caller, &entrant.attributes, error)
        && settle_array(jobs->config, &entrant, &indices, error)
        && settle_bonds(jobs, asker, &entrant, &bonds, error)
        && task_bonds_check(jobs, &entrant.attributes, entrant.count, error)
        && (queue = choose_queue(jobs->config, submission->queue, &entrant.attributes, error))
        && entrant_enter(jobs, &entrant, queue, asker, ENTRY_DIRECT, error)
        && routing_forward(jobs, &entrant, asker, error);

    if (!admitted)
        return NULL;
    pe_review_hold(jobs->config, &entrant.attributes, &entrant.notes);

    struct job *job = enrol(jobs, queue, submission, &entrant, indices);

    bonds_tie(jobs, job, bonds);
    task_bonds_tie(jobs, job);
    return job;
}
