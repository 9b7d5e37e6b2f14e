#include "clients/user/qstat/listing.h"

#include <string.h>

#include "clients/common/dialect.h"
#include "clients/common/job_command.h"
#include "clients/common/past_jobs.h"
#include "clients/user/qstat/pro_form.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"

/* The listing of one operand. */
struct errand {
    struct listing *listing;
    struct client *client;
    struct status_args query;
    bool by_id;
    int status;
    const struct job_set *current; /* they wait for those of the history to be shown first */
};

static void open_sheet(struct listing *listing)
{
    if (!listing->opened && listing->layout->open)
        listing->layout->open(&listing->sheet);
    listing->opened = true;
}

static bool is_task(const char *id)
{
    return strchr(id, '[') && !job_id_names_array(id);
}

static bool is_hidden(struct errand *errand, const struct object_status *job)
{
    if (errand->listing->finished != FINISHED_HIDDEN
        || !text_equal(cell(job, "job_state", ""), "C"))
        return false;
    /* The array was asked for, and not this task. */
    if (errand->by_id && is_task(job->name) && !is_task(errand->query.name))
        return false;
    if (errand->by_id) {
        say_problem("%s Job has finished, use -x or -H to obtain historical job information",
                    job->name);
        errand->status = EXIT_JOB_HAS_FINISHED;
    }
    return true;
}

static void show(const struct object_status *object, void *context)
{
    struct errand *errand = context;
    struct listing *listing = errand->listing;

    if ((listing->arrays_only && !strchr(object->name, '[')) || is_hidden(errand, object))
        return;

    g_auto(Attrs) values = listing->sheet.pro_form ? pro_values(object) : (struct attrs){0};

    open_sheet(listing);
    listing->layout->row(&listing->sheet, listing->sheet.pro_form
                                              ? &(struct object_status){object->name, values}
                                              : object);
}

static void show_unless_current(const struct object_status *job, void *context)
{
    const struct errand *errand = context;

    if (!errand->current || !g_hash_table_contains(errand->current->ids, job->name))
        show(job, context);
}

static bool list_history(struct errand *errand, const struct job_set *current, GError **error)
{
    struct status_args query = errand->query;
    g_auto(Attrs) options = attrs_copy(&query.options);

    attrs_set(&options, OPTION_HISTORY, "True");
    query.options = options;
    errand->current = current;
    return client_list(errand->client, query, show_unless_current, errand, error);
}

/* The history is asked last, so that a job that moves there meanwhile is not missed. */
static bool list_history_first(struct errand *errand, GError **error)
{
    g_auto(JobSet) current = job_set_new();

    if (!client_list(errand->client, errand->query, job_set_add, &current, error)
        || !list_history(errand, &current, error))
        return false;
    for (guint i = 0; i < current.jobs->len; i++)
        show(current.jobs->pdata[i], errand);
    return true;
}

static bool fetch(struct errand *errand, GError **error)
{
    enum finished_jobs finished = errand->listing->finished;

    if (finished == FINISHED_HISTORY && !errand->by_id)
        return list_history_first(errand, error);
    if (client_list(errand->client, errand->query, show, errand, error))
        return true;
    if (finished == FINISHED_KEPT || (*error)->code != PBSE_UNKJOBID)
        return false;
    g_clear_error(error);
    return list_history(errand, NULL, error);
}

static char *name_execution_queues(struct client *client, GError **error)
{
    struct condition type = {"queue_type", COMPARE_EQ, "Execution"};
    g_autoptr(GPtrArray) names =
        list_names(client, (struct status_args){OBJECT_QUEUE, .conditions = {1, &type}}, error);

    if (!names)
        return NULL;
    g_ptr_array_add(names, NULL);
    return g_strjoinv(",", (char **)names->pdata);
}

static bool select_and_fetch(struct errand *errand, GError **error)
{
    g_autoptr(GArray) conditions = g_array_copy(errand->listing->conditions);
    g_autofree char *queues = NULL;

    if (errand->listing->execution_queues_only) {
        if (!(queues = name_execution_queues(errand->client, error)))
            return false;
        g_array_append_vals(conditions, &(struct condition){"queue", COMPARE_IN, queues}, 1);
    }
    errand->query.conditions.conditions_len = conditions->len;
    errand->query.conditions.conditions_val = (void *)conditions->data;
    return fetch(errand, error);
}

/* Tools read the line about an unknown job strictly, so it gets no hint. */
static void complain(const struct errand *errand, const GError *error)
{
    const char *name = errand->query.name;
    bool unknown = error->code == PBSE_UNKJOBID;

    if (errand->by_id && (unknown || error->code == PBSE_PERM))
        say_problem("%s %s%s%s", unknown && dialect_is_pro() ? "Unknown Job Id" : error->message,
                    name, strchr(name, '.') ? "" : ".",
                    strchr(name, '.') ? "" : errand->listing->sheet.server);
    else if (error->code == PBSE_UNKQUE)
        say_problem("Unknown queue destination %s", name);
    else
        say_problem("%s", error->message);
    if (!unknown)
        say_hint(error);
}

int listing_add(struct listing *listing, struct servers *servers, const char *operand)
{
    enum object_kind kind = listing->layout->kind;
    g_autofree char *destination =
        g_strconcat(kind == OBJECT_SERVER && *operand != '@' ? "@" : "", operand, NULL);
    g_autofree char *name = NULL;
    g_autoptr(GError) error = NULL;
    struct errand errand = {listing, .query = listing->query,
                            .by_id = kind == OBJECT_JOB && g_ascii_isdigit(*operand)};

    if (errand.by_id && !job_id_is_valid(operand)) {
        say_problem("illegally formed job identifier: %s", operand);
        return EXIT_FAILURE;
    }
    errand.client = servers_split(servers, destination, &name, &error);
    errand.query.name = name;
    if (errand.client && (listing->sheet.server = client_server_name(errand.client, &error))
        && select_and_fetch(&errand, &error))
        return errand.status;
    complain(&errand, error);
    return exit_status_for(error);
}

void listing_close(struct listing *listing, int status)
{
    /* A whole document would say that there are no more jobs. */
    if (is_outage(status)) {
        document_clear(&listing->sheet.document);
        return;
    }
    /* TORQUE writes no XML for an unknown job. */
    if (listing->layout->even_if_empty
        && (listing->layout != &layout_jobs_xml || status == EXIT_SUCCESS))
        open_sheet(listing);
    if (listing->opened && listing->layout->close)
        listing->layout->close(&listing->sheet);
}
