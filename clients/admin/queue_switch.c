#include "clients/admin/queue_switch.h"

#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/say.h"

static bool set_queue(struct client *client, const char *queue, struct change *change,
                      GError **error)
{
    return call_server(client, MSG_MANAGE,
                       &(struct manage_args){MANAGE_SET, OBJECT_QUEUE, (char *)queue, {1, change}},
                       NULL, error)
        || ((*error)->code != PBSE_NOSERVER && elaborate(error, " %s", queue));
}

/* @SERVER stands for all of its queues. */
static bool set_destination(struct servers *servers, const char *destination, struct change *change,
                            GError **error)
{
    g_autofree char *queue = NULL;
    struct client *client = servers_split(servers, destination, &queue, error);

    if (!client || *queue)
        return client && set_queue(client, queue, change, error);

    g_autoptr(GPtrArray) queues = list_names(client, (struct status_args){OBJECT_QUEUE}, error);

    for (guint i = 0; queues && i < queues->len; i++)
        if (!set_queue(client, queues->pdata[i], change, error))
            return false;
    return queues != NULL;
}

int queue_switch_command(char **argv, const char *name, const char *summary, const char *attribute,
                         const char *value)
{
    const struct program program = {name, "QUEUE[@SERVER]...\n@SERVER...", summary,
                                    (const struct flag[]){{0}}};
    g_auto(Arguments) arguments = cli_start(&program, argv);
    struct change change = {(char *)attribute, CHANGE_SET, (char *)value};
    g_auto(Servers) servers = {0};
    int status = EXIT_SUCCESS;

    if (!arguments.operand_count || g_strv_contains((const char *const *)arguments.operands, ""))
        cli_misuse(&program, "no queue is named");
    for (char **destination = arguments.operands; *destination; destination++) {
        g_autoptr(GError) error = NULL;

        if (!set_destination(&servers, *destination, &change, &error)) {
            say_error(error);
            status = EXIT_USAGE;
        }
    }
    return status;
}
