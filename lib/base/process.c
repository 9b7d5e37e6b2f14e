#include "lib/base/process.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/units.h"

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    STAT_STATE = 3,
    STAT_PARENT,
    STAT_GROUP,
    STAT_UTIME = 14,
    STAT_CSTIME = 17,
    STAT_VSIZE = 23,
    STAT_RSS
};

static void add_process(GArray *processes, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", name);
    int64_t pid;
    g_autoptr(GBytes) stat =
        parse_integer(name, 1, G_MAXINT, &pid) ? read_file_at(AT_FDCWD, path) : NULL;
    /* The second field is the program's name in brackets, and may hold anything. */
    const char *rest = stat ? strrchr(g_bytes_get_data(stat, NULL) ?: "", ')') : NULL;

    if (!rest)
        return;

    g_auto(GStrv) words = g_strsplit(rest + 2, " ", STAT_RSS);
    gint64 fields[STAT_RSS + 1] = {0};

    for (int i = STAT_STATE; i <= STAT_RSS && words[i - STAT_STATE]; i++)
        fields[i] = g_ascii_strtoll(words[i - STAT_STATE], NULL, 10);

    struct process process = {
        .pid = (pid_t)pid,
        .parent = (pid_t)fields[STAT_PARENT],
        .group = (pid_t)fields[STAT_GROUP],
        .resident_bytes = fields[STAT_RSS] * sysconf(_SC_PAGESIZE),
        .virtual_bytes = fields[STAT_VSIZE],
    };

    for (int i = STAT_UTIME; i <= STAT_CSTIME; i++)
        process.cpu_ms += fields[i] * 1000 / sysconf(_SC_CLK_TCK);
    g_array_append_val(processes, process);
}

GArray *process_all(void)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(struct process));
    g_auto(Fd) proc = open_folder_at(AT_FDCWD, "/proc");
    g_auto(GStrv) names = list_folder(proc);

    for (char **name = names; name && *name; name++)
        add_process(processes, *name);
    return processes;
}

static void add_listed_children(GArray *found, pid_t parent)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", parent);
    g_auto(Fd) tasks = open_folder_at(AT_FDCWD, path);
    g_auto(GStrv) threads = list_folder(tasks);

    for (char **thread = threads; thread && *thread; thread++) {
        g_autofree char *file = g_strconcat(*thread, "/children", NULL);
        g_autoptr(GBytes) list = read_file_at(tasks, file);
        g_auto(GStrv) children =
            g_strsplit(list ? g_bytes_get_data(list, NULL) ?: "" : "", " ", -1);

        for (char **child = children; *child; child++)
            add_process(found, *child);
    }
}

static void add_children_among(GArray *found, pid_t parent, const GArray *all)
{
    for (guint i = 0; i < all->len; i++)
        if (g_array_index(all, struct process, i).parent == parent)
            g_array_append_val(found, g_array_index(all, struct process, i));
}

GArray *process_descendants(void)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct process));
    /* A kernel built without CONFIG_PROC_CHILDREN leaves only the slow way. */
    g_autoptr(GArray) all = access("/proc/thread-self/children", R_OK) == 0 ? NULL : process_all();

    for (guint next = 0; next <= found->len; next++) {
        pid_t parent = next ? g_array_index(found, struct process, next - 1).pid : getpid();

        if (all)
            add_children_among(found, parent, all);
        else
            add_listed_children(found, parent);
    }
    return found;
}

char *process_read(pid_t pid, const char *file)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, file);

    return read_text_at(AT_FDCWD, path);
}

void process_signal_descendants(int signal)
{
    g_autoptr(GArray) descendants = process_descendants();

    for (guint i = 0; i < descendants->len; i++)
        kill(g_array_index(descendants, struct process, i).pid, signal);
}

void process_reset_signals(void)
{
    sigset_t none;

    for (int each = 1; each < NSIG; each++)
        signal(each, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

int process_shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

pid_t process_newest(void)
{
    g_autofree char *text = read_text_at(AT_FDCWD, "/proc/loadavg");
    const char *last = text ? strrchr(text, ' ') : NULL;

    return last ? (pid_t)g_ascii_strtoll(last, NULL, 10) : 0;
}
