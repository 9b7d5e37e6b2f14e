/* Finished jobs for programs. qhist(1) describes the format. */
#include <jansson.h>

#include "clients/common/json.h"
#include "clients/user/qhist/forms.h"
#include "clients/user/qhist/summary.h"

static json_t *figure_or_null(int64_t figure)
{
    return figure == NO_FIGURE ? json_null() : json_integer(figure);
}

static json_t *describe_figures(const int64_t *figures)
{
    json_t *object = json_object();

    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        json_object_set_new(object, resource_name(resource), figure_or_null(figures[resource]));
    return object;
}

static json_t *describe_job(const struct summary *summary)
{
    static const struct attr texts[] = {
        {"name", "Job_Name"},        {"user", "euser"},         {"queue", "queue"},
        {"account", "Account_Name"}, {"project", "project"},    {"tasks", "job_array_request"},
        {"nodes", "exec_host"},      {"output", "Output_Path"}, {"errors", "Error_Path"},
    };
    static const struct attr numbers[] = {
        {"exit_status", "exit_status"}, {"starts", "start_count"}, {"submitted", "ctime"},
        {"started", "start_time"},      {"ended", "comp_time"},
    };
    const struct attrs *job = summary->job;
    json_t *object = json_pack(
        "{so ss so so so so}", "id", json_of_text(summary->id), "outcome", summary->outcome, "why",
        json_of_text(summary->reason), "cpus", figure_or_null(summary->cpus), "asked",
        describe_figures(summary->asked), "used", describe_figures(summary->used));

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        json_object_set_new(object, texts[i].name, json_of_text(attrs_get(job, texts[i].value)));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_object_set_new(object, numbers[i].name,
                            attrs_get(job, numbers[i].value)
                                ? json_integer(attrs_get_number(job, numbers[i].value, 0))
                                : json_null());
    return object;
}

/* One job a line, and one at a time in memory. */
void print_json(const GPtrArray *jobs)
{
    putchar('[');
    for (guint i = 0; i < jobs->len; i++) {
        g_auto(Summary) summary = summary_of(jobs->pdata[i]);
        json_t *object = describe_job(&summary);
        g_autofree char *text = json_printable(object, 0);

        printf("%s\n%s", i ? "," : "", text);
        json_decref(object);
    }
    puts(jobs->len ? "\n]" : "]");
}
