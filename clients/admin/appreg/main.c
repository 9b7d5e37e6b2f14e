#include <stdio.h>

#include "clients/admin/appreg/profile.h"
#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/say.h"

static const struct program program = {
    "pbs_appreg",
    "PROFILE",
    "Register a Symphony application profile as a queue, or register it anew. For managers.",
    (const struct flag[]){{0}},
};

static gboolean same_name(const void *a, const void *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

/* The server would refuse them too, but could not say on which line. */
static bool metrics_exist(struct client *client, const char *path,
                          const struct application *application, GError **error)
{
    g_autoptr(GPtrArray) known = list_names(client, (struct status_args){OBJECT_RESOURCE}, error);

    if (!known)
        return false;
    ATTRS_FOREACH (each, &application->metrics)
        if (!g_ptr_array_find_with_equal_func(known, each.name, same_name, NULL)) {
            fail(error, PBSE_UNKRESC, "%s:%s: the server knows no metric %s", path, each.value,
                 each.name);
            return explain(error, "Make it with: qmgr -c 'create resource %s'", each.name);
        }
    return true;
}

/* The slots and session types that the queue had go, and its other settings stay. */
static bool enrol(struct client *client, const char *path, const struct application *application,
                  GError **error)
{
    static const struct change fixed[] = {
        {"slot_definition", CHANGE_UNSET, ""}, {"default_slot", CHANGE_UNSET, ""},
        {"session_type", CHANGE_UNSET, ""},    {"queue_type", CHANGE_SET, "Execution"},
        {"enabled", CHANGE_SET, "True"},       {"started", CHANGE_SET, "True"},
    };
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(struct change));

    g_array_append_vals(changes, fixed, G_N_ELEMENTS(fixed));
    ATTRS_FOREACH (each, &application->settings)
        g_array_append_vals(changes,
                            &(struct change){(char *)each.name, CHANGE_SET, (char *)each.value}, 1);
    if (call_server(client, MSG_MANAGE,
                    &(struct manage_args){MANAGE_REGISTER,
                                          OBJECT_QUEUE,
                                          application->name,
                                          {changes->len, (void *)changes->data}},
                    NULL, error))
        return true;
    if ((*error)->code != PBSE_NOSERVER && (*error)->code != PBSE_PERM)
        g_prefix_error(error, "%s:%d: the application %s: ", path, application->line,
                       application->name);
    return false;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Application) application = {0};
    g_auto(Servers) servers = {0};
    g_autoptr(GError) error = NULL;

    if (arguments.operand_count != 1)
        cli_misuse(&program, "one profile is needed");

    const char *path = arguments.operands[0];
    struct client *client =
        application_read(path, &application, &error) ? servers_get(&servers, NULL, &error) : NULL;

    if (!client || !metrics_exist(client, path, &application, &error)
        || !enrol(client, path, &application, &error)) {
        say_error(error);
        return EXIT_FAILURE;
    }
    for (guint i = 0; i < application.warnings->len; i++)
        say_warning("%s", (const char *)application.warnings->pdata[i]);
    printf("Registered %s as a queue in plan %s\n", application.name,
           attrs_get(&application.settings, "resource_plan"));
    return cli_finish(EXIT_SUCCESS);
}
