#include "mom/keeper/copiers.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

#define DEFAULT_RCP "scp -Brp -o ConnectTimeout=30 -o ServerAliveInterval=30 --"

char *path_escape(const char *path, const char *wildcards)
{
    GString *escaped = g_string_new(NULL);

    for (; *path; path++) {
        if (g_ascii_isprint(*path) && !g_ascii_isalnum(*path) && !strchr("/._-+,:@", *path)
            && !strchr(wildcards, *path))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *path);
    }
    return g_string_free(escaped, FALSE);
}

/* The error has what it said, on one line. */
static bool run(const struct job *job, char **argv, GError **error)
{
    g_autofree char *home = g_strconcat("HOME=", job->user->home, NULL);
    char *environment[] = {("PATH=" DEFAULT_PATH), home, NULL};
    g_autofree char *complaint = NULL;
    int status;

    if (!g_spawn_sync(NULL, argv, environment,
                      G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &complaint, &status, error))
        return false;

    g_auto(GStrv) words = text_words(g_strdelimit(complaint, "\r\n", ' '));
    g_autofree char *line = g_strjoinv(" ", words);

    return status == 0 || fail(error, PBSE_SYSTEM, "%.500s", *line ? line : "it gave no reason");
}

bool copy_locally(const struct job *job, const char *source, const char *target, GError **error)
{
    return run(job, (char *[]){"cp", "-RHpT", "--", (char *)source, (char *)target, NULL}, error);
}

static bool is_scp(const char *program)
{
    return text_equal(program, "scp") || g_str_has_suffix(program, "/scp");
}

/* With its older protocol, scp hands the path to a shell on the other host. Since OpenSSH 8.7 -s
 * chooses SFTP instead, and -O the older one. */
static bool can_use_sftp(const struct job *job, char **command)
{
    g_autoptr(GError) usage = NULL;

    for (char **word = command; *word; word++)
        if (g_regex_match_simple("^-[346ABCpqRrTv]*O", *word, G_REGEX_RAW, 0))
            return false;
    return run(job, (char *[]){command[0], "-s", NULL}, &usage)
        || !strstr(usage->message, "option -- ");
}

enum direction {
    TO_HOST,
    FROM_HOST
};

/* Only for scp is it known how an odd name has to be written. SFTP takes a target as it is, and a
 * source as a pattern. */
static bool copy_remotely(const struct job *job, enum direction direction, const char *local,
                          const char *host, const char *remote, GError **error)
{
    g_auto(GStrv) command = text_arguments(job_setting(job, SETTING_RCP) ?: DEFAULT_RCP);
    g_autofree char *escaped = path_escape(remote, direction == FROM_HOST ? "*?" : "");
    bool is_odd = is_scp(command[0]) && !text_equal(escaped, remote);
    bool by_sftp = is_odd && can_use_sftp(job, command);
    const char *path = is_odd && (!by_sftp || direction == FROM_HOST) ? escaped : remote;
    g_autofree char *far = g_strconcat(host, *path == '-' ? ":./" : ":", path, NULL);
    g_autoptr(GPtrArray) argv = g_ptr_array_new();

    /* A site's command may not know --. */
    if (*host == '-')
        return fail(error, PBSE_BADHOST, "'%s' is not a host's name", host);
    for (char **word = command; *word; word++)
        g_ptr_array_add(argv, *word);
    if (by_sftp)
        g_ptr_array_insert(argv, 1, "-s");
    g_ptr_array_add(argv, direction == TO_HOST ? (char *)local : far);
    g_ptr_array_add(argv, direction == TO_HOST ? far : (char *)local);
    g_ptr_array_add(argv, NULL);
    if (run(job, (char **)argv->pdata, error))
        return true;
    g_prefix_error(error, "%s %s %s:%s failed: ", command[0], direction == TO_HOST ? "to" : "from",
                   host, remote);
    return false;
}

bool copy_to_host(const struct job *job, const char *source, const char *host, const char *target,
                  GError **error)
{
    return copy_remotely(job, TO_HOST, source, host, target, error);
}

bool copy_from_host(const struct job *job, const char *host, const char *source, const char *target,
                    GError **error)
{
    return copy_remotely(job, FROM_HOST, target, host, source, error);
}
