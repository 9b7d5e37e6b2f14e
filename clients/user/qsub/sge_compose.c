#include "clients/user/qsub/sge_compose.h"

#include <string.h>
#include <unistd.h>

#include "clients/common/job_flags.h"
#include "clients/common/variables.h"
#include "clients/user/qsub/script.h"
#include "lib/base/account.h"
#include "lib/base/hostname.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

/* Without -cwd or -wd that is the home of the user's account, whatever $HOME is here. */
static char *start_folder(const struct sge_job *job)
{
    g_autoptr(Account) user = sge_said(job, "-wd") ? NULL : account_by_uid(getuid());

    return g_strdup(sge_said(job, "-wd") ?: user ? user->home : g_get_home_dir());
}

/* [[HOST]:]PATH */
static const char *without_host(const char *given)
{
    size_t length = strcspn(given, ":/");
    g_autofree char *host = g_strndup(given, length);

    if (given[length] != ':' || (length && given[length + 1] != '/'))
        return given;
    if (length && !hostname_is_local(host))
        say_warning("the host in %s has no effect: the path is one of the job's first node", given);
    return given + length + 1;
}

static void warn_if_missing(const char *folder)
{
    if (!strchr(folder, '$') && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        say_warning("there is no folder %s; unless it is made in time, the job will not start",
                    folder);
}

/* The server names the file in a folder, but for a task's, which its node does. */
static char *output_path(const struct sge_job *job, const char *folder, char stream)
{
    const char *given = sge_said(job, (char[]){'-', stream, '\0'});
    g_autofree char *path = job_flags_absolute_path(without_host(given ?: "."), folder);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_strdup_printf("/$JOB_NAME.%c$JOB_ID.$TASK_ID", stream);

    if (given)
        warn_if_missing(parent);
    if (!g_str_has_suffix(path, "/") && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&path);
    return g_build_filename(path, sge_said(job, "-t") ? name : "/", NULL);
}

static void set_paths(struct sge_job *job)
{
    g_autofree char *folder = start_folder(job);
    struct attrs *attributes = &job->attributes;

    warn_if_missing(folder);
    attrs_set(attributes, "Keep_Files", "d");
    attrs_take(attributes, "Output_Path", output_path(job, folder, 'o'));
    attrs_take(attributes, "Error_Path", output_path(job, folder, 'e'));
    if (text_equal(sge_said(job, "-j"), "y"))
        attrs_set(attributes, "Join_Path", "oe");
    if (sge_said(job, "-i"))
        attrs_take(attributes, "Input_Path",
                   job_flags_absolute_path(without_host(sge_said(job, "-i")), folder));
}

static void set_array(struct sge_job *job)
{
    const char *range = sge_said(job, "-t");
    bool is_capped = attrs_get_number(&job->options, "-tc", 0) > 0;

    if (range)
        attrs_setf(&job->attributes, "job_array_request", "%s%s%s", range, is_capped ? "%" : "",
                   is_capped ? sge_said(job, "-tc") : "");
    else if (is_capped)
        say_warning("-tc has no effect without -t");
}

static char *default_name(const char *operand, bool is_command)
{
    g_auto(GStrv) words = text_words(is_command ? operand : "");

    return script_job_name(*words ?: text_equal(operand, "-") ? NULL : operand);
}

void sge_compose(struct sge_job *job, char *const *operands, bool is_command)
{
    struct attrs *attributes = &job->attributes;

    attrs_set(attributes, "dialect", "sge");
    if (!attrs_get(attributes, "Job_Name"))
        attrs_take(attributes, "Job_Name", default_name(*operands, is_command));
    if (!attrs_get(attributes, "Mail_Points"))
        attrs_set(attributes, "Mail_Points", "n");
    if (list_contains("e,p,v", sge_said(job, "-w") ?: "n"))
        attrs_set(attributes, "verify", "True");
    if (!is_command && operands[0] && operands[1])
        attrs_take(attributes, "job_arguments", text_quote_words(operands + 1));
    set_paths(job);
    set_array(job);
}

/* So that a qsub inside the job reads the same dialect, and the same defaults. */
struct attrs sge_gather_variables(const struct sge_job *job)
{
    static const char *const passed[] = {"PBS_DIALECT", "SGE_ROOT", "SGE_CELL"};
    g_autofree char *here = g_get_current_dir();
    g_auto(Attrs) given = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
        attrs_set(&given, passed[i], g_getenv(passed[i]));
    attrs_merge(&given, &job->variables);
    return variables_gather(&given, sge_said(job, "-V"), here, sge_said(job, "-wd"));
}

/* As in Grid Engine, the shell gets the words with blanks between them and no quotes. That would
 * break sh -c 'A B', so the word after a -c is kept whole, unless it brings quotes of its own. */
GString *sge_script_for_command(char *const *words, bool through_shell)
{
    g_autofree char *exact = through_shell ? NULL : text_quote_words(words);
    GString *script = g_string_new(through_shell ? NULL : "#!/bin/sh\nexec ");

    for (char *const *word = words; through_shell && *word; word++) {
        bool is_code = word > words && text_equal(word[-1], "-c") && strchr(*word, ' ')
                    && !strchr("'\"", **word);
        g_autofree char *text = is_code ? g_shell_quote(*word) : g_strdup(*word);

        g_string_append_printf(script, "%s%s", word > words ? " " : "", text);
    }
    return g_string_append_c(g_string_append(script, exact ?: ""), '\n');
}
