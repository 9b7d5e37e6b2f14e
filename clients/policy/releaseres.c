#include <stdio.h>
#include <string.h>

#include "clients/policy/command.h"
#include "clients/policy/objects.h"
#include "lib/base/error.h"
#include "lib/model/job_id.h"

static const struct program program = {
    "releaseres",
    "RESERVATION...",
    "Delete reservations. For operators and managers.",
    (const struct flag[]){MAUI_FLAGS},
};

/* Whether the name is the stem, a dot and more. */
static bool extends(const char *name, const char *stem)
{
    return g_ascii_strncasecmp(name, stem, strlen(stem)) == 0 && name[strlen(stem)] == '.';
}

static bool refuse_unknown(const GPtrArray *reservations, const char *name, GError **error)
{
    fail(error, PBSE_IVALREQ, "cannot locate reservation '%s'", name);
    for (guint i = 0; i < reservations->len; i++) {
        const struct object_status *other = reservations->pdata[i];

        if (object_text(other, "days", NULL) && extends(name, other->name))
            return explain(error,
                           "A standing reservation's periods are released only all together: "
                           "releaseres %s",
                           other->name);
        if (extends(other->name, name))
            return explain(error, "There is one called %s", other->name);
    }
    return explain(error, "%s",
                   job_id_is_valid(name)
                       ? "A job's reservation is the scheduler's own. Holding the job ends it"
                       : "showres lists them");
}

static bool release(struct command *command, const char *name, GError **error)
{
    g_autoptr(GPtrArray) reservations =
        objects_fetch(command->client, (struct status_args){OBJECT_RESERVATION}, "days", error);

    if (!reservations)
        return false;

    const struct object_status *found = objects_find(reservations, name);

    if (!found)
        return refuse_unknown(reservations, name, error);
    if (!call_server(command->client, MSG_MANAGE,
                     &(struct manage_args){MANAGE_DELETE, OBJECT_RESERVATION, found->name}, NULL,
                     error))
        return false;
    printf("released User reservation '%s'\n", found->name);
    return true;
}

static bool release_all(struct command *command, GError **error)
{
    return command_for_each(command, 0, "reservation", release, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, release_all);
}
