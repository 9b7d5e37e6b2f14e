/* pbs_submit(). As in TORQUE, the script's directives and the submit filter are qsub's alone. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/torque/connection.h"
#include "lib/torque/wishes.h"

static bool read_script(const char *path, GByteArray *script, GError **error)
{
    g_auto(Fd) file = open(path, O_RDONLY | O_CLOEXEC);
    guint8 block[4096];

    for (ssize_t count;
         file >= 0 && (count = TEMP_FAILURE_RETRY(read(file, block, sizeof block))) >= 0;) {
        if (!count)
            return true;
        if (g_byte_array_append(script, block, (guint)count)->len > MAX_SCRIPT)
            return refuse(error, PBSE_BADSCRIPT, "%s has more than %d MiB", path, MAX_SCRIPT >> 20);
    }
    return refuse(error, PBSE_BADSCRIPT, "%s: %s", path, g_strerror(errno));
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
    g_autoptr(GByteArray) text = g_byte_array_new();

    if (attrs_get(&submission->attributes, ATTR_inter))
        return refuse(error, PBSE_NOSUP, "Only qsub -I submits an interactive job");
    if (script && *script && !read_script(script, text, error))
        return false;
    submission->script.script_len = text->len;
    submission->script.script_val = (char *)g_byte_array_steal(text, NULL);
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
