#include "lib/qmgr/statement.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/value.h"
#include "lib/qmgr/lexer.h"

struct keyword {
    const char *word;
    int meaning;
};

static const struct keyword verbs[] = {
    {"active", VERB_ACTIVE}, {"create", VERB_CREATE},
    {"delete", VERB_DELETE}, {"exit", VERB_QUIT},
    {"help", VERB_HELP},     {"?", VERB_HELP},
    {"list", VERB_LIST},     {"print", VERB_PRINT},
    {"quit", VERB_QUIT},     {"set", VERB_SET},
    {"unset", VERB_UNSET},   {"import", VERB_IMPORT},
    {"export", VERB_IMPORT}, {NULL},
};

static const struct keyword objects[] = {
    {"server", OBJECT_SERVER},
    {"queues", OBJECT_QUEUE},
    {"nodes", OBJECT_NODE},
    {"resources", OBJECT_RESOURCE},
    {"sched", OBJECT_SCHEDULER},
    {"hooks", OBJECT_HOOK},
    {"pbshooks", OBJECT_HOOK},
    {"users", OBJECT_USER},
    {"groups", OBJECT_GROUP},
    {"accounts", OBJECT_ACCOUNT},
    {"qos", OBJECT_QOS},
    {"reservations", OBJECT_RESERVATION},
    {"pe", OBJECT_PE},
    {"plans", OBJECT_PLAN},
    {NULL},
};

/* Any keyword may be cut short. */
static const struct keyword *find_keyword(const struct keyword *keywords, const char *word)
{
    for (; word && keywords->word; keywords++)
        if (g_ascii_strncasecmp(keywords->word, word, strlen(word)) == 0)
            return keywords;
    return NULL;
}

static bool takes_values(const struct statement *statement)
{
    return statement->verb == VERB_SET || statement->verb == VERB_CREATE;
}

/* Names may be left out, so the next word may already be an attribute. */
static bool at_names(struct lexer lexer, const struct statement *statement)
{
    g_autofree char *word = lexer_name(&lexer);

    if (!word || lexer_at_operator(&lexer))
        return false;

    bool more_words = !lexer_at_end(&lexer) && !lexer_take(&lexer, ",");
    bool changes = statement->verb == VERB_SET || statement->verb == VERB_UNSET;

    if (more_words || statement->verb == VERB_CREATE || statement->verb == VERB_DELETE
        || statement->verb == VERB_ACTIVE)
        return true;
    if (statement->kind == OBJECT_SERVER)
        return !changes && !attribute_find(&server_attributes, word);
    return !changes || !attribute_find(attributes_of(statement->kind), word);
}

static bool parse_names(struct lexer *lexer, struct statement *statement, GError **error)
{
    if (!at_names(*lexer, statement))
        return true;
    do {
        char *name = lexer_name(lexer);

        if (!name)
            return fail(error, PBSE_IVALREQ, "Syntax error: a name is missing after a comma");
        g_ptr_array_add(statement->names, name);
    } while (lexer_take(lexer, ","));
    return true;
}

/* A comma that is not followed by ATTRIBUTE = goes on with a list. */
static bool list_goes_on(struct lexer lexer)
{
    if (!lexer_take(&lexer, ","))
        return false;

    g_autofree char *word = lexer_name(&lexer);

    return word && (*word == '[' || !lexer_at_operator(&lexer));
}

static char *parse_items(struct lexer *lexer, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);

    do {
        g_autofree char *item = lexer_value(lexer, error);

        if (!item)
            return NULL;
        g_string_append_printf(list, "%s%s", list->len ? "," : "", item);
    } while (list_goes_on(*lexer) && lexer_take(lexer, ","));
    return g_strdup(list->str);
}

/* Whether NAME OPERATOR is next. With a table, NAME must be in it. */
static bool at_change(struct lexer lexer, const struct attribute_table *table)
{
    g_autofree char *word = lexer_name(&lexer);

    return word && g_ascii_isalpha(*word) && text_is_word(word, "-_./") && lexer_at_operator(&lexer)
        && (!table || attribute_find(table, word));
}

/* Text may hold WORD=, so there it takes a comma or the name of an attribute to start a change. */
static bool phrase_goes_on(struct lexer lexer, const struct attribute_table *of_text)
{
    bool after_comma = lexer_take(&lexer, ",");

    return !lexer_at_end(&lexer) && !at_change(lexer, after_comma ? NULL : of_text);
}

/* TORQUE's dumps leave blanks unquoted, so a bare value runs up to the next change. */
static char *parse_phrase(struct lexer *lexer, const struct attribute_table *of_text)
{
    const char *start = lexer->at;

    do {
        lexer->at += strspn(lexer->at, " \t,");
        lexer->at += strcspn(lexer->at, " \t,");
    } while (phrase_goes_on(*lexer, of_text));
    return g_strndup(start, (gsize)(lexer->at - start));
}

