#include "clients/admin/pbsnodes/view.h"
#include "clients/common/dialect.h"
#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

#define CHANGING "ocrACN"

static const struct program program = {
    "pbsnodes",
    "[-a] [-x | -d | [-S [-j]] [-F json]] [NODE | :PROPERTY]...\n"
    "-l [-n] [STATE] [NODE | :PROPERTY]...\n"
    "[-o | -c | -r] [-N NOTE | -A NOTE] {NODE | :PROPERTY}...",
    "Show nodes, take them offline, or bring them back.",
    (const struct flag[]){
        {'a', NULL, "show every attribute of all nodes (the default)"},
        {'A', "NOTE", "add to the note"},
        {'c', NULL, "bring the nodes back online"},
        {'C', "NOTE", "the same as -N"},
        {'d', NULL, "show what each node's mom last reported"},
        {'F', "json", "write PBS Pro's JSON"},
        {'H', NULL, "take the operands as hosts, which nodes always are"},
        {'j', NULL, "with -S, show jobs and what is free"},
        {'l', NULL, "list nodes that are down or offline, or in STATE: all, up, active, free, ..."},
        {'L', NULL, "cut no column short; none ever is"},
        {'n', NULL, "with -l, add each node's note"},
        {'N', "NOTE", "set the note; '' or n removes it"},
        {'o', NULL, "take the nodes offline; their jobs run on"},
        {'q', NULL, "print no error messages"},
        {'r', NULL, "the same as -c"},
        {'s', "SERVER", "the server to ask"},
        {'S', NULL, "show a line for each node"},
        {'v', NULL, "take the operands as vnodes, which nodes always are"},
        {'x', NULL, "show every attribute, as XML"},
        {'D', "DELIMITER", .lacks = "delimited output; use -F json"},
        {'m', "STATE", .lacks = "power management"},
        {'p', NULL, .lacks = "purging of nodes; use qmgr's delete node"},
        {0},
    },
};

struct task {
    const struct arguments *arguments;
    const struct view *view;
    struct page page;
    bool opened;
};

static const struct view *choose_view(const struct arguments *arguments)
{
    static const struct {
        const char *flags;
        const struct view *view;
    } views[] = {{"ln", &view_lines},      {"x", &view_xml},     {"d", &view_diagnosis},
                 {"j", &view_job_summary}, {"S", &view_summary}, {"F", &view_pro_blocks}};

    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (arguments_have_any(arguments, views[i].flags))
            return views[i].view;
    return dialect_is_pro() ? &view_pro_blocks : &view_blocks;
}

static void show_node(const struct object_status *node, void *context)
{
    struct task *task = context;

    task->view->show(&task->page, node);
}

static GPtrArray *list_suspended(struct client *client, GError **error)
{
    struct condition state = {"job_state", COMPARE_EQ, "S"};
    g_auto(Attrs) options = {0};

    attrs_set(&options, OPTION_TASKS, "True");
    return list_names(
        client, (struct status_args){OBJECT_JOB, .conditions = {1, &state}, .options = options},
        error);
}

static bool open_page(struct client *client, struct task *task, GError **error)
{
    if (!(task->page.server = client_server_name(client, error))
        || (task->view == &view_job_summary
            && !(task->page.suspended = list_suspended(client, error))))
        return false;
    if (task->view->open)
        task->view->open(&task->page);
    task->opened = true;
    return true;
}

static bool show(struct client *client, struct task *task, const char *name, GError **error)
{
    g_auto(GStrv) wanted = g_strsplit(task->view->wanted ?: "", ",", -1);
    struct status_args query = {OBJECT_NODE, (char *)name, {g_strv_length(wanted), wanted}};

    return (task->opened || open_page(client, task, error))
        && client_list(client, query, show_node, task, error);
}

static void keep_note(const struct object_status *node, void *notes)
{
    attrs_append(notes, node->name, attrs_get(&node->attributes, "note") ?: "");
}

static bool amend_node(struct client *client, const struct arguments *arguments, const char *name,
                       const char *old_note, GError **error)
{
    const char *addition = arguments_value(arguments, 'A');
    g_autofree char *longer =
        addition ? g_strconcat(old_note, *old_note ? "; " : "", addition, NULL) : NULL;
    const char *note = longer ?: arguments_value(arguments, 'N') ?: arguments_value(arguments, 'C');
    bool offline = arguments_have(arguments, 'o');
    struct change changes[2];
    u_int count = 0;

    if (offline || arguments_have_any(arguments, "cr"))
        changes[count++] = (struct change){"state", CHANGE_SET, offline ? "offline" : "free"};
    if (note)
        changes[count++] = (struct change){
            "note", *note && !text_equal(note, "n") ? CHANGE_SET : CHANGE_UNSET, (char *)note};
    return call_server(
        client, MSG_MANAGE,
        &(struct manage_args){MANAGE_SET, OBJECT_NODE, (char *)name, {count, changes}}, NULL,
        error);
}

static bool amend(struct client *client, struct task *task, const char *name, GError **error)
{
    struct status_args query = {OBJECT_NODE, (char *)name, {1, (char *[]){"note"}}};
    g_auto(Attrs) notes = {0};

    if (!client_list(client, query, keep_note, &notes, error))
        return false;
    ATTRS_FOREACH (each, &notes)
        if (!amend_node(client, task->arguments, each.name, each.value, error))
            return false;
    return true;
}

static void check_usage(const struct arguments *arguments)
{
    static const char *const conflicts[][2] = {{CHANGING, "adFjlnSx"}, {"o", "cr"},   {"A", "CN"},
                                               {"ln", "dFjSx"},        {"x", "dFjS"}, {"d", "FjS"}};
    const char *format = arguments_value(arguments, 'F');

    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++)
        if (arguments_have_any(arguments, conflicts[i][0])
            && arguments_have_any(arguments, conflicts[i][1]))
            cli_misuse(&program, "conflicting options");
    if (format && g_ascii_strcasecmp(format, "json") != 0)
        cli_misuse(&program, "-F takes json, not '%s'", format);
    if (arguments_have_any(arguments, CHANGING)
        && (!arguments->operand_count
            || g_strv_contains((const char *const *)arguments->operands, "")))
        cli_misuse(&program, "no node is named");
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    struct task task = {
        &arguments,
        choose_view(&arguments),
        {.with_notes = arguments_have(&arguments, 'n'), .json = arguments_have(&arguments, 'F')}};
    char **names = arguments.operands;
    char *everything[] = {"", NULL};
    int status = EXIT_SUCCESS;

    check_usage(&arguments);
    if (arguments_have_any(&arguments, "ln"))
        task.page.selection = selection_named(selection_named(*names) ? *names++ : "");
    for (names = *names ? names : everything; *names; names++) {
        g_autoptr(GError) error = NULL;
        struct client *client = servers_get(&servers, arguments_value(&arguments, 's'), &error);

        if (client
            && (arguments_have_any(&arguments, CHANGING) ? amend : show)(client, &task, *names,
                                                                         &error))
            continue;
        status = EXIT_FAILURE;
        if (error->code == PBSE_UNKNODE)
            elaborate(&error, "%s", *names);
        if (!arguments_have(&arguments, 'q'))
            say_error(error);
        /* A whole document would say that there are no more nodes. */
        if (error->code == PBSE_NOSERVER) {
            task.opened = false;
            break;
        }
    }
    if (task.opened && task.view->close)
        task.view->close(&task.page);
    document_clear(&task.page.document);
    g_clear_pointer(&task.page.suspended, g_ptr_array_unref);
    return cli_finish(status);
}
