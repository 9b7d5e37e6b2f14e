#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "clients/policy/cells.h"
#include "clients/policy/command.h"
#include "clients/policy/nodes.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

static const struct program program = {
    "setres",
    "[OPTION]... ALL | HOST-REGEX... | TASKS==COUNT",
    "Reserve whole nodes. For operators and managers.",
    (const struct flag[]){
        {'a', "ACCOUNTS", "accounts whose jobs may use it, parted by colons"},
        {'c', "QUEUES", "queues whose jobs may use it"},
        {'d', "DURATION", "how long it lasts (default: until it is released)"},
        {'e', "TIME", "when it ends"},
        {'f', "PROPERTIES", "take only nodes that have these"},
        {'g', "GROUPS", "groups whose jobs may use it"},
        {'n', "NAME", "call it NAME.0, or NAME.1 if that is taken, and so on"},
        {'q', "QUEUES", "the same as -c"},
        {'Q', "LEVELS", "QOS levels whose jobs may use it"},
        {'s', "TIME", "when it starts: +DURATION, or HH:MM[_MM/DD[/YY]] (default: now)"},
        {'t', "COUNT", "take only so many of the nodes"},
        {'u', "USERS", "users whose jobs may use it"},
        {'A', "ACCOUNT", .lacks = "charging for reservations"},
        {'j', "FEATURES", .lacks = "access to reservations by a job's features"},
        {'N', "SET", .lacks = "node sets; use -f"},
        {'p', "PARTITION", .lacks = NO_PARTITIONS},
        {'r', "RESOURCES", .lacks = "reservations of part of a node"},
        {'x', "FLAGS", .lacks = "flags for reservations"},
        MAUI_FLAGS,
    },
};

/* Without -n, it is named after the first entry of these. */
static const struct attr access_flags[] = {{"u", "acl_users"},    {"g", "acl_groups"},
                                           {"a", "acl_accounts"}, {"c", "acl_queues"},
                                           {"q", "acl_queues"},   {"Q", "acl_qos"}};

/* HH[:MM[:SS]][_MM[/DD[/YY]]], where the date's missing parts are today's. */
static bool parse_clock_time(const char *text, int64_t now, int64_t *when)
{
    static const char *const clocks[] = {"%H:%M:%S", "%H:%M", "%H"};
    static const char *const dates[] = {"", "_%m/%d/%y", "_%m/%d/%Y", "_%m/%d", "_%m"};

    for (size_t i = 0; i < G_N_ELEMENTS(clocks) * G_N_ELEMENTS(dates); i++) {
        g_autofree char *form =
            g_strconcat(clocks[i / G_N_ELEMENTS(dates)], dates[i % G_N_ELEMENTS(dates)], NULL);
        struct tm fields;
        char iso[40];

        localtime_r(&(time_t){now}, &fields);
        fields.tm_min = fields.tm_sec = 0;
        if (text_equal(strptime(text, form, &fields), "")
            && strftime(iso, sizeof iso, "%Y-%m-%d %H:%M:%S", &fields))
            return parse_iso_date(iso, when);
    }
    return false;
}

static int64_t read_time(const struct command *command, int key, int64_t fallback)
{
    const char *text = command_value(command, key);
    int64_t when = fallback;

    if (text && (*text == '+' || text_equal(text, "NOW")))
        return command->now + (*text == '+' ? command_duration(command, key, 0) : 0);
    if (text && !parse_clock_time(text, command->now, &when) && !parse_iso_date(text, &when))
        cli_misuse(&program,
                   "-%c takes a time such as +5:00:00, 14:30_06/20 or 2027-06-20T14:30, not '%s'",
                   key, text);
    return when;
}

static bool set_period(const struct command *command, struct attrs *settings, GError **error)
{
    int64_t start = read_time(command, 's', command->now);
    int64_t end =
        read_time(command, 'e', time_after(start, command_duration(command, 'd', ENDLESS)));

    if (end <= MAX(start, command->now)) {
        g_autofree char *date = format_date(end);

        fail(error, PBSE_IVALREQ, "cannot create reservation (invalid timeframe)");
        return explain(error, "It would end on %s, which is %s", date,
                       end <= start ? "no later than its start" : "past");
    }
    if (start < command->now)
        say_warning("its start, %s, is past, so it begins at once", moment_cell(start).text);
    attrs_set_number(settings, "start", start);
    if (end != ENDLESS)
        attrs_set_number(settings, "end", end);
    return true;
}

static void set_access(const struct command *command, struct attrs *settings)
{
    for (guint i = 0; i < command->arguments.flags->len; i++) {
        const struct given_flag *flag = arguments_flag(&command->arguments, i);

        for (size_t k = 0; k < G_N_ELEMENTS(access_flags); k++) {
            const char *before = attrs_get(settings, access_flags[k].value);

            if (flag->key == *access_flags[k].name)
                attrs_setf(settings, access_flags[k].value, "%s%s%s", before ?: "",
                           before ? "," : "", g_strdelimit(flag->value, ":", ','));
        }
    }
}

