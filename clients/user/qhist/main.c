#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "clients/common/job_command.h"
#include "clients/common/past_jobs.h"
#include "clients/user/qhist/forms.h"
#include "clients/user/qhist/span.h"
#include "clients/user/qhist/summary.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/client/conditions.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qhist",
    "[-t] [-f | -F json] [-u USERS] [-q QUEUES] [-s OUTCOMES] [-S TIME] [-E TIME] [JOB]...",
    "List jobs that have ended: why, and what they used of what they asked for.\n"
    "A TIME is like 2h or 7d (ago), today, yesterday, 14:30, 2026-12-24 or '2026-12-24 14:30'.",
    (const struct flag[]){
        {'A', "ACCOUNTS", "of these accounts"},
        {'E', "TIME", "that had ended by then", "until"},
        {'f', NULL, "in full"},
        {'F', "json", "as JSON"},
        {'n', "COUNT", "only the last so many"},
        {'N', "NAMES", "with these names"},
        {'q', "QUEUES", "of these queues"},
        {'s', "OUTCOMES", "with these exit statuses, or outcomes: " OUTCOMES},
        {'S', "TIME", "that have ended since then", "since"},
        {'t', NULL, "an array's tasks, instead of the array"},
        {'u', "USERS", "of these users"},
        {0},
    },
};

static char *wanted[] = {
    "Job_Name",      "Job_Owner",         "euser",          "queue",       "Account_Name",
    "project",       "exec_host",         "start_count",    "ctime",       "start_time",
    "comp_time",     "exit_status",       "comment",        "Output_Path", "Error_Path",
    "Resource_List", "job_array_request", "resources_used",
};

struct search {
    GArray *conditions;
    struct attrs options;
    int64_t since;
    GStrv outcomes; /* empty for all */
    struct servers servers;
    GPtrArray *listings; /* which own the jobs */
    GPtrArray *found;
};

static void search_clear(struct search *search)
{
    g_array_unref(search->conditions);
    attrs_clear(&search->options);
    g_strfreev(search->outcomes);
    servers_clear(&search->servers);
    g_ptr_array_unref(search->listings);
    g_ptr_array_unref(search->found);
}

typedef struct search Search;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

/* The items of all the times that a flag is given. */
static GStrv items_of(const struct arguments *arguments, int key)
{
    g_autoptr(GString) all = g_string_new(NULL);

    for (guint i = 0; i < arguments->flags->len; i++)
        if (arguments_flag(arguments, i)->key == key)
            g_string_append_printf(all, " %s", arguments_flag(arguments, i)->value);

    GStrv items = text_words(g_strdelimit(all->str, ",", ' '));

    if (!*items && arguments_have(arguments, key))
        cli_misuse(&program, "illegal -%c value: it is empty", key);
    return items;
}

static void read_lists(struct search *search, const struct arguments *arguments)
{
    static const struct attr lists[] = {
        {"A", "Account_Name"}, {"N", "Job_Name"}, {"q", "queue"}, {"u", "euser"}};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_auto(GStrv) items = items_of(arguments, *lists[i].name);
        g_autofree char *list = g_strjoinv(",", items);

        if (*items)
            conditions_add(search->conditions, lists[i].value, COMPARE_IN, list);
    }
}

static void read_outcomes(struct search *search, const struct arguments *arguments)
{
    int64_t status;

    search->outcomes = items_of(arguments, 's');
    for (char **item = search->outcomes; *item; item++) {
        g_autofree char *given = *item;

        *item = g_ascii_strdown(given, -1);
        if (!list_contains(OUTCOMES ",c,f", *item)
            && !parse_integer(*item, G_MININT32, G_MAXINT32, &status))
            cli_misuse(&program, "illegal -s value '%s': it takes exit statuses, or " OUTCOMES,
                       given);
    }
}

static bool read_span(const struct arguments *arguments, int key, struct span *span)
{
    const char *text = arguments_value(arguments, key);

    if (text && !span_parse(text, time(NULL), span))
        cli_misuse(&program,
                   "illegal -%c value '%s': a time is like 2h, today, 14:30 or 2026-12-24", key,
                   text);
    return text != NULL;
}

static void require_end(struct search *search, enum comparison test, int64_t time)
{
    g_autofree char *text = g_strdup_printf("%" PRId64, MAX(time, 0));

    conditions_add(search->conditions, "comp_time", test, text);
}

