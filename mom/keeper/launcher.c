/* pbs_launch: the step between a job's login shell and its script. It runs as the user, and links
 * only the C library because it starts once for every job.
 *
 * Its argument is a file of strings, each ended by a NUL: the folder of the batch commands; names
 * and values of variables; an empty string; and the script's command line. It empties the file,
 * which tells the keeper that the script was reached. */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static void restore_environment(FILE *file)
{
    const char *commands = next_string(file);
    const char *path = getenv("PATH");
    char *longer;

    if (commands && !(path && is_on_path(commands, path))
        && asprintf(&longer, "%s:%s", commands, path ?: "/usr/bin:/bin") >= 0)
        setenv("PATH", longer, 1);
    for (const char *name; (name = next_string(file)) && *name;)
        setenv(name, next_string(file) ?: "", 1);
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
    restore_environment(file);

    char **command = read_command(file);

    if (truncate(argv[1], 0) < 0)
        give_up("empty", argv[1]);
    if (!freopen("/dev/null", "r", stdin))
        give_up("open", "/dev/null");
    execvp(command[0] ?: "", command);
    give_up("run the script's interpreter", command[0] ?: "");
}
