#include "clients/common/servers.h"

#include "lib/base/say.h"

void say_warnings(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        say_warning("%s", (const char *)warnings->pdata[i]);
}

bool call_server(struct client *client, enum message_type type, const void *arguments, void *result,
                 GError **error)
{
    bool answered = client_call(client, type, arguments, result, error);

    say_warnings(client_warnings(client));
    return answered;
}

int exit_status_for(const GError *error)
{
    return error->code % 256 ?: EXIT_FAILURE;
}
