#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/recovery/load.h"
#include "server/recovery/restore.h"

#define PATIENCE_S 60
#define HIGHEST_JOB_NUMBER INT64_C(999999999999)

static const struct program program = {
    "pbs_backup",
    "copy [-d HOME] [-f] [-w SECONDS] FILE\n"
    "check [-d HOME] [-w SECONDS] [COPY]\n"
    "restore [-d HOME] [-f] [-n NUMBER] COPY",
    "Copy the server's store while it runs, check a store or a copy, or restore a copy.",
    (const struct flag[]){
        {'d', "HOME", "the PBS home (default: $PBS_HOME, else " DEFAULT_PBS_HOME ")"},
        {'f', NULL, "replace the FILE, or the store, that is there; a store is kept aside"},
        {'n', "NUMBER", "the number that the next job is to get (default: a safe one)"},
        {'w', "SECONDS", "be killed after being stalled for so long (default: 60)"},
        {0},
    },
};

struct order {
    const char *home;
    const char *store;
    const char *operand;
    bool force;
    int patience_s;
    uint64_t next_job_number;
};

/* A line that says what a sound store holds. */
static char *examine(const char *path, int patience_s, GError **error)
{
    g_autoptr(Store) store = store_open_to_read(path, patience_s, error);
    g_autoptr(Server) server = store ? load_checked(store, SCRUTINY_THOROUGH, error) : NULL;

    if (!server)
        return NULL;

    const struct tally *tally = census_tally(&server->jobs.census, NULL);
    g_autofree char *date = store_copied_at(store) ? format_date(store_copied_at(store)) : NULL;

    return g_strdup_printf(
        "server %s, with %" PRId64 " jobs waiting, %" PRId64 " running and %" PRId64
        " completed%s%s",
        server->config.server_name,
        tally->jobs[JOB_QUEUED] + tally->jobs[JOB_HELD] + tally->jobs[JOB_WAITING],
        tally_running(tally), tally->jobs[JOB_COMPLETE], date ? ", as of " : "", date ?: "");
}

static bool check(const struct order *order, GError **error)
{
    const char *path = order->operand ?: order->store;
    g_autofree char *summary = examine(path, order->patience_s, error);

    if (summary)
        printf("%s is sound: %s\n", path, summary);
    return summary != NULL;
}

/* The copy's trouble is the original's, if it has the same records. */
static char *examine_draft(const struct order *order, const char *draft, GError **error)
{
    g_autoptr(GError) cause = NULL;
    char *summary = examine(draft, 0, &cause);
    g_autofree char *original = summary ? NULL : examine(order->store, order->patience_s, error);

    if (original)
        g_propagate_error(error, g_steal_pointer(&cause));
    return summary;
}

static bool publish(const char *draft, const char *file, GError **error)
{
    g_autofree char *path = g_path_get_dirname(file);
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, path);

    return (folder >= 0 && rename(draft, file) == 0 && fsync(folder) == 0)
        || fail_errno(error, "cannot make %s", file);
}

static bool may_write(const struct order *order, GError **error)
{
    const char *file = order->operand;
    g_autofree char *folder = g_path_get_dirname(file);

    if (store_exists(folder)) {
        fail(error, PBSE_IVALREQ, "%s is a store's own folder", folder);
        return explain(error, "Put the copy elsewhere, and best on another disk");
    }
    if (!g_file_test(file, G_FILE_TEST_EXISTS))
        return true;
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return fail(error, PBSE_IVALREQ, "%s is not a plain file", file);
    if (order->force)
        return true;
    fail(error, PBSE_SYSTEM, "%s exists", file);
    return explain(error,
                   "Choose another name, or add -f to replace it once the new copy is sound");
}

