/* attribute-pages PAGE: writes the man page of one attribute table, such as pbs_job_attributes. */
#include <stdio.h>

#include "lib/base/text.h"
#include "lib/model/pe.h"
#include "lib/model/value.h"

static const struct page {
    const char *name;
    const struct attribute_table *table;
    const char *summary;
    const char *command;
} pages[] = {
    {"pbs_server_attributes", &server_attributes, "the attributes of the server", "qmgr"},
    {"pbs_queue_attributes", &queue_attributes, "the attributes of a queue", "qmgr"},
    {"pbs_node_attributes", &node_attributes, "the attributes of a node", "qmgr"},
    {"pbs_user_attributes", &user_attributes, "the attributes of a user or a group", "qmgr"},
    {"pbs_account_attributes", &account_attributes, "the attributes of an account", "qmgr"},
    {"pbs_qos_attributes", &qos_attributes, "the attributes of a QOS level", "qmgr"},
    {"pbs_reservation_attributes", &reservation_attributes, "the attributes of a reservation",
     "qmgr"},
    {"pbs_pe_attributes", &pe_attributes, "the attributes of a parallel environment", "qconf"},
    {"pbs_plan_attributes", &resource_plan_attributes, "the attributes of a resource plan", "qmgr"},
    {"pbs_job_attributes", &job_attributes, "the attributes of a job", "qsub"},
    {"pbs_resources", &resource_attributes, "what a job can ask for with -l", "qsub"},
};

/* \& keeps a line that starts with a dot or a quote from being taken for a macro. */
static void print_sentences(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);

    g_string_replace(escaped, "\\", "\\e", 0);

    g_auto(GStrv) sentences = g_strsplit(escaped->str, ". ", -1);

    for (char **sentence = sentences; *sentence; sentence++)
        printf("\\&%s.\n", *sentence);
}

static void print_row(const struct attribute *row)
{
    static const char *const setters[] = {NULL, "Operators and managers may set it",
                                          "Managers may set it", "It cannot be set"};
    g_autofree char *rule = value_rule(row);
    g_autofree char *help =
        g_strconcat(row->flags & ATTRIBUTE_REFUSED ? "Is refused where it would restrict users: "
                    : row->flags & ATTRIBUTE_INERT ? "Has no effect: "
                                                   : "",
                    row->help, NULL);

    printf(".It Cm %s\n", row->name);
    print_sentences(help);
    if (row->setter != ROLE_NOBODY)
        printf("\\&Takes %s.\n", rule);
    if (row->type == TYPE_RESOURCES && row->choices)
        printf("\\&The resources are %s.\n", *row->choices ? row->choices : row->unheeded);
    if (row->fallback && row->setter != ROLE_NOBODY)
        printf("\\&The default is %s.\n", row->fallback);
    if (setters[row->setter])
        print_sentences(setters[row->setter]);
    if (row->flags & ATTRIBUTE_WHILE_RUNNING)
        print_sentences("It can be changed while the job runs");
}

static void print_page(const struct page *page)
{
    g_autofree char *title = g_ascii_strup(page->name, -1);

    printf(".Dd December 25, 2026\n.Dt %s 7\n.Os\n", title);
    printf(".Sh NAME\n.Nm %s\n.Nd %s\n", page->name, page->summary);
    puts(".Sh DESCRIPTION\n.Bl -tag -width Ds");
    for (size_t i = 0; i < page->table->count; i++)
        print_row(&page->table->rows[i]);
    printf(".El\n.Sh SEE ALSO\n.Xr %s 1 ,\n.Xr pbs 7\n", page->command);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        if (text_equal(pages[i].name, argv[1])) {
            print_page(&pages[i]);
            return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    fputs("usage: attribute-pages PAGE\n", stderr);
    return EXIT_FAILURE;
}
