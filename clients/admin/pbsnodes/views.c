/* TORQUE's views of nodes. */
#include <stdio.h>

#include "clients/admin/pbsnodes/view.h"
#include "clients/common/display.h"
#include "lib/base/text.h"
#include "lib/model/node_status.h"

/* The words of -l, and the states that each stands for. */
static const struct selection {
    const char *word;
    const char *states;
    bool inverse;
} selections[] = {
    {"", "down,offline"},
    {"all", "", true},
    {"up", "down,offline", true},
    {"active", "job-exclusive,busy"},
    {"free", "free"},
    {"down", "down"},
    {"offline", "offline"},
    {"job-exclusive", "job-exclusive"},
    {"busy", "busy"},
    {"unknown", "state-unknown"},
};

const struct selection *selection_named(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++)
        if (text_equal(selections[i].word, word))
            return &selections[i];
    return NULL;
}

static void show_line(struct page *page, const struct object_status *node)
{
    const char *state = attrs_get(&node->attributes, "state") ?: "";
    const char *note = page->with_notes ? attrs_get(&node->attributes, "note") : NULL;
    g_autofree char *printable_note = text_printable(note ?: "");
    g_auto(GStrv) states = g_strsplit(state, ",", -1);
    bool matches = false;

    for (char **each = states; *each; each++)
        matches |= list_contains(page->selection->states, *each);
    if (matches != page->selection->inverse)
        printf(note ? "%-20s %-26s %s\n" : "%-20s %s%s\n", node->name, state, printable_note);
}

const struct view view_lines = {"state,note", .show = show_line};

void print_block(const char *name, const struct attrs *attributes)
{
    g_auto(Attrs) values = display_values(&node_attributes, attributes, true);

    puts(name);
    ATTRS_FOREACH (each, &values)
        printf("     %s = %s\n", each.name, each.value);
    putchar('\n');
}

static void show_block(struct page *page, const struct object_status *node)
{
    print_block(node->name, &node->attributes);
}

const struct view view_blocks = {.show = show_block};

static void open_xml(struct page *page)
{
    fputs("<Data>", stdout);
}

static void show_xml(struct page *page, const struct object_status *node)
{
    display_xml(&node_attributes, node, "Node", "name");
}

static void close_xml(struct page *page)
{
    puts("</Data>");
}

const struct view view_xml = {NULL, open_xml, show_xml, close_xml};

static void show_diagnosis(struct page *page, const struct object_status *node)
{
    g_auto(Attrs) items = node_status_items(&node->attributes);

    printf("%s is %s%s\n", node->name, attrs_get(&node->attributes, "state") ?: "",
           items.size ? ". Its mom last reported:" : ", and its mom has not reported");
    ATTRS_FOREACH (each, &items) {
        g_autofree char *item = g_strjoin("=", each.name, each.value, NULL);
        g_autofree char *printable = text_printable(item);

        printf("     %s\n", printable);
    }
    putchar('\n');
}

const struct view view_diagnosis = {"state,status", .show = show_diagnosis};
