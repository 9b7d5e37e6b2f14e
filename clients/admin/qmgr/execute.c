#include "clients/admin/qmgr/execute.h"

#include <stdio.h>
#include <string.h>

#include "clients/admin/qmgr/show.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/qmgr/lexer.h"

static const char help[] =
    "create queue|node NAME [ATTRIBUTE = VALUE, ...]\n"
    "delete queue|node NAME\n"
    "set    server|queue|node [NAME] ATTRIBUTE = VALUE, ...   (also += and -=)\n"
    "unset  server|queue|node [NAME] ATTRIBUTE, ...\n"
    "list   server|queue|node [NAME] [ATTRIBUTE, ...]\n"
    "print  server|queue|node [NAME]                          (as statements)\n"
    "active server|queue|node NAME                            (for statements without a name)\n"
    "quit\n"
    "\n"
    "The objects user, group, account, qos, reservation and plan hold scheduling policy, and a\n"
    "resource is a metric of the site's own. PBS Pro's sched and hook objects are only kept.\n"
    "A pe is one of Grid Engine's parallel environments; see man qconf.\n"
    "NAME may be a list, or @default for all. Keywords may be cut short: p s.\n"
    "For attributes, see: man pbs_server_attributes, pbs_queue_attributes, pbs_node_attributes\n";

static void complain(struct manager *manager, const char *name, const char *server,
                     const GError *error)
{
    manager->failed = true;
    /* In an outage, each later statement of a script would only wait for the server again. */
    manager->cut_short |= error->code == PBSE_NOSERVER && !manager->interactive;
    manager->done |= manager->stop_at_error || manager->cut_short;
    if (manager->quiet)
        return;
    if (name && error->code != PBSE_NOSERVER)
        say("qmgr obj=%s svr=%s: %s", name, *server ? server : "default", error->message);
    else
        say_problem("%s", error->message);
    say_hint(error);
}

static bool change_object(struct client *client, const struct statement *statement,
                          const char *name, GError **error)
{
    struct manage_args request = statement_request(statement, name);

    return call_server(client, MSG_MANAGE, &request, NULL, error);
}

static void change_all(struct manager *manager, struct client *client,
                       const struct statement *statement, const char *server)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = list_names(client, (struct status_args){statement->kind}, &error);

    if (!names)
        complain(manager, "", server, error);
    for (guint i = 0; names && i < names->len && !manager->done; i++, g_clear_error(&error))
        if (!change_object(client, statement, names->pdata[i], &error))
            complain(manager, names->pdata[i], server, error);
}

/* An empty name is all the objects of the kind. */
static void act_on(struct manager *manager, const struct statement *statement, const char *name,
                   const char *server)
{
    g_autoptr(GError) error = NULL;
    struct client *client = servers_get(&manager->servers, server, &error);
    bool shows = statement->verb == VERB_LIST || statement->verb == VERB_PRINT;

    if (client && !shows && !*name && statement->kind != OBJECT_SERVER
        && statement->verb != VERB_CREATE)
        change_all(manager, client, statement, server);
    else if (!client || !(shows ? show_objects : change_object)(client, statement, name, &error))
        complain(manager, name, server, error);
}

/* A target is NAME[@SERVER], or for the server itself its name. */
static void act_on_target(struct manager *manager, const struct statement *statement,
                          const char *target)
{
    const char *at = strchrnul(target, '@');
    g_autofree char *name =
        g_strndup(target, statement->kind == OBJECT_SERVER ? 0 : (gsize)(at - target));
    const char *server = *at ? at + 1 : statement->kind == OBJECT_SERVER ? target : "";
    const GPtrArray *active = manager->active[OBJECT_SERVER];

    if (list_contains("d,default", server))
        act_on(manager, statement, name, "");
    else if ((*server && !list_contains("a,active", server)) || !active)
        act_on(manager, statement, name, list_contains("a,active", server) ? "" : server);
    else
        for (guint i = 0; i < active->len && !manager->done; i++)
            act_on(manager, statement, name, active->pdata[i]);
}

static bool act(struct manager *manager, const struct statement *statement, GError **error)
{
    const GPtrArray *targets = statement->names->len || statement->kind == OBJECT_SERVER
                                 ? statement->names
                                 : manager->active[statement->kind];
    const char *object = attributes_of(statement->kind)->object;

    if (targets && targets->len) {
        for (guint i = 0; i < targets->len && !manager->done; i++)
            act_on_target(manager, statement, targets->pdata[i]);
    } else if (statement->kind == OBJECT_SCHEDULER
               && (statement->verb == VERB_SET || statement->verb == VERB_UNSET)) {
        act_on_target(manager, statement, "default");
    } else if (statement->kind == OBJECT_SERVER || statement->verb == VERB_LIST
               || statement->verb == VERB_PRINT) {
        act_on_target(manager, statement, "");
    } else {
        fail(error, PBSE_IVALREQ, "No active %ss, nothing done", object);
        return explain(error, "Name the %s, or write @default for all of them", object);
    }
    return true;
}

static void set_active(struct manager *manager, const struct statement *statement)
{
    GPtrArray **active = &manager->active[statement->kind];

    if (statement->names->len) {
        g_clear_pointer(active, g_ptr_array_unref);
        *active = g_ptr_array_ref(statement->names);
        return;
    }
    printf("Active %ss:\n", attributes_of(statement->kind)->object);
    for (guint i = 0; *active && i < (*active)->len; i++)
        puts((*active)->pdata[i]);
}

static bool refuse_import(const char *text, GError **error)
{
    fail(error, PBSE_NOSUP, "Capstan runs no hooks, and keeps no script of one: %s", text);
    return explain(error, "Move its work into a submit filter, a prologue or an epilogue");
}

static bool execute(struct manager *manager, const char *text, GError **error)
{
    g_auto(Statement) statement = {0};

    if (manager->echo)
        puts(text);
    if (!statement_parse(text, &statement, error))
        return false;
    manager->in_import |= statement_begins_import(&statement, text);
    if (statement.verb == VERB_IMPORT)
        return refuse_import(text, error);
    if (statement.verb == VERB_QUIT)
        manager->done = true;
    else if (statement.verb == VERB_HELP)
        fputs(help, stdout);
    else if (statement.verb == VERB_ACTIVE)
        set_active(manager, &statement);
    else if (!manager->check_only)
        return act(manager, &statement, error);
    return true;
}

void manager_execute(struct manager *manager, const char *line)
{
    if (manager->in_import) {
        manager->in_import = *line != '\0';
        return;
    }

    g_auto(GStrv) statements = lexer_split_statements(line);

    for (char **text = statements; *text && !manager->done; text++) {
        g_autoptr(GError) error = NULL;

        if (!execute(manager, *text, &error))
            complain(manager, NULL, "", error);
    }
}

void manager_clear(struct manager *manager)
{
    servers_clear(&manager->servers);
    for (size_t i = 0; i < G_N_ELEMENTS(manager->active); i++)
        g_clear_pointer(&manager->active[i], g_ptr_array_unref);
}
