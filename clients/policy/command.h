/* What Maui's commands have in common: some flags, the form of an error, and an exit status of 1
 * for any failure. */
#pragma once

#include "clients/common/servers.h"
#include "lib/base/cli.h"

#define NO_PARTITIONS "partitions; node properties and a queue's hostlist divide a cluster"

/* Ends a table of flags. */
/* clang-format off */
#define MAUI_FLAGS                                                                                 \
    {'h'},                                                                                         \
    {'V'},                                                                                         \
    {'C', "FILE", .lacks = "maui.cfg; qmgr sets the policy"},                                      \
    {'D', "LEVEL", .lacks = "log levels for commands"},                                            \
    {'F', "FACILITY", .lacks = "log facilities for commands"},                                     \
    {'P', "PORT", .lacks = "scheduler apart from the server, which PBS_DEFAULT names"},            \
    {0}
/* clang-format on */

struct command {
    const struct program *program;
    struct arguments arguments;
    struct servers servers;
    struct client *client; /* of the default server */
    int64_t now;
};

typedef bool command_body(struct command *command, GError **error);
typedef bool operand_handler(struct command *command, const char *operand, GError **error);

/* All of main(). A body that fails need not set the error, if it has reported it. */
int command_main(const struct program *program, char **argv, command_body *body);
/* Tries each operand from `first` on, and exits with the usage message if there is none. `what` is
 * what they name. It reports each failure, but stops with the error if the server is away. */
bool command_for_each(struct command *command, guint first, const char *what,
                      operand_handler *handle, GError **error);
/* Exits with the usage message if there are more operands. */
void command_limit_operands(const struct command *command, guint most);
/* Exits with the usage message if more than one of the flags is given. */
void command_allow_one_of(const struct command *command, const char *letters);
/* The flag's duration, or the fallback. Exits if it is not one. */
int64_t command_duration(const struct command *command, int key, int64_t fallback);

/* For JOB[@SERVER]: the client, and the JOB. */
struct client *command_client_for_job(struct command *command, const char *given, char **id,
                                      GError **error);
/* Puts an error about an unknown job or node into Maui's words. Returns false. */
bool reword_unknown(GError **error, const char *name);

static inline bool command_has(const struct command *command, int key)
{
    return arguments_have(&command->arguments, key);
}

static inline const char *command_value(const struct command *command, int key)
{
    return arguments_value(&command->arguments, key);
}
