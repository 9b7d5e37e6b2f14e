/* The calls that act on a job. */
#include <string.h>

#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/torque/connection.h"
#include "lib/torque/wishes.h"
#include "lib/wire/details.h"

#define RERUN_PATIENCE_US (30 * G_TIME_SPAN_SECOND)
#define LONGEST_PAUSE_US 200000

/* What follows a key at the start of `extend`, or NULL. */
static const char *after_key(const char *extend, const char *key)
{
    return extend && g_str_has_prefix(extend, key) ? extend + strlen(key) : NULL;
}

static void take_range(int handle, const char *extend, struct attrs *options)
{
    if (after_key(extend, ARRAY_RANGE))
        attrs_set(options, OPTION_RANGE, after_key(extend, ARRAY_RANGE));
    else
        connection_pass_over(handle, extend);
}

static bool ask(int handle, enum message_type type, const char *id, const struct attrs *options,
                GError **error)
{
    g_autofree char *own_id = connection_local_name(handle, id, error);

    return own_id
        && connection_call(handle, type, &(struct job_args){own_id, *options}, NULL, error);
}

static int request(int handle, enum message_type type, const char *id, const struct attrs *options)
{
    g_autoptr(GError) error = NULL;

    ask(handle, type, id, options, &error);
    return connection_conclude(handle, error);
}

/* A request with one option, which may be for a range of an array's tasks. */
static int request_with(int handle, enum message_type type, const char *id, struct attr option,
                        const char *extend)
{
    g_auto(Attrs) options = {0};

    attrs_set(&options, option.name, option.value);
    take_range(handle, extend, &options);
    return request(handle, type, id, &options);
}

int pbs_alterjob(int handle, char *id, struct attrl *attributes, char *extend)
{
    g_auto(Attrs) changes = {0};
    g_auto(Attrs) variables = {0};

    wishes_read(attributes, &changes, &variables);
    ATTRS_FOREACH (each, &variables)
        attrs_set_member(&changes, ATTR_v, each.name, each.value);
    /* After a rerun Maui puts back the neednodes that it saw, which is none. */
    if (text_equal(attrs_get(&changes, ATTR_l ".neednodes"), ""))
        attrs_set(&changes, ATTR_l ".neednodes", NULL);
    if (after_key(extend, "slot_limit="))
        attrs_set(&changes, OPTION_SLOT_LIMIT, after_key(extend, "slot_limit="));
    else
        take_range(handle, extend, &changes);
    return request(handle, MSG_ALTER, id, &changes);
}

int pbs_alterjob_async(int handle, char *id, struct attrl *attributes, char *extend)
{
    return pbs_alterjob(handle, id, attributes, extend);
}

/* An extension that is none of the keys is a message for the job's owner. */
int pbs_deljob(int handle, char *id, char *extend)
{
    g_auto(Attrs) options = {0};

    if (after_key(extend, PURGECOMP))
        return connection_refuse(handle, PBSE_NOSUP,
                                 "Completed jobs leave by themselves, after keep_completed");
    attrs_set(&options, OPTION_DELAY, after_key(extend, DELDELAY));
    attrs_set(&options, OPTION_RANGE, after_key(extend, ARRAY_RANGE));
    attrs_set(&options, OPTION_PURGE, after_key(extend, DELPURGE) ? "True" : NULL);
    if (!options.size && extend && *extend && !after_key(extend, DELASYNC))
        attrs_take(&options, OPTION_MESSAGE, g_strchomp(g_strdup(extend)));
    return request(handle, MSG_DELETE, id, &options);
}

int pbs_holdjob(int handle, char *id, char *holds, char *extend)
{
    return request_with(handle, MSG_HOLD, id,
                        (struct attr){OPTION_HOLDS, holds && *holds ? holds : USER_HOLD}, extend);
}

int pbs_rlsjob(int handle, char *id, char *holds, char *extend)
{
    return request_with(handle, MSG_RELEASE, id,
                        (struct attr){OPTION_HOLDS, holds && *holds ? holds : USER_HOLD}, extend);
}

int pbs_movejob(int handle, char *id, char *destination, char *extend)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *queue = connection_local_name(handle, destination, &error);

    return queue ? request_with(handle, MSG_MOVE, id, (struct attr){OPTION_QUEUE, queue}, extend)
                 : connection_conclude(handle, error);
}

