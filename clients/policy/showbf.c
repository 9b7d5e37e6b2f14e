#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/policy/cells.h"
#include "clients/policy/command.h"
#include "clients/policy/nodes.h"
#include "lib/base/account.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/wire/details.h"

static const struct program program = {
    "showbf",
    "[OPTION]...",
    "Show how many CPUs a job could have at once, and for how long.",
    (const struct flag[]){
        {'A', NULL, "what anybody could have"},
        {'a', "ACCOUNT", "for a job of this account"},
        {'c', "QUEUE", "for a job of this queue"},
        {'d', "DURATION", "only what is free for at least so long"},
        {'f', "PROPERTIES", "only nodes that have these"},
        {'g', "GROUP", "for a job of this group"},
        {'m', "[>=|>|==|<|<=]MB", "only nodes that have so much memory"},
        {'n', "COUNT", "only what has at least so many nodes"},
        {'q', "QOS", "for a job of this QOS"},
        {'r', "COUNT", "only what has at least so many CPUs"},
        {'S', NULL, "node by node"},
        {'u', "USER", "for a job of this user (default: you)"},
        {'v', NULL, "also name the nodes that have nothing to offer"},
        {'M', "MB", .lacks = "offers by memory for each CPU; use qsub --dry-run -l pmem=SIZE"},
        {'p', "PARTITION", .lacks = NO_PARTITIONS},
        MAUI_FLAGS,
    },
};

/* Stands for a user and a group that no reservation admits. */
#define ANYBODY "ALL"

/* So many CPUs of a node are free for so long. */
struct opening {
    const struct object_status *node;
    int64_t cpus;
    int64_t seconds;
    int64_t extra_cpus; /* beyond those that are free for longer */
    bool longest;       /* of the node's */
};

struct wishes {
    int64_t seconds;
    int64_t cpus;
    int64_t nodes;
    const char *features;
    int64_t least_mb;
    int64_t most_mb;
};

static void read_memory(const char *text, struct wishes *wishes)
{
    size_t length = strspn(text, "<>=");
    g_autofree char *test = length ? g_strndup(text, length) : g_strdup(">=");
    bool or_equal = strchr(test, '=') != NULL;
    int64_t mb;

    if (!list_contains(">=,>,==,=,<,<=", test) || !parse_integer(text + length, 0, G_MAXINT32, &mb))
        cli_misuse(&program, "-m takes megabytes, as in 4096 or '>=4096', not '%s'", text);
    if (*test != '<')
        wishes->least_mb = mb + !or_equal;
    if (*test != '>')
        wishes->most_mb = mb - !or_equal;
}

static struct wishes read_wishes(const struct command *command)
{
    struct wishes wishes = {
        command_duration(command, 'd', 0),
        cli_number(&program, &command->arguments, 'r', 0, G_MAXINT32, 0),
        cli_number(&program, &command->arguments, 'n', 0, G_MAXINT32, 0),
        command_value(command, 'f'),
        .most_mb = INT64_MAX,
    };

    if (command_has(command, 'm'))
        read_memory(command_value(command, 'm'), &wishes);
    return wishes;
}

static struct attrs read_credentials(const struct command *command)
{
    static const struct attr flags[] = {
        {"u", "user"}, {"g", "group"}, {"a", "account"}, {"c", "queue"}, {"q", "qos"}};
    const char *user = command_value(command, 'u');
    g_autoptr(Account) account = user ? account_by_name(user) : account_by_uid(getuid());
    bool anybody = command_has(command, 'A');
    struct attrs credentials = {0};

    attrs_set(&credentials, "user", account && !anybody ? account->name : ANYBODY);
    attrs_take(&credentials, "group",
               account && !anybody ? group_name(account->gid) : g_strdup(ANYBODY));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (command_has(command, *flags[i].name))
            attrs_set(&credentials, flags[i].value, command_value(command, *flags[i].name));
    return credentials;
}

static bool node_is_wished_for(const struct object_status *node, const struct wishes *wishes)
{
    int64_t mb = object_megabytes(node, "resources_available.mem");

    return node_has_features(node, wishes->features) && mb >= wishes->least_mb
        && mb <= wishes->most_mb;
}

static void add_openings(GArray *openings, const struct object_status *node,
                         const struct object_status *offer, int64_t least_s)
{
    g_auto(GStrv) items = object_items(offer, OPENING_CPUS);

    for (char **item = items; *item; item++) {
        char *rest;
        int64_t cpus = g_ascii_strtoll(*item, &rest, 10);
        int64_t seconds = g_ascii_strtoll(rest + (*rest == ':'), NULL, 10) ?: ENDLESS;
        int64_t next_cpus = item[1] ? g_ascii_strtoll(item[1], NULL, 10) : 0;

        if (seconds >= least_s)
            g_array_append_vals(
                openings, &(struct opening){node, cpus, seconds, cpus - next_cpus, !item[1]}, 1);
    }
}

