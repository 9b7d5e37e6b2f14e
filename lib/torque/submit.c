/* pbs_submit(). As in TORQUE, the script's directives and the submit filter are qsub's alone. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/torque/connection.h"
#include "lib/torque/wishes.h"

static bool read_script(const char *path, struct submit_args *submission, GError **error)
{
    g_auto(Fd) file = open(path, O_RDONLY | O_CLOEXEC);
    GBytes *text = file < 0 ? NULL : read_all(file, MAX_SCRIPT);
    gsize size;

    if (!text && errno == EFBIG)
        return refuse(error, PBSE_BADSCRIPT, "%s has more than %d MiB", path, MAX_SCRIPT >> 20);
    if (!text)
        return refuse(error, PBSE_BADSCRIPT, "%s: %s", path, g_strerror(errno));
    submission->script.script_val = g_bytes_unref_to_data(text, &size);
    submission->script.script_len = (u_int)size;
    return true;
}

static void add_defaults(struct submit_args *submission, const char *script)
{
    g_autofree char *name = script && *script ? g_path_get_basename(script) : NULL;

    if (!attrs_get(&submission->environment, ATTR_pbs_o_workdir))
        attrs_take(&submission->environment, ATTR_pbs_o_workdir, g_get_current_dir());
    if (name && text_is_word(name, "._-+") && !attrs_get(&submission->attributes, ATTR_N))
        attrs_set(&submission->attributes, ATTR_N, name);
}

static bool prepare(int handle, struct submit_args *submission, const char *script,
                    const char *destination, GError **error)
{
    if (attrs_get(&submission->attributes, ATTR_inter))
        return refuse(error, PBSE_NOSUP, "Only qsub -I submits an interactive job");
    if (script && *script && !read_script(script, submission, error))
        return false;
    submission->queue = connection_local_name(
        handle,
        destination && *destination ? destination : attrs_get(&submission->attributes, ATTR_q),
        error);
    attrs_set(&submission->attributes, ATTR_q, NULL);
    add_defaults(submission, script);
    return submission->queue != NULL;
}

char *pbs_submit(int handle, struct attropl *attributes, char *script, char *destination,
                 char *extend)
{
    g_auto(submit_args) submission = {0};
    g_auto(submit_result) result = {0};
    g_autoptr(GError) error = NULL;

    wishes_read((const struct attrl *)attributes, &submission.attributes, &submission.environment);
    connection_pass_over(handle, extend);
    if (prepare(handle, &submission, script, destination, &error))
        connection_call(handle, MSG_SUBMIT, &submission, &result, &error);
    return connection_conclude(handle, error) ? NULL : g_steal_pointer(&result.job_id);
}
