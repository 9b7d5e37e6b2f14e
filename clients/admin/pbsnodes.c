#include <stdio.h>

#include "clients/common/display.h"
#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

static const struct program program = {
    "pbsnodes",
    "[-a] [-x] [NODE | :PROPERTY]...\n"
    "-l [-n] [STATE] [NODE | :PROPERTY]...\n"
    "[-o | -c | -r] [-N NOTE] {NODE | :PROPERTY}...",
    "Show nodes, take them offline, or bring them back.",
    (const struct flag[]){
        {'a', NULL, "show every attribute of all nodes (the default)"},
        {'c', NULL, "bring the nodes back online"},
        {'l', NULL, "list nodes that are down or offline, or in STATE: all, up, active, free, ..."},
        {'n', NULL, "with -l, add each node's note"},
        {'N', "NOTE", "set the note; '' or n removes it"},
        {'o', NULL, "take the nodes offline; their jobs run on"},
        {'q', NULL, "print no error messages"},
        {'r', NULL, "the same as -c"},
        {'s', "SERVER", "the server to ask"},
        {'x', NULL, "show every attribute, as XML"},
        {'A', "NOTE", .lacks = "way to append to a note; -N replaces it"},
        {'d', NULL, .lacks = "diagnosis of moms"},
        {'m', "STATE", .lacks = "power management"},
        {0},
    },
};

/* The words of -l, and the states that each stands for. */
static const struct selection {
    const char *word;
    const char *states;
    bool inverse;
} selections[] = {
    {"", "down,offline"},
    {"all", "", true},
    {"up", "down,offline", true},
    {"active", "job-exclusive"},
    {"free", "free"},
    {"down", "down"},
    {"offline", "offline"},
    {"job-exclusive", "job-exclusive"},
    {"busy", "busy"},
    {"unknown", "state-unknown"},
};

struct task {
    const struct arguments *arguments;
    const struct selection *selection;
    bool xml_open;
};

static const struct selection *find_selection(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++)
        if (text_equal(selections[i].word, word))
            return &selections[i];
    return NULL;
}

static void show_line(const struct object_status *node, void *context)
{
    const struct task *task = context;
    const char *state = attrs_get(&node->attributes, "state") ?: "";
    const char *note =
        arguments_have(task->arguments, 'n') ? attrs_get(&node->attributes, "note") : NULL;
    g_autofree char *printable_note = text_printable(note ?: "");
    g_auto(GStrv) states = g_strsplit(state, ",", -1);
    bool matches = false;

    for (char **each = states; *each; each++)
        matches |= list_contains(task->selection->states, *each);
    if (matches != task->selection->inverse)
        printf(note ? "%-20s %-26s %s\n" : "%-20s %s%s\n", node->name, state, printable_note);
}

static void show_block(const struct object_status *node, void *context)
{
    g_auto(Attrs) values = display_values(&node_attributes, &node->attributes, true);

    puts(node->name);
    ATTRS_FOREACH (each, &values)
        printf("     %s = %s\n", each.name, each.value);
    putchar('\n');
}

static void open_xml(struct task *task)
{
    if (!task->xml_open)
        fputs("<Data>", stdout);
    task->xml_open = true;
}

static void show_xml(const struct object_status *node, void *task)
{
    open_xml(task);
    display_xml(&node_attributes, node, "Node", "name");
}

static bool show(struct client *client, struct task *task, const char *name, GError **error)
{
    struct status_args query = {
        OBJECT_NODE, (char *)name, {task->selection ? 2 : 0, (char *[]){"state", "note"}}};

    return client_list(client, query,
                       task->selection                        ? show_line
                       : arguments_have(task->arguments, 'x') ? show_xml
                                                              : show_block,
                       task, error);
}

static bool amend(struct client *client, struct task *task, const char *name, GError **error)
{
    const char *note = arguments_value(task->arguments, 'N');
    bool offline = arguments_have(task->arguments, 'o');
    g_autoptr(GPtrArray) names =
        list_names(client, (struct status_args){OBJECT_NODE, (char *)name}, error);
    struct change changes[2];
    u_int count = 0;

    if (offline || arguments_have_any(task->arguments, "cr"))
        changes[count++] = (struct change){"state", CHANGE_SET, offline ? "offline" : "free"};
    if (note)
        changes[count++] = (struct change){
            "note", *note && !text_equal(note, "n") ? CHANGE_SET : CHANGE_UNSET, (char *)note};
    for (guint i = 0; names && i < names->len; i++)
        if (!call_server(
                client, MSG_MANAGE,
                &(struct manage_args){MANAGE_SET, OBJECT_NODE, names->pdata[i], {count, changes}},
                NULL, error))
            return false;
    return names != NULL;
}

static void check_usage(const struct arguments *arguments)
{
    bool changing = arguments_have_any(arguments, "ocrN");

    if ((changing && arguments_have_any(arguments, "alnx"))
        || (arguments_have(arguments, 'o') && arguments_have_any(arguments, "cr"))
        || (arguments_have_any(arguments, "ln") && arguments_have(arguments, 'x')))
        cli_misuse(&program, "conflicting options");
    if (changing
        && (!arguments->operand_count
            || g_strv_contains((const char *const *)arguments->operands, "")))
        cli_misuse(&program, "no node is named");
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    struct task task = {&arguments};
    char **names = arguments.operands;
    char *everything[] = {"", NULL};
    int status = EXIT_SUCCESS;

    check_usage(&arguments);
    if (arguments_have_any(&arguments, "ln"))
        task.selection = find_selection(find_selection(*names) ? *names++ : "");
    for (names = *names ? names : everything; *names; names++) {
        g_autoptr(GError) error = NULL;
        struct client *client = servers_get(&servers, arguments_value(&arguments, 's'), &error);

        if (client
            && (arguments_have_any(&arguments, "ocrN") ? amend : show)(client, &task, *names,
                                                                       &error))
            continue;
        status = EXIT_FAILURE;
        if (error->code == PBSE_UNKNODE)
            elaborate(&error, "%s", *names);
        if (!arguments_have(&arguments, 'q'))
            say_error(error);
        if (error->code == PBSE_NOSERVER)
            break;
    }
    if (arguments_have(&arguments, 'x') && (task.xml_open || status == EXIT_SUCCESS)) {
        open_xml(&task);
        puts("</Data>");
    }
    return cli_finish(status);
}
