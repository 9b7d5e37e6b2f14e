#include "clients/admin/doctor/daemons.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/local/cluster.h"
#include "lib/base/account.h"
#include "lib/base/daemon.h"
#include "lib/base/files.h"
#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/wire/tcp.h"

#define WANTED_UNITS "/systemd/system/multi-user.target.wants/"

char *shell_word(const char *text)
{
    return text_is_word(text, "/.:_-+@,") ? g_strdup(text) : g_shell_quote(text);
}

char *shell_program(enum program_kind kind, const char *name)
{
    g_autofree char *own = program_path(kind, name);
    g_autofree char *found = g_find_program_in_path(name);

    return shell_word(text_equal(own, found) ? name : own);
}

bool systemd_is_running(void)
{
    return access("/run/systemd/system", F_OK) == 0;
}

bool unit_serves(const char *name, const char *home)
{
    g_autofree char *lasting = g_strconcat("/etc" WANTED_UNITS, name, ".service", NULL);
    g_autofree char *passing = g_strconcat("/run" WANTED_UNITS, name, ".service", NULL);

    return systemd_is_running() && text_equal(home, DEFAULT_PBS_HOME)
        && (access(lasting, F_OK) == 0 || access(passing, F_OK) == 0);
}

static GBytes *read_about(pid_t pid, const char *file)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, file);

    return (pid > 0 ? read_file_at(AT_FDCWD, path) : NULL) ?: g_bytes_new_static("", 0);
}

static GStrv command_line_of(pid_t pid)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GBytes) line = read_about(pid, "cmdline");
    gsize size;
    const char *text = g_bytes_get_data(line, &size);

    for (gsize at = 0; at < size; at += strlen(text + at) + 1)
        g_strv_builder_add(words, text + at);
    return g_strv_builder_end(words);
}

/* A daemon makes its private folder, so that is its user's. */
static struct resident *resident_new(const char *name, const char *home, const char *lock)
{
    g_autofree char *path = g_build_filename(home, lock, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    struct resident resident = {name, g_strdup(home), .pid = daemon_lock_holder(path)};
    g_autoptr(GBytes) status = read_about(resident.pid, "status");
    struct stat file;

    if (g_bytes_get_size(status))
        resident.uid = (uid_t)text_figure(g_bytes_get_data(status, NULL), "Uid:");
    else if (stat(folder, &file) == 0)
        resident.uid = file.st_uid;
    resident.words = command_line_of(resident.pid);
    return g_memdup2(&resident, sizeof resident);
}

static char *user_name(uid_t uid)
{
    g_autoptr(Account) account = account_by_uid(uid);

    return account ? g_strdup(account->name) : g_strdup_printf("uid %u", uid);
}

static struct resident *started_by_pbs_local(struct resident *resident, const char *cluster)
{
    g_autofree char *program = shell_program(PROGRAM_COMMAND, "pbs_local");
    g_autofree char *folder = shell_word(cluster);

    resident->start = g_strdup_printf("%s start %s", program, folder);
    resident->admin = user_name(resident->uid);
    return resident;
}

static void add_option(GString *options, const char *flag, const char *value)
{
    g_autofree char *word = value ? shell_word(value) : NULL;

    if (word)
        g_string_append_printf(options, " %s %s", flag, word);
}

/* systemd cannot restart one that was started by hand. */
static bool belongs_to_unit(const struct resident *resident)
{
    g_autofree char *unit = g_strconcat("/", resident->name, ".service", NULL);
    g_autoptr(GBytes) cgroups = read_about(resident->pid, "cgroup");

    return g_bytes_get_size(cgroups) ? strstr(g_bytes_get_data(cgroups, NULL), unit) != NULL
                                     : unit_serves(resident->name, resident->home);
}

static struct resident *started_with(struct resident *resident, GString *options)
{
    g_autofree char *program = shell_program(PROGRAM_DAEMON, resident->name);