/* In the order of the nodes. Those that suit the wishes and have none are added to `taken`. */
static GArray *find_openings(const GPtrArray *nodes, const GPtrArray *offers,
                             const struct wishes *wishes, GPtrArray *taken)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *openings = g_array_new(FALSE, FALSE, sizeof(struct opening));

    for (guint i = 0; i < offers->len; i++)
        g_hash_table_insert(by_name, ((struct object_status *)offers->pdata[i])->name,
                            offers->pdata[i]);
    for (guint i = 0; i < nodes->len; i++) {
        struct object_status *node = nodes->pdata[i];
        const struct object_status *offer = g_hash_table_lookup(by_name, node->name);
        guint before = openings->len;

        if (!node_is_wished_for(node, wishes))
            continue;
        if (offer)
            add_openings(openings, node, offer, wishes->seconds);
        if (openings->len == before)
            g_ptr_array_add(taken, node);
    }
    return openings;
}

static int compare_lengths(const void *a, const void *b)
{
    int64_t x = ((const struct opening *)a)->seconds;
    int64_t y = ((const struct opening *)b)->seconds;

    return (x > y) - (x < y);
}

static void print_window(int64_t cpus, int64_t seconds)
{
    printf("%3" PRId64 " proc%s available ", cpus, plural(cpus));
    if (seconds == ENDLESS)
        puts("with no timelimit");
    else
        printf("for   %11s\n", span_cell(seconds).text);
}

/* The shortest window has all the CPUs, and each longer one those that are left. */
static void print_windows(GArray *openings, const struct wishes *wishes)
{
    int64_t cpus = 0;
    int64_t nodes = 0;
    int64_t shown_s = 0;

    g_array_sort(openings, compare_lengths);
    for (guint i = 0; i < openings->len; i++) {
        cpus += g_array_index(openings, struct opening, i).extra_cpus;
        nodes += g_array_index(openings, struct opening, i).longest;
    }
    for (guint i = 0; i < openings->len && cpus >= wishes->cpus && nodes >= wishes->nodes; i++) {
        const struct opening *opening = &g_array_index(openings, struct opening, i);

        if (opening->seconds != shown_s)
            print_window(cpus, opening->seconds);
        shown_s = opening->seconds;
        cpus -= opening->extra_cpus;
        nodes -= opening->longest;
    }
    if (!shown_s)
        puts("no procs available");
}

static void print_by_node(const GArray *openings, const struct wishes *wishes)
{
    static const char format[] = "%20s %5s %6s %7s %7s   %14s\n";

    printf(format, "HostName", "Procs", "Memory", "Disk", "Swap", "Time Available");
    printf(format, "----------", "-----", "------", "-------", "-------", "--------------");
    for (guint i = 0; i < openings->len; i++) {
        const struct opening *opening = &g_array_index(openings, struct opening, i);

        if (opening->cpus >= wishes->cpus)
            printf("%20s %5" PRId64 " %6" PRId64 " %7s %7s   %14s\n", opening->node->name,
                   opening->cpus,
                   object_megabytes(opening->node, "resources_available.mem")
                       - object_megabytes(opening->node, "resources_assigned.mem"),
                   "-", "-", span_cell(opening->seconds).text);
    }
}

static void print_taken(const GPtrArray *nodes)
{
    for (guint i = 0; i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];
        const char *state = node_maui_state(node);

        printf("%snode %s is unavailable (state '%s'%s)\n", i ? "" : "\n", node->name, state,
               list_contains("Idle,Running", state) ? "; kept for other jobs" : "");
    }
}

static void print_heading(const struct attrs *credentials, int64_t now)
{
    g_autofree char *user = text_printable(attrs_get(credentials, "user"));
    g_autofree char *group = text_printable(attrs_get(credentials, "group"));

    printf("backfill window (user: '%s' group: '%s' partition: ALL) %s\n\n", user, group,
           moment_cell(now).text);
}

static bool show_backfill(struct command *command, GError **error)
{
    command_limit_operands(command, 0);
    command_allow_one_of(command, "nS");

    struct wishes wishes = read_wishes(command);
    g_auto(Attrs) credentials = read_credentials(command);
    g_autoptr(GPtrArray) nodes = nodes_fetch(command->client, error);
    g_autoptr(GPtrArray) offers =
        nodes ? objects_request(command->client, MSG_OPENINGS, &credentials, error) : NULL;

    if (!offers)
        return false;

    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GArray) openings = find_openings(nodes, offers, &wishes, taken);

    print_heading(&credentials, command->now);
    if (command_has(command, 'S'))
        print_by_node(openings, &wishes);
    else
        print_windows(openings, &wishes);
    if (command_has(command, 'v'))
        print_taken(taken);
    putchar('\n');
    return true;
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, show_backfill);
}