static void read_times(struct search *search, const struct arguments *arguments)
{
    struct span span;

    if (read_span(arguments, 'S', &span)) {
        search->since = MAX(span.first, 0);
        require_end(search, COMPARE_GE, span.first);
    }
    if (read_span(arguments, 'E', &span))
        require_end(search, COMPARE_LE, span.last);
}

/* C and F are the state that every job here has, in TORQUE and in PBS Pro. */
static bool has_outcome(const struct attrs *job, const char *asked)
{
    const char *outcome = outcome_of(job);

    return text_equal(asked, outcome) || text_equal(asked, attrs_get(job, "exit_status"))
        || list_contains("c,f", asked)
        || (text_equal(asked, "failed") && !list_contains("succeeded,deleted", outcome));
}

static bool is_selected(const struct search *search, const struct attrs *job)
{
    for (char **outcome = search->outcomes; *outcome; outcome++)
        if (has_outcome(job, *outcome))
            return true;
    return !*search->outcomes;
}

/* `destination` is [JOB][@SERVER]. */
static bool look_up(struct search *search, const char *destination, GError **error)
{
    g_autofree char *id = NULL;
    struct client *client = servers_split(&search->servers, destination, &id, error);
    /* A job that is named is to be told from one that is unknown, even if it has not ended. */
    guint skipped = *id && !attrs_is_true(&search->options, OPTION_TASKS);
    struct status_args query = {OBJECT_JOB,
                                id,
                                {G_N_ELEMENTS(wanted), wanted},
                                {search->conditions->len - skipped,
                                 (struct condition *)(void *)search->conditions->data + skipped},
                                .options = search->options};
    GPtrArray *jobs = client ? list_with_history(client, query, search->since, error) : NULL;

    if (!jobs)
        return false;
    g_ptr_array_add(search->listings, jobs);
    for (guint i = 0; i < jobs->len; i++) {
        struct object_status *job = jobs->pdata[i];

        if (!attrs_get(&job->attributes, "comp_time"))
            return fail(error, PBSE_BADSTATE, "job %s has not ended", job->name)
                || explain(error, "qstat shows it, and qwait waits for it");
        if (is_selected(search, &job->attributes))
            g_ptr_array_add(search->found, job);
    }
    return true;
}

static int look_up_all(struct search *search, char *const *destinations)
{
    int status = EXIT_SUCCESS;

    for (; *destinations && !is_outage(status); destinations++) {
        g_autoptr(GError) error = NULL;

        if (**destinations && **destinations != '@' && !check_job_id(*destinations)) {
            status = EXIT_FAILURE;
        } else if (!look_up(search, *destinations, &error)) {
            say_error(error);
            status = exit_status_for(error);
        }
    }
    return status;
}

static int compare_ends(const void *a, const void *b)
{
    const struct object_status *x = *(struct object_status *const *)a;
    const struct object_status *y = *(struct object_status *const *)b;

    return strverscmp(attrs_get(&x->attributes, "comp_time"),
                      attrs_get(&y->attributes, "comp_time"))
             ?: strverscmp(x->name, y->name);
}

static typeof(print_table) *choose_form(const struct arguments *arguments)
{
    const char *format = arguments_value(arguments, 'F');

    if (format && g_ascii_strcasecmp(format, "json") != 0)
        cli_misuse(&program, "illegal -F value '%s': the one format is json", format);
    return format ? print_json : arguments_have(arguments, 'f') ? print_in_full : print_table;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    typeof(print_table) *print = choose_form(&arguments);
    guint most = (guint)cli_number(&program, &arguments, 'n', 1, G_MAXINT, G_MAXINT);
    g_auto(Search) search = {conditions_new(),
                             .listings =
                                 g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                             .found = g_ptr_array_new()};

    conditions_add(search.conditions, "job_state", COMPARE_IN, "C");
    read_lists(&search, &arguments);
    read_times(&search, &arguments);
    read_outcomes(&search, &arguments);
    attrs_set(&search.options, OPTION_TASKS, arguments_have(&arguments, 't') ? "True" : NULL);
    attrs_set(&search.options, OPTION_BUNDLES, "True");

    int status =
        look_up_all(&search, arguments.operand_count ? arguments.operands : (char *[]){"", NULL});

    g_ptr_array_sort(search.found, compare_ends);
    if (search.found->len > most)
        g_ptr_array_remove_range(search.found, 0, search.found->len - most);
    if (!is_outage(status))
        print(search.found);
    return cli_finish(status);
}