static char *parse_value(struct lexer *lexer, const struct attribute_table *table, const char *name,
                         GError **error)
{
    const struct attribute *row = attribute_find(table, name);

    if (!row || value_is_list(row) || lexer_at_quote(lexer) || strchr(",", *lexer->at))
        return parse_items(lexer, error);
    return parse_phrase(lexer, row->type == TYPE_TEXT ? table : NULL);
}

static bool parse_change(struct lexer *lexer, struct statement *statement, GError **error)
{
    g_array_append_vals(statement->changes, &(struct change){lexer_name(lexer), CHANGE_UNSET}, 1);

    struct change *change =
        &g_array_index(statement->changes, struct change, statement->changes->len - 1);

    if (!change->name)
        return fail(error, PBSE_IVALREQ, "Syntax error: an attribute's name is missing");
    if (!takes_values(statement))
        return (change->value = g_strdup("")) != NULL;
    change->kind = lexer_take(lexer, "+=") ? CHANGE_ADD
                 : lexer_take(lexer, "-=") ? CHANGE_REMOVE
                                           : CHANGE_SET;
    if (change->kind == CHANGE_SET && !lexer_take(lexer, "=")) {
        fail(error, PBSE_IVALREQ, "Syntax error: %s has no value", change->name);
        return explain(error, "Write: %s = VALUE", change->name);
    }
    return (change->value = parse_value(lexer, attributes_of(statement->kind), change->name, error))
        != NULL;
}

static bool parse_changes(struct lexer *lexer, struct statement *statement, GError **error)
{
    bool allowed = statement->verb != VERB_DELETE && statement->verb != VERB_ACTIVE;

    for (bool more = allowed && !lexer_at_end(lexer); more;
         more = lexer_take(lexer, ",") || at_change(*lexer, NULL))
        if (!parse_change(lexer, statement, error))
            return false;
    if (!lexer_at_end(lexer)) {
        fail(error, PBSE_IVALREQ, "Syntax error at: %s", lexer->at);
        return explain(error,
                       "Put a value that has blanks in quotes, and commas between attributes");
    }
    if (!statement->changes->len && (statement->verb == VERB_SET || statement->verb == VERB_UNSET))
        return fail(error, PBSE_IVALREQ, "Syntax error: no attribute is named");
    return true;
}

static void clear_change(void *data)
{
    codec_clear(CODEC(change), data);
}

bool statement_parse(const char *text, struct statement *statement, GError **error)
{
    struct lexer lexer = {text};

    /* As in a transcript of a session. */
    lexer_take(&lexer, "Qmgr:");

    g_autofree char *first = lexer_name(&lexer);
    g_autofree char *second = lexer_name(&lexer);
    const struct keyword *verb = find_keyword(verbs, first);
    const struct keyword *object = find_keyword(objects, second);

    statement->names = g_ptr_array_new_with_free_func(g_free);
    statement->changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    g_array_set_clear_func(statement->changes, clear_change);
    if (!verb) {
        fail(error, PBSE_IVALREQ, "Illegal operation: %s", first ?: text);
        return explain(
            error,
            "The operations are create, delete, set, unset, list, print, active, help and quit");
    }
    statement->verb = verb->meaning;
    if (statement->verb == VERB_QUIT || statement->verb == VERB_HELP
        || statement->verb == VERB_IMPORT)
        return true;
    if (!object) {
        fail(error, PBSE_IVALREQ, second ? "Illegal object type: %s." : "No object type given%s",
             second ?: "");
        return explain(error, "The objects are server, queue, node, user, group, account, qos, "
                              "reservation, plan, pe, resource, sched and hook");
    }
    statement->kind = object->meaning;
    return parse_names(&lexer, statement, error) && parse_changes(&lexer, statement, error);
}

bool statement_begins_import(const struct statement *statement, const char *text)
{
    return statement->verb == VERB_IMPORT && g_ascii_tolower(*text) == 'i'
        && g_str_has_suffix(text, " -");
}

struct manage_args statement_request(const struct statement *statement, const char *name)
{
    return (struct manage_args){
        statement->verb == VERB_CREATE   ? MANAGE_CREATE
        : statement->verb == VERB_DELETE ? MANAGE_DELETE
                                         : MANAGE_SET,
        statement->kind,
        (char *)name,
        {statement->changes->len, (void *)statement->changes->data},
    };
}

void statement_clear(struct statement *statement)
{
    g_clear_pointer(&statement->names, g_ptr_array_unref);
    g_clear_pointer(&statement->changes, g_array_unref);
}