    add_option(options, "-d", text_equal(resident->home, DEFAULT_PBS_HOME) ? NULL : resident->home);
    resident->is_unit = belongs_to_unit(resident);
    resident->start = resident->is_unit ? g_strconcat("systemctl restart ", resident->name, NULL)
                                        : g_strconcat(program, options->str, NULL);
    resident->admin = user_name(resident->is_unit ? 0 : resident->uid);
    return resident;
}

static const char *option_of(const struct resident *resident, const char *flag)
{
    for (char **word = resident->words; *word; word++)
        if (g_str_has_prefix(*word, flag))
            return (*word)[strlen(flag)] ? *word + strlen(flag) + ((*word)[strlen(flag)] == '=')
                                         : word[1];
    return NULL;
}

/* Options are chosen one by one, since its command line may have -t create. */
struct resident *resident_server(const char *home, const char *port)
{
    struct resident *server = resident_new("pbs_server", home, SERVER_LOCK);
    g_autoptr(GString) options = g_string_new(NULL);

    if (home_has_local_cluster(home))
        return started_by_pbs_local(server, home);
    if (g_strv_contains((const char *const *)server->words, "--no-tcp"))
        g_string_append(options, " --no-tcp");
    else
        add_option(options, "-p",
                   option_of(server, "-p")
                       ?: (text_equal(port, G_STRINGIFY(SERVER_PORT)) ? NULL : port));
    if (g_strv_contains((const char *const *)server->words, "--ha"))
        g_string_append(options, " --ha");
    return started_with(server, options);
}

/* Only the mom's user can read the name in the spool. */
static char *node_of(const struct resident *mom)
{
    g_autofree char *path = g_build_filename(mom->home, MOM_SPOOL, SPOOL_NODE, NULL);
    g_autofree char *spooled = mom->pid ? NULL : read_text_at(AT_FDCWD, path);
    const char *name = spooled ? g_strchomp(spooled) : option_of(mom, "-H");

    return g_strdup(name && *name ? name : g_get_host_name());
}

struct resident *resident_mom(const char *home, const char *node, const char *cluster)
{
    struct resident *mom = resident_new("pbs_mom", home, MOM_LOCK);
    g_autoptr(GString) options = g_string_new(NULL);

    mom->node = g_strdup(node) ?: node_of(mom);
    if (cluster)
        return started_by_pbs_local(mom, cluster);
    add_option(options, "-c", option_of(mom, "-c"));
    add_option(options, "--cgroup-root", option_of(mom, "--cgroup-root"));
    add_option(options, "-H", hostname_equal(mom->node, g_get_host_name()) ? NULL : mom->node);
    return started_with(mom, options);
}

struct resident *resident_munged(const char *cluster)
{
    return started_by_pbs_local(resident_new("munged", cluster, MUNGE_SOCKET ".lock"), cluster);
}

void resident_free(struct resident *resident)
{
    g_free(resident->home);
    g_free(resident->node);
    g_strfreev(resident->words);
    g_free(resident->start);
    g_free(resident->admin);
    g_free(resident);
}

bool resident_is_paused(const struct resident *resident)
{
    g_autoptr(GBytes) status = read_about(resident->pid, "status");

    return g_bytes_get_size(status) && strstr(g_bytes_get_data(status, NULL), "\nState:\tT");
}

/* SIGKILL loses nothing, and the next daemon waits for one that is dying of it. */
char *resident_restart(const struct resident *resident)
{
    return resident->pid > 0 && !resident->is_unit
             ? g_strdup_printf("kill -KILL %d && %s", resident->pid, resident->start)
             : g_strdup(resident->start);
}

void resident_advise(const struct resident *resident, struct report *report)
{
    g_autofree char *restart = resident_restart(resident);

    if (resident_is_paused(resident)) {
        report_advice(report, "A signal has stopped it. As %s, let it go on:", resident->admin);
        report_command(report, "kill -CONT %d", resident->pid);
        return;
    }
    report_advice(report, "As %s, %s:", resident->admin,
                  resident->pid ? "restart it, which ends no job" : "start it");
    report_command(report, "%s", restart);
}
