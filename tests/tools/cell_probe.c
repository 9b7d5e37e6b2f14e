/* cell-probe HUNDREDTHS COMMAND...: runs a command in a cell with that part of one CPU. */
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/cgroups.h"
#include "lib/base/process.h"
#include "lib/base/say.h"
#include "mom/confine/choose.h"

static int run_in(const struct cell *cell, char **command)
{
    pid_t child = cell_fork(cell);
    int status = 0;

    if (child == 0) {
        if (cell_enter(cell, NULL))
            execvp(command[0], command);
        _exit(EXIT_FAILURE);
    }
    return child > 0 && waitpid(child, &status, 0) == child ? process_shell_status(status)
                                                            : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    g_autofree char *name = g_strdup_printf("probe-%d", getpid());
    g_autofree char *delegated = cgroup_step_aside();
    g_autoptr(GError) error = NULL;
    g_auto(Attrs) settings = {0};
    struct cell cell;
    int status = EXIT_FAILURE;

    g_set_prgname("cell-probe");
    if (argc < 3 || !confinement_choose("auto", delegated, name, &settings, &error))
        return EXIT_FAILURE;
    cell_init(&cell, &settings, name);
    if (cell_make(&cell,
                  &(struct allotment){.quota_hundredths = g_ascii_strtoll(argv[1], NULL, 10)},
                  &error))
        status = run_in(&cell, argv + 2);
    cell_remove(&cell, error ? NULL : &error);
    cell_clear(&cell);
    if (error)
        say_error(error);
    return error ? EXIT_FAILURE : status;
}
