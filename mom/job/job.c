#include "mom/job/job.h"

#include <string.h>
#include <sys/stat.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/hostname.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/model/amounts.h"
#include "lib/wire/details.h"

bool job_load(struct job *job, const char *path, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);

    *job = (struct job){path, open_folder_at(AT_FDCWD, path), .cell.oom_alarm = -1};
    getrlimit(RLIMIT_NOFILE, &job->file_limit);
    if (!spool_read(job->folder, SPOOL_ORDER, CODEC(spooled_run), &job->spooled, error)
        || !(job->layout = layout_parse(job_attribute(job, "exec_host") ?: "", error)))
        return false;
    job->index = (unsigned)attrs_get_number(&job->spooled.order.job, DETAIL_SHARE_INDEX, 0);
    cell_init(&job->cell, &job->spooled.settings, name);
    return job->index < job->layout->node_count
        || fail(error, PBSE_PROTOCOL, "the order is for a node that the job does not have");
}

const char *job_attribute(const struct job *job, const char *name)
{
    return attribute_value(&job_attributes, &job->spooled.order.job, name);
}

int64_t job_resource(const struct job *job, const char *name)
{
    g_autofree char *full_name = g_strconcat("Resource_List.", name, NULL);

    return attribute_number(&job_attributes, &job->spooled.order.job, full_name, 0);
}

int64_t job_limit(const struct job *job, const char *name)
{
    static const struct attr switches[] = {
        {SETTING_IGNORE_WALLTIME, "walltime"},
        {SETTING_IGNORE_CPUT, "cput,pcput"},
        {SETTING_IGNORE_VMEM, "vmem,pvmem,h_vmem"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (list_contains(switches[i].value, name)
            && job_setting_is_on(job, switches[i].name, false))
            return 0;
    return job_resource(job, name);
}

int64_t job_memory_limit(const struct job *job)
{
    return job_setting_is_on(job, SETTING_IGNORE_MEM, false)
             ? 0
             : attrs_get_number(&job->spooled.order.job, DETAIL_SHARE_MEMORY, 0);
}

bool job_is_interactive(const struct job *job)
{
    return attrs_is_true(&job->spooled.order.job, "interactive");
}

bool job_is_time_shared(const struct job *job)
{
    return attrs_get(&job->spooled.order.job, DETAIL_TURNS) != NULL;
}

bool job_is_rerunnable(const struct job *job)
{
    return text_equal(job_attribute(job, "Rerunable"), "True");
}

const char *job_variable(const struct job *job, const char *name)
{
    return attrs_get(&job->spooled.order.environment, name);
}

const char *job_setting(const struct job *job, const char *name)
{
    return attrs_get(&job->spooled.settings, name);
}

bool job_setting_is_on(const struct job *job, const char *name, bool fallback)
{
    return job_setting(job, name) ? attrs_is_true(&job->spooled.settings, name) : fallback;
}

mode_t job_umask(const struct job *job, mode_t fallback)
{
    const char *mask = job_attribute(job, "umask");

    return mask ? (mode_t)g_ascii_strtoull(mask, NULL, 8) : fallback;
}

mode_t job_output_umask(const struct job *job)
{
    return job_umask(job,
                     (mode_t)attrs_get_number(&job->spooled.settings, SETTING_OUTPUT_UMASK, 077));
}

/* In hundredths; or 0 for a job that has its CPUs to itself. */
static int64_t cpu_quota(const struct job *job)
{
    int64_t cpus = attrs_get_number(&job->spooled.order.job, DETAIL_SHARE_CPUS, 0);
    g_autoptr(GArray) indices = ranges_parse(job_attribute(job, DETAIL_SHARE_CPU_INDICES) ?: "");

    return indices && cpus < indices->len * AMOUNT_ONE ? cpus : 0;
}

bool job_confine(struct job *job, GError **error)
{
    g_autoptr(GArray) denied = g_array_new(FALSE, FALSE, sizeof(dev_t));
    struct stat device;

    ATTRS_FOREACH (each, &job->spooled.settings)
        if (text_equal(each.name, SETTING_DENIED_DEVICE) && stat(each.value, &device) == 0
            && S_ISCHR(device.st_mode))
            g_array_append_val(denied, device.st_rdev);
    return cell_make(&job->cell,
                     &(struct allotment){job_setting(job, SETTING_CPUS),
                                         job_setting(job, SETTING_MEMORY_NODES), cpu_quota(job),
                                         job_memory_limit(job), denied, job_is_time_shared(job)},
                     error);
}

/* From Shell_Path_List the entry for this node, else the one for any; else the user's own. An
 * account that cannot log in has nevertheless submitted a job. */
static char *choose_shell(const struct job *job)
{
    g_auto(GStrv) entries = g_strsplit(job_attribute(job, "Shell_Path_List") ?: "", ",", -1);
    const char *own = job->user->shell;
    const char *shell =
        !*own || g_str_has_suffix(own, "/nologin") || g_str_has_suffix(own, "/false") ? "/bin/sh"
                                                                                      : own;

    for (char **entry = entries; *entry; entry++) {
        const char *at = strchr(*entry, '@');

        if (at && hostname_equal(at + 1, job_node(job)))
            return g_strndup(*entry, (gsize)(at - *entry));
        shell = at ? shell : *entry;
    }
    return g_strdup(shell);
}

void job_set_user(struct job *job, struct account *user, GArray *groups, gid_t group)
{
    job->user = user;
    job->groups = groups;
    job->group = group;
    job->shell = choose_shell(job);
}

char *job_list_members(const struct attrs *attributes, const char *name)
{
    GString *list = g_string_new(NULL);

    ATTRS_FOREACH (each, attributes)
        if (attrs_member_of(each.name, name))
            g_string_append_printf(list, "%s%s=%s", list->len ? "," : "",
                                   attrs_member_of(each.name, name), each.value);
    return g_string_free(list, FALSE);
}

void job_clear(struct job *job)
{
    g_clear_pointer(&job->user, account_free);
    g_clear_pointer(&job->groups, g_array_unref);
    g_clear_pointer(&job->layout, layout_free);
    cell_clear(&job->cell);
    attrs_clear(&job->variables);
    g_free(job->shell);
    g_free(job->cookie);
    g_free(job->tmpdir);
    spooled_run_clear(&job->spooled);
    fd_close(job->folder);
}
