#include "clients/admin/gang/picture.h"
#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/say.h"

#define FLAG_JSON FLAG_LONG_ONLY

static const struct program program = {
    "pbs_gang",
    "[--json] [-s SERVER] [NODE | :PROPERTY]...",
    "Draw the gang matrix: which time-shared jobs take turns on which CPUs.",
    (const struct flag[]){
        {'s', "SERVER", "the server to ask"},
        {FLAG_JSON, NULL, "print the same as JSON", "json"},
        {0},
    },
};

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    g_auto(Picture) picture = {0};
    g_autoptr(GError) error = NULL;
    struct client *client = servers_get(&servers, arguments_value(&arguments, 's'), &error);

    if (!client
        || !picture_take(&picture, client,
                         arguments.operand_count ? arguments.operands : (char *[]){"", NULL},
                         &error)) {
        say_error(error);
        return EXIT_FAILURE;
    }
    (arguments_have(&arguments, FLAG_JSON) ? picture_print_json : picture_draw)(&picture);
    return cli_finish(EXIT_SUCCESS);
}
