#include <signal.h>
#include <stdio.h>

#include "clients/admin/momctl/diagnosis.h"
#include "lib/base/cli.h"
#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

#define STOP_PATIENCE_MS 10000

static const struct program program = {
    "momctl",
    "-d LEVEL | -q NAME | -s [-h NODE[,NODE]...] [-f FILE]",
    "Diagnose a node and its mom. It shows most when it is run on the node.",
    (const struct flag[]){
        {'d', "LEVEL", "diagnose: 0 in brief, 1 with status, 2 configuration, 3 log"},
        {'f', "FILE", "the nodes named in this file"},
        {'h', "NODES", "these nodes, instead of this host"},
        {'q', "NAME", "show one item of the node's status, such as loadave"},
        {'s', NULL, "stop the mom, on this host; its jobs go on"},
        {'c', "JOB"},
        {'C'},
        {'l'},
        {'p', "PORT"},
        {'r', "FILE"},
        {0},
    },
};

static bool check_flags(const struct arguments *arguments, GError **error)
{
    static const struct attr remedies[] = {
        {"c", "A mom drops a job as soon as the server has. Use qdel, or for a job on a node that "
              "is down, qdel -p"},
        {"C", "A mom reports each change at once, and needs no prompting"},
        {"l", "momctl -q cpu_groups shows how a node's CPUs are grouped"},
        {"p", "A mom listens on no port. Name its node with -h"},
        {"r", "Edit " MOM_CONFIG " on the node and restart pbs_mom, which leaves jobs running"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(remedies); i++)
        if (arguments_have_any(arguments, remedies[i].name))
            return fail(error, PBSE_NOSUP, "-%s is not supported", remedies[i].name)
                || explain(error, "%s", remedies[i].value);
    return true;
}

/* In a file, a node is the first word of a line, so that a nodes file will do. */
static GStrv named_nodes(const struct arguments *arguments, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < arguments->flags->len; i++) {
        const struct given_flag *flag = arguments_flag(arguments, i);
        g_auto(GStrv) lines = flag->key == 'f' ? text_read_lines(flag->value, error) : NULL;

        if (flag->key == 'f' && !lines)
            return NULL;
        if (flag->key == 'h')
            g_string_append_printf(list, " %s", flag->value);
        for (char **line = lines; line && *line; line++)
            g_string_append_printf(list, " %.*s", (int)strcspn(*line, " \t"), *line);
    }

    g_auto(GStrv) names = text_words(g_strdelimit(list->str, ",", ' '));

    for (char **name = names; *name; name++)
        if (!hostname_is_valid(*name))
            cli_misuse(&program, "'%s' cannot be a node's name", *name);
    if (!*names)
        cli_misuse(&program, "no node is named");
    return g_steal_pointer(&names);
}

static bool query(const struct subject *subject, const char *name, GError **error)
{
    const char *value = attrs_get(&subject->status, name) ?: attrs_get(&subject->attributes, name);

    if (subject->server_error) {
        *error = g_error_copy(subject->server_error);
        return false;
    }
    if (!value)
        return fail(error, PBSE_NOATTR, "%s has reported no '%s'", subject->name, name)
            || explain(error, "momctl -d 1 -h %s shows all that it has", subject->name);

    g_autofree char *text = text_printable(value);

    printf("%12s: %12s = '%s=%s'\n", subject->name, name, name, text);
    return true;
}

static bool stop(const struct subject *subject, GError **error)
{
    if (!subject->home)
        return fail(error, PBSE_NOSUP, "the mom of %s is not on this host", subject->name)
            || explain(error, "A mom listens on no port. Run momctl -s on the node, or keep jobs "
                              "off it with pbsnodes -o");
    if (!subject->pid)
        return fail(error, PBSE_BADSTATE, "the mom of %s is not running", subject->name);
    if (subject->pid < 0 || kill(subject->pid, SIGTERM) < 0)
        return fail_errno(error, "cannot stop the mom of %s", subject->name);

    g_autofree char *lock = g_build_filename(subject->home, MOM_LOCK, NULL);

    for (int waited_ms = 0; daemon_lock_holder(lock) == subject->pid; waited_ms++, g_usleep(1000))
        if (waited_ms == STOP_PATIENCE_MS)
            return fail(error, PBSE_SYSTEM, "the mom of %s has not stopped", subject->name);
    printf("shutdown request successful on %s\n", subject->name);
    return true;
}

static bool act_on(const struct subject *subject, const struct arguments *arguments)
{
    bool all_well = true;

    for (guint i = 0; i < arguments->flags->len; i++) {
        const struct given_flag *flag = arguments_flag(arguments, i);
        g_autoptr(GError) error = NULL;

        if (flag->key == 'd')
            all_well &= diagnose(subject, cli_number(&program, arguments, 'd', 0, G_MAXINT, 0));
        else if (flag->key == 'q')
            all_well &= query(subject, flag->value, &error);
        else if (flag->key == 's')
            all_well &= stop(subject, &error);
        if (error)
            say_error(error);
    }
    return all_well;
}

/* A server that has failed to answer is not waited for again. */
static bool act_on_all(const struct arguments *arguments, GError **error)
{
    g_autoptr(GError) outage = NULL;
    g_autoptr(Client) client = client_new(NULL, &outage);
    g_autofree char *site = subjects_site(client);
    g_auto(GStrv) names =
        arguments_have_any(arguments, "fh") ? named_nodes(arguments, error) : subjects_here(site);
    bool all_well = names != NULL;

    if (client && arguments_have_any(arguments, "dq")) {
        client_expect_no_restart(client);
        client_server_name(client, &outage);
    }
    for (char **name = names; name && *name; name++) {
        g_auto(Subject) subject = {.server_error = outage ? g_error_copy(outage) : NULL};

        subject_find_home(&subject, site, *name);
        if (!outage && arguments_have_any(arguments, "dq"))
            subject_ask_server(&subject, client);
        all_well &= act_on(&subject, arguments);
    }
    return all_well;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_autoptr(GError) error = NULL;

    if (!check_flags(&arguments, &error)) {
        say_error(error);
        return EXIT_USAGE;
    }
    if (arguments.operand_count)
        cli_misuse(&program, "unexpected argument '%s': name nodes with -h", arguments.operands[0]);
    if (!arguments_have_any(&arguments, "dqs"))
        cli_misuse(&program, "say what to do, as with -d 0");

    bool all_well = act_on_all(&arguments, &error);

    if (error)
        say_error(error);
    return cli_finish(all_well ? EXIT_SUCCESS : EXIT_FAILURE);
}
