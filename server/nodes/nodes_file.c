#include "server/nodes/nodes_file.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/pasted.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/config/changes.h"
#include "server/config/config.h"

#define LONGEST_RANGE 100000

struct entry {
    GStrv words; /* the name, then its settings */
    struct attrs attributes;
};

static void free_entry(void *data)
{
    struct entry *entry = data;

    g_strfreev(entry->words);
    attrs_clear(&entry->attributes);
    g_free(entry);
}

static gboolean tighten(const GMatchInfo *match, GString *line, void *unused)
{
    g_autofree char *kept = g_match_info_expand_references(match, "\\1\\2", NULL);

    g_string_append(line, *kept ? kept : " ");
    return FALSE;
}

/* Blanks around = are allowed, commas between words, and a note in quotes, which TORQUE writes. */
static GStrv split_line(const char *line, GError **error)
{
    g_autoptr(GRegex) loose = g_regex_new(
        "(\"[^\"]*\"|'[^']*')|\\s*(=)\\s*|[,;](?=\\s|$|\\w+\\s*=)", G_REGEX_RAW, 0, NULL);
    g_autofree char *mended = pasted_mend(line, LOOKALIKE_ALL);
    g_autofree char *tight = g_regex_replace_eval(loose, mended, -1, 0, 0, tighten, NULL, error);
    GStrv words = NULL;

    if (tight)
        g_shell_parse_argv(tight, NULL, &words, error);
    return words;
}

/* A size or a count of CPUs may go by the name that a request gives it. */
static char *attribute_named(const char *word)
{
    g_autofree char *name = g_ascii_strdown(word, -1);

    return list_contains("mem,ncpus,ngpus", name) ? g_strconcat("resources_available.", name, NULL)
                                                  : g_strdup(word);
}

static bool parse_settings(struct entry *entry, GPtrArray *warnings, GError **error)
{
    g_auto(Edit) edit = {&node_attributes, ROLE_MANAGER, .effective = &(struct attrs){0},
                         .warnings = warnings};

    if (!hostname_is_valid(entry->words[0])) {
        fail(error, PBSE_IVALREQ, "'%s' is not a host name", entry->words[0]);
        return explain(error, "A line is NAME [np=N] [gpus=N] [PROPERTY]..., and NAME may have one "
                              "range, as in n[01-16]");
    }
    for (char **word = entry->words + 1; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        g_autofree char *name = pair[0] && pair[1] ? attribute_named(pair[0]) : NULL;
        struct change change = name ? (struct change){name, CHANGE_SET, pair[1]}
                                    : (struct change){"properties", CHANGE_ADD, *word};

        if (!edit_apply(&edit, &change, error))
            return false;
    }
    attrs_move(&entry->attributes, &edit.values);
    return true;
}

static bool add_entry(const char *name, char *const *words, GHashTable *entries,
                      GPtrArray *warnings, GError **error)
{
    if (g_hash_table_contains(entries, name))
        return fail(error, PBSE_NODEEXIST, "%s is listed twice", name);

    struct entry *entry = g_memdup2(&(struct entry){g_strdupv((char **)words)}, sizeof *entry);

    g_free(entry->words[0]);
    entry->words[0] = g_strdup(name);
    g_hash_table_insert(entries, entry->words[0], entry);
    return parse_settings(entry, warnings, error);
}

static bool parse_line(const char *line, GHashTable *entries, GPtrArray *warnings, GError **error)
{
    g_auto(GStrv) words = split_line(line, error);
    g_auto(GStrv) parts = words ? g_strsplit_set(words[0], "[]", -1) : NULL;
    g_auto(GStrv) ends = parts && g_strv_length(parts) == 3 ? g_strsplit(parts[1], "-", 2) : NULL;
    int64_t first;
    int64_t last;

    if (!ends || g_strv_length(ends) != 2 || !parse_integer(ends[0], 0, G_MAXINT32, &first)
        || !parse_integer(ends[1], first, first + LONGEST_RANGE, &last))
        return words && add_entry(words[0], words, entries, warnings, error);
    for (int64_t number = first; number <= last; number++) {
        g_autofree char *name = g_strdup_printf("%s%0*" G_GINT64_FORMAT "%s", parts[0],
                                                (int)strlen(ends[0]), number, parts[2]);

        if (!add_entry(name, words, entries, warnings, error))
            return false;
    }
    return true;
}

/* The line speaks for the node's size and properties. Its state and note stay, unless it has them.
 */
static bool apply_entry(struct nodes *nodes, const struct entry *entry, GHashTable *listed,
                        GError **error)
{
    g_autofree char *line = g_strjoinv(" ", entry->words);
    struct node *node = nodes_find(nodes, entry->words[0], NULL);
    g_auto(Attrs) attributes = {0};

    if (!node && text_equal(g_hash_table_lookup(nodes->deleted, entry->words[0]), line))
        return true;
    if (!node && !(node = nodes_create(nodes, entry->words[0], &attributes, error)))
        return false;
    if (!g_hash_table_add(listed, node))
        return fail(error, PBSE_NODEEXIST, "it is listed twice, under two forms of its name");
    if (text_equal(attrs_get(&node->notes, NODE_NOTE_FILE_LINE), line))
        return true;
    attributes = attrs_copy(&node->attributes);
    attrs_set(&attributes, "np", NULL);
    attrs_set(&attributes, "gpus", NULL);
    attrs_set(&attributes, "resources_available.ncpus", NULL);
    attrs_set(&attributes, "resources_available.ngpus", NULL);
    attrs_set(&attributes, "properties", NULL);
    attrs_merge(&attributes, &entry->attributes);
    attrs_set(&node->notes, NODE_NOTE_FILE_LINE, line);
    return node_set_attributes(nodes, node, &attributes, error);
}

static void delete_unlisted(struct nodes *nodes, GHashTable *listed, const char *path,
                            GPtrArray *warnings)
{
    g_autoptr(GPtrArray) unlisted = g_ptr_array_new();

    for (GTreeNode *at = g_tree_node_first(nodes->by_name); at; at = g_tree_node_next(at)) {
        struct node *node = g_tree_node_value(at);

        if (attrs_get(&node->notes, NODE_NOTE_FILE_LINE) && !g_hash_table_contains(listed, node))
            g_ptr_array_add(unlisted, node);
    }
    for (guint i = 0; i < unlisted->len; i++) {
        struct node *node = unlisted->pdata[i];

        add_warning(warnings, "node %s is no longer in %s, %s", node->name, path,
                    node->shares->len ? "but stays because it has jobs" : "so it is deleted");
        if (!node->shares->len) {
            attrs_set(&node->notes, NODE_NOTE_FILE_LINE, NULL);
            nodes_delete(nodes, node, NULL);
        }
    }
}

bool nodes_file_apply(struct nodes *nodes, char *const *lines, const char *path,
                      GPtrArray *warnings, GError **error)
{
    g_autoptr(GHashTable) entries =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    void *entry;

    for (size_t i = 0; lines[i]; i++)
        if (*lines[i] && !parse_line(lines[i], entries, warnings, error)) {
            g_prefix_error(error, "%s, line %zu: ", path, i + 1);
            return false;
        }
    g_hash_table_iter_init(&each, entries);
    while (g_hash_table_iter_next(&each, NULL, &entry))
        if (!apply_entry(nodes, entry, listed, error)) {
            g_prefix_error(error, "%s, node %s: ", path, ((struct entry *)entry)->words[0]);
            return false;
        }
    delete_unlisted(nodes, listed, path, warnings);
    return true;
}
