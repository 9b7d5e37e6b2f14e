#include "lib/relay/inside.h"

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/wire/blocking.h"

static bool read_location(struct inside *inside, GError **error)
{
    struct frame frame;
    g_autofree uint8_t *bytes =
        frame_receive(inside->socket, &(struct channel){0}, FRAME_LIMIT, &frame, NULL);

    if (bytes && frame.type == MSG_REPLY
        && !reply_decode(MSG_REPLY, frame.payload, NULL, NULL, error))
        return false;
    if (!bytes || frame.type != MSG_LOCATION
        || !codec_read(&frame.payload, CODEC(location), &inside->location))
        return fail(error, PBSE_PERM, "the job's keeper on this node refused the connection");
    inside->layout = layout_parse(attrs_get(&inside->location.details, "exec_host") ?: "", error);
    return inside->layout != NULL;
}

bool inside_connect(const char *path, struct inside *inside, GError **error)
{
    *inside = (struct inside){.socket = -1};
    if (!path && !(path = g_getenv(KEEPER_VARIABLE))) {
        fail(error, PBSE_NOSERVER, "not executing under PBS");
        return explain(error, "Run it from a job's script, or from the shell of qsub -I");
    }
    if ((inside->socket = unix_connect(path)) < 0)
        return fail_errno(error, "cannot reach the job's keeper at %s", path);
    return read_location(inside, error);
}

void inside_clear(struct inside *inside)
{
    fd_close(fd_steal(&inside->socket));
    location_clear(&inside->location);
    g_clear_pointer(&inside->layout, layout_free);
}

struct attrs spawn_details(unsigned slot, char *const *arguments, char *const *variables)
{
    struct attrs details = {0};

    attrs_set(&details, OPEN_PURPOSE, PURPOSE_SPAWN);
    attrs_set_number(&details, SPAWN_SLOT, slot);
    attrs_set(&details, SPAWN_PARENT, g_getenv("PBS_TASKNUM"));
    for (; arguments && *arguments; arguments++)
        attrs_append(&details, SPAWN_ARGUMENT, *arguments);
    for (; variables && *variables; variables++)
        attrs_append(&details, SPAWN_VARIABLE, *variables);
    return details;
}
