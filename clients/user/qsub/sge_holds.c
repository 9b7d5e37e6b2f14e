#include "clients/user/qsub/sge_holds.h"

#include <fnmatch.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"

struct search {
    const char *pattern;
    GPtrArray *numbers; /* of those that have yet to end */
    bool found;
};

static void add_number(struct search *search, const char *id)
{
    g_ptr_array_add(search->numbers, job_id_number(id));
}

static void consider(const struct object_status *job, void *context)
{
    struct search *search = context;

    if (fnmatch(search->pattern, attrs_get(&job->attributes, "Job_Name") ?: "", 0) != 0)
        return;
    search->found = true;
    if (!text_equal(attrs_get(&job->attributes, "job_state"), "C"))
        add_number(search, job->name);
}

/* No name starts with a digit, so what does is a number, perhaps with an array's range after it. */
static bool find_jobs(struct client *client, const char *item, GPtrArray *numbers, GError **error)
{
    char *wanted[] = {"Job_Name", "job_state"};
    struct condition own = {"euser", COMPARE_EQ, (char *)g_get_user_name()};
    g_autofree char *number = job_id_number(item);
    bool is_number = *number && strchr(".[", item[strlen(number)]);
    struct status_args query = {
        OBJECT_JOB, is_number ? number : "", {G_N_ELEMENTS(wanted), wanted}, {!is_number, &own}};
    struct search search = {is_number ? "*" : item, numbers};
    g_autoptr(GError) cause = NULL;

    if (!client_list(client, query, consider, &search, &cause) && cause->code != PBSE_UNKJOBID) {
        if (!is_number || cause->code != PBSE_PERM) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        /* Another user's job can be waited for, though it cannot be seen. */
        add_number(&search, number);
    } else if (!search.found) {
        say_warning("there is no job %s%s to wait for", item, is_number ? "" : " of yours");
    }
    return true;
}

static bool resolve_list(struct client *client, const char *list, const char *separator,
                         char **resolved, GError **error)
{
    g_autofree char *blanked = g_strdelimit(g_strdup(list ?: ""), ",\n", ' ');
    g_auto(GStrv) items = text_words(blanked);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);

    for (char **item = items; *item; item++)
        if (!find_jobs(client, *item, numbers, error))
            return false;
    g_ptr_array_add(numbers, NULL);
    *resolved = numbers->len > 1 ? g_strjoinv(separator, (char **)numbers->pdata) : NULL;
    return true;
}

bool sge_holds_resolve(struct client *client, struct sge_job *job, GError **error)
{
    g_autofree char *whole = NULL;
    g_autofree char *by_task = NULL;

    if (!resolve_list(client, sge_said(job, "-hold_jid"), ":", &whole, error)
        || !resolve_list(client, sge_said(job, "-hold_jid_ad"), ",", &by_task, error))
        return false;
    if (whole)
        attrs_setf(&job->attributes, "depend", "afterany:%s", whole);
    attrs_set(&job->attributes, "depend_by_task", by_task);
    return true;
}
