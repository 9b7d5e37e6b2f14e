#include "clients/common/job_command.h"
#include "clients/common/job_flags.h"
#include "clients/common/typed_words.h"
#include "lib/base/say.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qalter",
    "[OPTION]... JOB...",
    "Change the attributes of jobs.",
    (const struct flag[]){
        JOB_FLAGS,
        {'F', "ARGUMENTS", "arguments for the script"},
        {'h', "HOLDS", "replace the holds: any of u, o and s, or n for none"},
        {'v', "VARIABLES", "set NAME=VALUE,NAME,... in the job's environment"},
        {0},
    },
};

/* Here -t RANGE%LIMIT chooses the tasks to change, and sets the array's limit. Either may be left
 * out. */
static void take_array_request(struct attrs *changes)
{
    g_auto(GStrv) halves = g_strsplit(attrs_get(changes, "job_array_request") ?: "", "%", 2);

    attrs_set(changes, "job_array_request", NULL);
    attrs_set(changes, "array_indices_submitted", NULL);
    if (halves[0] && halves[1])
        attrs_set(changes, OPTION_SLOT_LIMIT, halves[1]);
    if (!changes->size)
        cli_misuse(&program, "no change is given");
    if (halves[0] && *halves[0])
        attrs_set(changes, OPTION_RANGE, halves[0]);
}

static bool take_flags(struct attrs *attributes, const struct arguments *arguments, GError **error)
{
    for (guint i = 0; i < arguments->flags->len; i++)
        if (!job_flag_apply(attributes, arguments_flag(arguments, i), error))
            return false;
    return job_flags_settle(attributes, error);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start_as_meant(&program, argv);
    g_autofree char *here = g_get_current_dir();
    g_auto(Attrs) attributes = {0};
    g_autoptr(GError) error = NULL;

    if (!take_flags(&attributes, &arguments, &error)) {
        say_error(error);
        return EXIT_USAGE;
    }
    require_jobs(&program, &arguments);
    take_array_request(&attributes);
    job_flags_resolve_paths(&attributes, here);
    return request_for_jobs(arguments.operands, MSG_ALTER, &attributes);
}
