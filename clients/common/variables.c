#include "clients/common/variables.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

/* With -V from inside a job, these would describe the wrong job. */
#define JOB_VARIABLES                                                                              \
    "PBS_JOBID,PBS_JOBNAME,PBS_JOBCOOKIE,PBS_QUEUE,PBS_ENVIRONMENT,PBS_NODEFILE,PBS_GPUFILE,"      \
    "PBS_NP,PBS_NUM_NODES,PBS_NUM_PPN,PBS_NODENUM,PBS_VNODENUM,PBS_TASKNUM,PBS_WALLTIME,"          \
    "PBS_ARRAYID,PBS_ARRAY_INDEX,PBS_ARRAY_ID,PBS_KEEPER,TMPDIR,CUDA_VISIBLE_DEVICES"

#define SYSTEM_VARIABLES "HOME,USER,LOGNAME,SHELL,PBS_DEFAULT,PBS_O_HOST,PBS_O_QUEUE,PBS_O_SERVER"

/* A quote counts only at the start of a value, so that it's is a value too. */
static char *take_value(const char **text, GError **error)
{
    bool quoted = **text == '"' || **text == '\'';
    const char *start = *text + quoted;
    const char *end = strchrnul(start, quoted ? **text : ',');

    if (quoted && (!*end || !strchr(",", end[1]))) {
        fail(error, PBSE_IVALREQ, "illegal -v value");
        explain(error, "The quote in %s must be closed where the value ends", *text);
        return NULL;
    }
    *text = end + quoted;
    return g_strndup(start, (gsize)(end - start));
}

bool variables_parse(struct attrs *given, const char *list, GError **error)
{
    for (; *list; list += *list == ',') {
        size_t length = strcspn(list, "=,");
        g_autofree char *name = g_strstrip(g_strndup(list, length));
        bool has_value = list[length] == '=';

        list += length + has_value;

        g_autofree char *value = has_value ? take_value(&list, error) : g_strdup(g_getenv(name));

        if (has_value && !value)
            return false;
        if (has_value && !*name) {
            fail(error, PBSE_IVALREQ, "illegal -v value");
            return explain(error, "The value '%s' has no name before its =", value);
        }
        if (has_value && list_contains(JOB_VARIABLES "," SYSTEM_VARIABLES, name))
            say_warning("-v %s has no effect: the batch system sets it", name);
        else if (value)
            attrs_set(given, name, value);
        else if (*name)
            say_warning("-v %s passes nothing, because %s is not set", name, name);
    }
    return true;
}

/* A job's MPI launchers are pointed to its node file. */
static bool describes_this_job(const char *name, const char *value)
{
    return list_contains(JOB_VARIABLES, name)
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
