/* wire-probe [node] MESSAGE...: sends the default server messages that no command would, on one
 * connection, and prints what comes of each. A MESSAGE is TYPE:PAYLOAD, with the payload in hex,
 * or raw:BYTES for bytes that are no frame. */
#include <stdio.h>

#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/client/session.h"
#include "lib/wire/message.h"

#define PATIENCE_S 30

static GBytes *from_hex(const char *hex)
{
    GByteArray *bytes = g_byte_array_new();

    for (; hex[0] && hex[1]; hex += 2)
        g_byte_array_append(
            bytes,
            &(guint8){(guint8)(g_ascii_xdigit_value(hex[0]) << 4 | g_ascii_xdigit_value(hex[1]))},
            1);
    return g_byte_array_free_to_bytes(bytes);
}

static void probe(struct session *session, const char *message)
{
    g_autoptr(GBytes) payload = from_hex(strchr(message, ':') + 1);
    enum message_type type = (enum message_type)g_ascii_strtoull(message, NULL, 10);
    const struct message_form *form = message_form(type);
    g_autofree void *result = g_malloc0(form ? form->result.size + 1 : 1);
    g_autoptr(GError) error = NULL;

    if (g_str_has_prefix(message, "raw:")) {
        write_all(session->socket, g_bytes_get_data(payload, NULL), g_bytes_get_size(payload));
    } else if (!session_call(session, type, payload, PATIENCE_S, NULL, result, &error)) {
        printf("%d %s\n", error->code, error->message);
    } else {
        puts("done");
        if (form && form->result.routine)
            codec_clear(&form->result, result);
    }
}

int main(int argc, char **argv)
{
    bool as_node = text_equal(argv[1], "node");
    g_auto(Address) address = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session =
        address_find(NULL, site_home(), &address, &error)
            ? session_open(&address, as_node ? PEER_NODE : PEER_CLIENT, &error)
            : NULL;

    g_set_prgname("wire-probe");
    if (!session) {
        say_error(error);
        return EXIT_FAILURE;
    }
    for (int i = 1 + as_node; i < argc; i++)
        probe(session, argv[i]);
    return EXIT_SUCCESS;
}