static bool copy(const struct order *order, GError **error)
{
    const char *file = order->operand;
    g_autofree char *draft = g_strconcat(file, ".partial-XXXXXX", NULL);

    if (!may_write(order, error))
        return false;

    g_auto(Fd) made = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0600);

    if (made < 0)
        return fail_errno(error, "cannot make %s", file);

    struct store *store = store_open_to_read(order->store, order->patience_s, error);
    g_autofree char *summary = store && store_copy_and_close(store, draft, file, COPY_BACKUP, error)
                                 ? examine_draft(order, draft, error)
                                 : NULL;

    if (!summary || !publish(draft, file, error)) {
        unlink(draft);
        return false;
    }
    printf("%s is sound: %s\n", file, summary);
    return true;
}

static void tell_of(const struct restoration *done)
{
    printf("%s is restored, and pbs_server may be started.\n", done->copy);
    if (done->aside)
        printf("The old store is kept as %s\n", done->aside);
    printf(
        "Jobs that were submitted since the copy are gone. Any that still run will be killed.\n");
    printf("The next job gets number %" PRIu64 "%s.\n", done->next_job_number,
           done->has_margin ? ", which leaves a margin for numbers that are on no record" : "");
    if (done->has_log)
        printf("Completed, as the accounting log shows them ended or deleted since: %" PRId64 "\n",
               done->ended);
    else
        printf("There is no accounting log to show which jobs have ended since.\n");
    printf("Running, and to fail unless their nodes still have them: %" PRId64 "\n", done->running);
    printf("Held, as they may have run since: %" PRId64 "\n", done->held);
    if (done->held)
        printf(
            "Delete those that have, and release the rest: xargs qrls -h o < %s/" RESTORE_HELD_LIST
            "\n",
            done->home);
}

static bool restore(const struct order *order, GError **error)
{
    struct restoration restoration = {order->home, order->operand, order->force,
                                      order->next_job_number};
    bool restored = restore_store(&restoration, error);

    if (restored)
        tell_of(&restoration);
    g_free(restoration.aside);
    return restored;
}

static const struct verb {
    const char *name;
    bool (*run)(const struct order *order, GError **error);
    const char *foreign_flags;
    bool needs_operand;
} verbs[] = {
    {"copy", copy, "n", true},
    {"check", check, "fn", false},
    {"restore", restore, "w", true},
};

static const struct verb *choose_verb(const struct arguments *arguments)
{
    const struct verb *verb = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (text_equal(verbs[i].name, arguments->operands[0]))
            verb = &verbs[i];
    if (!verb)
        cli_misuse(&program, "say copy, check or restore");
    if (arguments->operand_count > 2)
        cli_misuse(&program, "unexpected argument '%s'", arguments->operands[2]);
    if (verb->needs_operand && arguments->operand_count < 2)
        cli_misuse(&program, "%s needs the name of a file", verb->name);
    for (const char *flag = verb->foreign_flags; *flag; flag++)
        if (arguments_have(arguments, *flag))
            cli_misuse(&program, "-%c is not for %s", *flag, verb->name);
    if (!verb->needs_operand && arguments->operand_count == 2 && arguments_have(arguments, 'd'))
        cli_misuse(&program, "name a home or a copy, not both");
    return verb;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    const struct verb *verb = choose_verb(&arguments);
    g_autofree char *home =
        g_canonicalize_filename(arguments_value(&arguments, 'd') ?: site_home(), NULL);
    g_autofree char *store = g_build_filename(home, SERVER_STORE, NULL);
    const struct order order = {
        home,
        store,
        arguments.operands[1],
        arguments_have(&arguments, 'f'),
        (int)cli_number(&program, &arguments, 'w', 1, G_MAXINT, PATIENCE_S),
        (uint64_t)cli_number(&program, &arguments, 'n', 1, HIGHEST_JOB_NUMBER, 0),
    };
    g_autoptr(GError) error = NULL;

    signal(SIGXFSZ, SIG_IGN);
    if ((sodium_init() >= 0 || fail(&error, PBSE_SYSTEM, "libsodium cannot start"))
        && verb->run(&order, &error))
        return cli_finish(EXIT_SUCCESS);
    say_error(error);
    return EXIT_FAILURE;
}