/* As in Maui, it need only match part of a name, in any case. */
static bool select_by_pattern(const GPtrArray *nodes, const char *pattern, bool *selected,
                              GError **error)
{
    regex_t regex;
    guint matches = 0;

    if (!*pattern || regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return fail(error, PBSE_IVALREQ, "cannot interpret regular expression '%s'", pattern);
    for (guint i = 0; i < nodes->len; i++)
        if (regexec(&regex, ((struct object_status *)nodes->pdata[i])->name, 0, NULL, 0) == 0) {
            selected[i] = true;
            matches++;
        }
    regfree(&regex);
    if (matches > 1 && objects_find(nodes, pattern))
        say_warning("'%s' matches %u nodes; '^%s$' matches only that one", pattern, matches,
                    pattern);
    return matches || fail(error, PBSE_UNKNODE, "no node matches '%s'", pattern);
}

struct choice {
    bool all;
    int64_t least; /* of nodes */
    int64_t count; /* or 0 for as many as there are */
};

static struct choice read_choice(const struct command *command)
{
    const char *first = command->arguments.operands[0];
    int64_t count = cli_number(&program, &command->arguments, 't', 1, G_MAXINT32, 0);

    if (!first && !count)
        cli_misuse(&program, "no node is named");
    if (!first || text_equal(first, "ALL")) {
        command_limit_operands(command, 1);
        return (struct choice){true, count, count};
    }
    if (!g_str_has_prefix(first, "TASKS==") && !g_str_has_prefix(first, "TASKS>="))
        return (struct choice){false, count, count};
    command_limit_operands(command, 1);
    if (count || !parse_integer(first + strlen("TASKS=="), 1, G_MAXINT32, &count))
        cli_misuse(&program, "'%s' needs a count of nodes from 1 up, and no -t", first);
    return (struct choice){true, count, strchr(first, '>') ? 0 : count};
}

static bool set_nodes(const struct command *command, struct choice choice, struct attrs *settings,
                      GError **error)
{
    const char *features = command_value(command, 'f');
    g_autoptr(GPtrArray) nodes = nodes_fetch(command->client, error);

    if (!nodes)
        return false;

    g_autofree bool *selected = g_new0(bool, nodes->len + 1);
    g_autoptr(GString) names = g_string_new(NULL);
    int64_t count = 0;

    for (char **pattern = command->arguments.operands; !choice.all && *pattern; pattern++)
        if (!select_by_pattern(nodes, *pattern, selected, error))
            return false;
    for (guint i = 0; i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];

        if ((choice.all || selected[i]) && node_has_features(node, features))
            g_string_append_printf(names, "%s%s", count++ ? "," : "", node->name);
    }
    if (count < MAX(choice.least, 1))
        return fail(error, PBSE_RESCUNAV,
                    "cannot create reservation: it needs %" PRId64 " node%s, and %" PRId64
                    " would do",
                    MAX(choice.least, 1), plural(MAX(choice.least, 1)), count);
    attrs_set(settings, "nodes", choice.all && !features ? "ALL" : names->str);
    if (choice.count)
        attrs_set_number(settings, "node_count", choice.count);
    return true;
}

static char *choose_name(const struct command *command, const struct attrs *settings,
                         GError **error)
{
    g_autofree char *stem = g_strdup(command_value(command, 'n'));
    g_autoptr(GPtrArray) others =
        objects_fetch(command->client, (struct status_args){OBJECT_RESERVATION}, "start", error);

    for (size_t i = 0; !stem && i < G_N_ELEMENTS(access_flags); i++) {
        const char *list = attrs_get(settings, access_flags[i].value);

        stem = list ? g_strndup(list, strcspn(list, ",@")) : NULL;
    }
    for (guint number = 0; others; number++) {
        g_autofree char *name = g_strdup_printf("%s.%u", stem ?: "SYSTEM", number);

        if (!objects_find(others, name))
            return g_steal_pointer(&name);
    }
    return NULL;
}

static bool create(struct client *client, char *name, const struct attrs *settings, GError **error)
{
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(struct change));

    ATTRS_FOREACH (each, settings)
        g_array_append_vals(changes,
                            &(struct change){(char *)each.name, CHANGE_SET, (char *)each.value}, 1);
    return call_server(
        client, MSG_MANAGE,
        &(struct manage_args){
            MANAGE_CREATE, OBJECT_RESERVATION, name, {changes->len, (void *)changes->data}},
        NULL, error);
}

/* A task of Maui's is a whole node here. */
static bool report(struct client *client, const char *name, GError **error)
{
    g_autoptr(Object) made =
        object_fetch(client, OBJECT_RESERVATION, name, "assigned_nodes", error);

    if (!made)
        return false;

    g_auto(GStrv) nodes = object_items(made, "assigned_nodes");
    guint count = g_strv_length(nodes);

    printf("reservation created\n\n\nreservation '%s' created on %u node%s (%u tasks)\n",
           made->name, count, plural(count), count);
    for (char **node = nodes; *node; node++)
        printf("%s:1\n", *node);
    putchar('\n');
    return true;
}

static bool set_reservation(struct command *command, GError **error)
{
    struct choice choice = read_choice(command);
    g_auto(Attrs) settings = {0};

    command_allow_one_of(command, "de");
    set_access(command, &settings);
    if (!set_period(command, &settings, error) || !set_nodes(command, choice, &settings, error))
        return false;

    g_autofree char *name = choose_name(command, &settings, error);

    return name && create(command->client, name, &settings, error)
        && report(command->client, name, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, set_reservation);
}
