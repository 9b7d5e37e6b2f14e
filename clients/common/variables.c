#include "clients/common/variables.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/pasted.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

/* With -V from inside a job, these would describe the wrong job. */
#define JOB_VARIABLES                                                                              \
    "PBS_JOBID,PBS_JOBNAME,PBS_JOBCOOKIE,PBS_QUEUE,PBS_ENVIRONMENT,PBS_NODEFILE,PBS_GPUFILE,"      \
    "PBS_NP,PBS_NUM_NODES,PBS_NUM_PPN,PBS_NODENUM,PBS_VNODENUM,PBS_TASKNUM,PBS_WALLTIME,"          \
    "PBS_ARRAYID,PBS_ARRAY_INDEX,PBS_ARRAY_ID,PBS_KEEPER,TMPDIR,CUDA_VISIBLE_DEVICES"

/* The same, in a job of Grid Engine's dialect or in a parallel environment. */
#define SGE_JOB_VARIABLES                                                                          \
    "JOB_ID,JOB_NAME,JOB_SCRIPT,REQUEST,QUEUE,RESTARTED,TMP,NSLOTS,NHOSTS,NQUEUES,PE,PE_HOSTFILE," \
    "SGE_TASK_ID,SGE_TASK_FIRST,SGE_TASK_LAST,SGE_TASK_STEPSIZE,SGE_STDOUT_PATH,SGE_STDERR_PATH"

#define SYSTEM_VARIABLES "HOME,USER,LOGNAME,SHELL,PBS_DEFAULT,PBS_O_HOST,PBS_O_QUEUE,PBS_O_SERVER"

static bool starts_variable(const char *text)
{
    return g_regex_match_simple("^\\s*([A-Za-z_][\\w.%-]*\\s*)?([=,]|$)", text, G_REGEX_RAW, 0);
}

/* The same quote, where a value could end; or NULL. */
static const char *closing_quote(const char *opening)
{
    const char *at = opening;

    while ((at = strchr(at + 1, *opening)) && !strchr(",", at[1 + strspn(at + 1, " ")]))
        continue;
    return at;
}

/* A quote counts only around a whole value, so that it's is a value too. A comma ends the value
 * unless a backslash is before it, or what follows could not be a variable, as in SIZES=1,2,3. */
static char *take_value(const char **text, GError **error)
{
    const char *at = *text;
    bool quoted = *at == '"' || *at == '\'';
    const char *end = quoted ? closing_quote(at) : NULL;

    if (end) {
        *text = strchrnul(end, ',');
        return g_strndup(at + 1, (gsize)(end - at - 1));
    }
    if (quoted && !strchr(at + 1, *at)) {
        fail(error, PBSE_IVALREQ, "illegal -v value");
        explain(error, "The quote in %s must be closed where the value ends", at);
        return NULL;
    }

    GString *value = g_string_new(NULL);

    for (; *at && !(*at == ',' && starts_variable(at + 1)); at++) {
        at += g_str_has_prefix(at, "\\,");
        g_string_append_c(value, *at);
    }
    *text = at;
    return g_string_free(value, FALSE);
}

static void give(struct attrs *given, const char *name, const char *value, bool explicit)
{
    if (explicit && list_contains(JOB_VARIABLES "," SYSTEM_VARIABLES, name))
        say_warning("-v %s has no effect: the batch system sets it", name);
    else if (value)
        attrs_set(given, name, value);
    else if (*name)
        say_warning("-v %s passes nothing, because %s is not set", name, name);
}

/* bash exports a function under a name of its own making. */
static void pass_on(struct attrs *given, const char *name)
{
    g_autofree char *function = g_strconcat("BASH_FUNC_", name, "%%", NULL);
    const char *exported = !g_getenv(name) && g_getenv(function) ? function : name;

    give(given, exported, g_getenv(exported), false);
}

bool variables_parse(struct attrs *given, const char *list, GError **error)
{
    for (; *list; list += *list == ',') {
        size_t length = strcspn(list, "=,");
        g_autofree char *typed = g_strndup(list, length);
        g_autofree char *name = g_strstrip(pasted_mend(typed, LOOKALIKE_BLANKS));

        list += length;
        if (*list != '=') {
            pass_on(given, name);
            continue;
        }
        /* Blanks after the = belong to the value, unless there is one before it too. */
        list += 1 + (g_str_has_suffix(typed, " ") ? strspn(list + 1, " ") : 0);

        g_autofree char *value = take_value(&list, error);

        if (!value)
            return false;
        if (!*name) {
            fail(error, PBSE_IVALREQ, "illegal -v value");
            return explain(error, "The value '%s' has no name before its =", value);
        }
        give(given, name, value, true);
    }
    return true;
}

/* A job's MPI launchers are pointed to its node file, and its threads follow its NCPUS. */
static bool describes_this_job(const char *name, const char *value)
{
    return list_contains(JOB_VARIABLES, name)
        || (list_contains(SGE_JOB_VARIABLES, name) && g_getenv("PBS_JOBID") && g_getenv("NSLOTS"))
        || (g_getenv("PBS_JOBID") && list_contains("NCPUS,OMP_NUM_THREADS", name)
            && text_equal(value, g_getenv("NCPUS")))
        || (strstr(name, "_MCA_") && text_equal(value, g_getenv("PBS_NODEFILE")));
}

struct attrs variables_gather(const struct attrs *given, bool everything, const char *work_folder,
                              const char *start_folder)
{
    static const char *const reported[] = {"HOME",  "LOGNAME", "PATH", "MAIL",
                                           "SHELL", "LANG",    "TZ"};
    g_auto(Attrs) explicit = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(reported); i++) {
        g_autofree char *name = g_strconcat("PBS_O_", reported[i], NULL);

        attrs_set(&explicit, name, g_getenv(reported[i]));
    }
    attrs_set(&explicit, "PBS_O_WORKDIR", work_folder);
    attrs_set(&explicit, "PBS_O_INITDIR", start_folder);
    attrs_merge(&explicit, given);

    struct attrs all = attrs_copy(&explicit);

    for (char **entry = environ; everything && *entry; entry++) {
        g_auto(GStrv) pair = g_strsplit(*entry, "=", 2);

        if (pair[0] && *pair[0] && pair[1] && !attrs_get(&explicit, pair[0])
            && !g_str_has_prefix(pair[0], "PBS_O_") && !describes_this_job(pair[0], pair[1]))
            attrs_append(&all, pair[0], pair[1]);
    }
    return all;
}
