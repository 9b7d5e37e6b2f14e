#include "server/sim/script.h"

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/qmgr/lexer.h"

struct step {
    struct statement statement;
    char *place;
};

struct script {
    GArray *steps;
    bool has_run;
};

static void clear_step(void *data)
{
    struct step *step = data;

    statement_clear(&step->statement);
    g_free(step->place);
}

static struct step *step_at(const struct script *script, guint index)
{
    return &g_array_index(script->steps, struct step, index);
}

struct script *script_new(void)
{
    struct script *script = g_new0(struct script, 1);

    script->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_array_set_clear_func(script->steps, clear_step);
    return script;
}

void script_free(struct script *script)
{
    g_array_unref(script->steps);
    g_free(script);
}

static bool blame(const char *place, GError **error)
{
    g_prefix_error(error, "%s: ", place);
    return false;
}

/* `in_import` says that the lines up to an empty one are a hook's script. */
static bool add_statement(struct script *script, const char *place, const char *text,
                          bool *in_import, GError **error)
{
    g_auto(Statement) statement = {0};

    if (!statement_parse(text, &statement, error))
        return blame(place, error);
    switch (statement.verb) {
    case VERB_CREATE:
    case VERB_DELETE:
    case VERB_SET:
    case VERB_UNSET:
        g_array_append_vals(script->steps, &(struct step){statement, g_strdup(place)}, 1);
        statement = (struct statement){0};
        return true;
    case VERB_ACTIVE:
        fail(error, PBSE_IVALREQ, "%s: a simulation has no active objects", place);
        return explain(error, "Name the objects in each statement");
    default:
        *in_import = statement_begins_import(&statement, text);
        say_warning("%s: passed over, as it sets nothing: %s", place, text);
        return true;
    }
}

/* Joins the lines that a backslash brings, and moves past them. */
static char *take_line(char ***lines)
{
    GString *text = g_string_new(NULL);

    while (**lines) {
        g_string_append(text, g_strchomp(*(*lines)++));
        if (!g_str_has_suffix(text->str, "\\"))
            break;
        g_string_truncate(text, text->len - 1);
    }
    return g_string_free(text, FALSE);
}

bool script_add_text(struct script *script, const char *origin, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text + text_bom_length(text), "\n", -1);
    bool in_import = false;

    for (char **rest = lines; *rest;) {
        g_autofree char *place = g_strdup_printf("%s: line %td", origin, rest - lines + 1);
        g_autofree char *line = take_line(&rest);
        g_auto(GStrv) statements = lexer_split_statements(in_import ? "" : line);

        in_import &= *line != '\0';
        for (char **each = statements; *each; each++)
            if (!add_statement(script, place, *each, &in_import, error))
                return false;
    }
    return true;
}

bool script_add_file(struct script *script, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = read_file_at(AT_FDCWD, path);

    if (!bytes)
        return fail_errno(error, "cannot read %s", path);

    const char *text = g_bytes_get_data(bytes, NULL) ?: "";

    return text_is_plain(text, g_bytes_get_size(bytes), path, error)
        && script_add_text(script, path, text, error);
}

bool script_creates(const struct script *script, enum object_kind kind)
{
    for (guint i = 0; i < script->steps->len; i++) {
        const struct statement *statement = &step_at(script, i)->statement;

        if (statement->verb == VERB_CREATE && statement->kind == kind)
            return true;
    }
    return false;
}

void script_drop(struct script *script, enum object_kind kind)
{
    for (guint i = script->steps->len; i--;)
        if (step_at(script, i)->statement.kind == kind)
            g_array_remove_index(script->steps, i);
}

/* The reply is the last message of the batch. */
static bool manage(struct server *server, const struct manage_args *request, GPtrArray *warnings,
                   GError **error)
{
    const struct caller manager = {.peer = 1,
                                   .kind = PEER_CLIENT,
                                   .user = "root",
                                   .groups = (char *[]){"root", NULL},
                                   .host = server->config.server_name,
                                   .local = true,
                                   .privileged = true};
    g_autoptr(GBytes) payload = message_encode(MSG_MANAGE, "", request, error);

    if (!payload)
        return false;
    server_handle(server, &manager, &(struct frame){MSG_MANAGE, 1, 0, reader_of(payload)});

    struct batch *batch = world_take_batch(&server->world);
    g_autoptr(GBytes) reply = outgoing_payload(
        &g_array_index(batch->messages, struct outgoing, batch->messages->len - 1));

    batch_free(batch);
    return reply_decode(MSG_MANAGE, reader_of(reply), warnings, NULL, error);
}

/* As with qmgr on a live server, a dump loads in spite of what Capstan lacks or has already. */
static bool run_for(const struct step *step, const char *name, struct server *server,
                    GPtrArray *warnings, GError **error)
{
    struct manage_args request = statement_request(&step->statement, name);
    g_autoptr(GError) refusal = NULL;

    if (manage(server, &request, warnings, &refusal))
        return true;
    if (refusal->code == PBSE_NOSUP || refusal->code == PBSE_QUEEXIST
        || refusal->code == PBSE_NODEEXIST) {
        g_ptr_array_add(warnings, error_describe(refusal));
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&refusal));
    return blame(step->place, error);
}

static gboolean add_name(void *name, void *object, void *names)
{
    g_ptr_array_add(names, g_strdup(name));
    return FALSE;
}

static GTree *objects_of(const struct server *server, enum object_kind kind)
{
    return kind == OBJECT_QUEUE ? server->config.queues
         : kind == OBJECT_NODE  ? server->nodes.by_name
                                : catalogue_objects(&server->config.catalogue, kind);
}

/* A target is NAME[@SERVER], where no name means all. Every server is the simulated one. */
static GPtrArray *names_of(const struct statement *statement, const struct server *server)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    if (statement->kind == OBJECT_SERVER || !statement->names->len) {
        g_ptr_array_add(names, g_strdup(statement->kind == OBJECT_SCHEDULER ? "default" : ""));
        return names;
    }
    for (guint i = 0; i < statement->names->len; i++) {
        const char *target = statement->names->pdata[i];

        if (*target == '@')
            g_tree_foreach(objects_of(server, statement->kind), add_name, names);
        else
            g_ptr_array_add(names, g_strndup(target, strcspn(target, "@")));
    }
    return names;
}

bool script_run(struct script *script, struct server *server, GError **error)
{
    for (guint i = 0; i < script->steps->len; i++) {
        const struct step *step = step_at(script, i);
        g_autoptr(GPtrArray) names = names_of(&step->statement, server);
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

        for (guint j = 0; j < names->len; j++)
            if (!run_for(step, names->pdata[j], server, warnings, error))
                return false;
        for (guint j = 0; !script->has_run && j < warnings->len; j++)
            say_warning("%s: %s", step->place, (char *)warnings->pdata[j]);
    }
    script->has_run = true;
    return true;
}