int pbs_orderjob(int handle, char *id, char *other_id, char *extend)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *other = connection_local_name(handle, other_id, &error);

    return other ? request_with(handle, MSG_SWAP, id, (struct attr){OPTION_OTHER, other}, extend)
                 : connection_conclude(handle, error);
}

int pbs_msgjob(int handle, char *id, int streams, char *message, char *extend)
{
    static const char *const letters[] = {
        [MSG_OUT] = "o", [MSG_ERR] = "e", [MSG_OUT | MSG_ERR] = "oe"};
    g_auto(Attrs) options = {0};

    if (streams < MSG_OUT || streams > (MSG_OUT | MSG_ERR))
        return connection_refuse(handle, PBSE_IVALREQ,
                                 "A message goes to MSG_OUT, MSG_ERR or both");
    attrs_set(&options, OPTION_STREAMS, letters[streams]);
    attrs_set(&options, OPTION_MESSAGE, message);
    take_range(handle, extend, &options);
    return request(handle, MSG_MESSAGE, id, &options);
}

int pbs_sigjob(int handle, char *id, char *signal, char *extend)
{
    int number = signal_number(signal ?: "");
    g_autofree char *name = number ? signal_name(number) : g_strdup(signal ?: "");

    return request_with(handle, MSG_SIGNAL, id, (struct attr){OPTION_SIGNAL, name}, extend);
}

int pbs_sigjobasync(int handle, char *id, char *signal, char *extend)
{
    return pbs_sigjob(handle, id, signal, extend);
}

/* A scheduler may name hosts as exec_host does, n1/0+n1/1. The server chooses the CPUs. */
static char *without_indices(const char *hosts)
{
    GString *text = g_string_new(NULL);

    while (*hosts) {
        size_t digits = *hosts == '/' ? strspn(hosts + 1, "0123456789") : 0;

        if (digits && strchr("+", hosts[1 + digits]))
            hosts += 1 + digits;
        else
            g_string_append_c(text, *hosts++);
    }
    return g_string_free(text, !text->len);
}

int pbs_runjob(int handle, char *id, char *hosts, char *extend)
{
    g_autofree char *list = without_indices(hosts ?: "");

    return request_with(handle, MSG_RUN, id, (struct attr){OPTION_HOSTS, list}, extend);
}

int pbs_asyrunjob(int handle, char *id, char *hosts, char *extend)
{
    return pbs_runjob(handle, id, hosts, extend);
}

/* The number of the job's run, or 0 if it has none. */
static int64_t run_of(int handle, const char *id)
{
    g_autofree char *own_id = connection_local_name(handle, id, NULL);
    g_auto(object_status) job = {0};

    if (!own_id
        || !connection_look_up(handle, OBJECT_JOB, own_id, ATTR_state "," ATTR_start_count, &job,
                               NULL))
        return 0;
    return list_contains("R,S,E", attrs_get(&job.attributes, ATTR_state) ?: "")
             ? attrs_get_number(&job.attributes, ATTR_start_count, 0)
             : 0;
}

/* A scheduler that preempts gives the CPUs to another job as soon as this returns. */
int pbs_rerunjob(int handle, char *id, char *extend)
{
    gint64 deadline = g_get_monotonic_time() + RERUN_PATIENCE_US;
    g_autoptr(GError) error = NULL;
    g_auto(Attrs) options = {0};
    int64_t run = run_of(handle, id);

    if (text_equal(extend, RERUNFORCE))
        attrs_set(&options, OPTION_FORCE, "True");
    else
        take_range(handle, extend, &options);
    if (!ask(handle, MSG_RERUN, id, &options, &error))
        return connection_conclude(handle, error);
    for (gulong pause_us = 2000; run && run_of(handle, id) == run;
         pause_us = MIN(2 * pause_us, LONGEST_PAUSE_US)) {
        if (g_get_monotonic_time() > deadline) {
            connection_warn(handle, "the job has yet to leave its nodes");
            break;
        }
        g_usleep(pause_us);
    }
    return connection_conclude(handle, NULL);
}

int pbs_checkpointjob(int handle, char *id, char *extend)
{
    return connection_refuse(handle, PBSE_NOSUP, "Capstan takes no checkpoints");
}

int pbs_stagein(int handle, char *id, char *hosts, char *extend)
{
    return connection_refuse(handle, PBSE_NOSUP,
                             "A job's files are staged in as it starts, and no sooner");
}
