/* pbs_launch: the step between a job's login shell and its script. It runs as the user, and links
 * only the C library because it starts once for every job.
 *
 * Its argument is a file of strings, each ended by a NUL: the PATH that the job was submitted with,
 * if any; the folder of the batch commands; the file for standard input; names and values of
 * variables to set; an empty string; the same for defaults; an empty string; and the script's
 * command line. It empties the file, which tells the keeper that the script was reached. */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mom/job/roomy_exec.h"

/* As a shell reports a command that it cannot run, or cannot find. */
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127
};

_Noreturn static void give_up(const char *doing, const char *name)
{
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;

    fprintf(stderr, "=>> PBS: cannot %s %s: %s\n", doing, name, strerror(errno));
    _exit(status);
}

/* NULL at the end of the file. */
static char *next_string(FILE *file)
{
    char *string = NULL;

    if (getdelim(&string, &(size_t){0}, '\0', file) > 0)
        return string;
    free(string);
    return NULL;
}

static bool is_on_path(const char *folder, const char *path)
{
    size_t length = strlen(folder);

    for (const char *at = path; (at = strstr(at, folder)); at++)
        if ((at == path || at[-1] == ':') && (at[length] == ':' || at[length] == '\0'))
            return true;
    return false;
}

/* Adds to a path the folders of another that it lacks. Says whether there were any. */
static bool extend_path(char **path, const char *other)
{
    char *folders = strdup(other);
    bool extended = false;

    for (char *rest = folders, *folder, *longer; (folder = strsep(&rest, ":"));) {
        if (!*folder || is_on_path(folder, *path) || asprintf(&longer, "%s:%s", *path, folder) < 0)
            continue;
        free(*path);
        *path = longer;
        extended = true;
    }
    free(folders);
    return extended;
}

/* Debian's /etc/profile sets PATH anew, which would undo qsub -V for programs in a virtual
 * environment. A profile that only adds to it has its way. */
static void restore_path(const char *passed)
{
    if (!passed || !*passed)
        return;

    const char *now = getenv("PATH") ?: "";
    char *trial = strdup(now);
    char *restored = strdup(passed);

    if (trial && restored && extend_path(&trial, passed)) {
        extend_path(&restored, now);
        setenv("PATH", restored, 1);
    }
    free(trial);
    free(restored);
}

static void put_on_path(const char *commands)
{
    const char *path = getenv("PATH");
    char *longer;

    if (commands && !(path && is_on_path(commands, path))
        && asprintf(&longer, "%s:%s", commands, path ?: "/usr/bin:/bin") >= 0)
        setenv("PATH", longer, 1);
}

static bool is_in_parameter_file(const char *folder, const char *parameter)
{
    size_t length = strlen(parameter);
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    char *path;
    FILE *file = asprintf(&path, "%s/%s/mca-params.conf", getenv("HOME") ?: "", folder) < 0
                   ? NULL
                   : fopen(path, "re");

    while (file && !found && getline(&line, &size, file) > 0) {
        const char *start = line + strspn(line, " \t");

        found = strncmp(start, parameter, length) == 0 && strchr(" \t=", start[length]);
    }
    if (file)
        fclose(file);
    return found;
}

/* A variable would win over Open MPI's file in the user's home, and over Hydra's other name. */
static bool user_has_chosen(const char *name)
{
    static const size_t prefix = sizeof "OMPI_MCA_" - 1;

    if (strncmp(name, "OMPI_MCA_", prefix) == 0)
        return is_in_parameter_file(".openmpi", name + prefix);
    if (strncmp(name, "PRTE_MCA_", prefix) == 0)
        return is_in_parameter_file(".prte", name + prefix);
    return getenv("HYDRA_LAUNCHER") || getenv("HYDRA_BOOTSTRAP");
}

static void set_variables(FILE *file, bool are_defaults)
{
    for (const char *name; (name = next_string(file)) && *name;) {
        const char *value = next_string(file) ?: "";

        if (!are_defaults || !user_has_chosen(name))
            setenv(name, value, !are_defaults);
    }
}

static char **read_command(FILE *file)
{
    char **words = NULL;

    for (size_t count = 0; !count || words[count - 1]; count++) {
        if (!(words = reallocarray(words, count + 1, sizeof *words)))
            give_up("hold", "the script's arguments");
        words[count] = next_string(file);
    }
    return words;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("pbs_launch is run by pbs_keeper, for each job\n", stderr);
        return EXIT_FAILURE;
    }

    FILE *file = fopen(argv[1], "re");

    if (!file)
        give_up("read", argv[1]);
    restore_path(next_string(file));
    put_on_path(next_string(file));

    const char *input = next_string(file) ?: "";

    set_variables(file, false);
    set_variables(file, true);

    char **command = read_command(file);

    if (truncate(argv[1], 0) < 0)
        give_up("empty", argv[1]);
    /* /dev/tty would hide the terminal's own name from tty(1). */
    if (strcmp(input, "/dev/tty") == 0 ? dup2(STDOUT_FILENO, STDIN_FILENO) < 0
                                       : !freopen(input, "r", stdin))
        give_up("open", input);
    roomy_exec(command[0] ?: "", command);
    give_up("run the script's interpreter", command[0] ?: "");
}
