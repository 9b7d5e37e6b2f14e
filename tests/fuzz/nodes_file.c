#include "tests/fuzz/nodes_file.h"

#include "lib/base/pasted.h"
#include "lib/base/text.h"
#include "server/nodes/nodes_file.h"
#include "server/requests/server.h"
#include "tests/fuzz/target.h"

/* The same file at the next start must change nothing. */
void read_nodes_file(const char *input, size_t size)
{
    /* A range of thousands is as much work as it says, and shows nothing that one of ten does not.
     */
    g_autofree char *mended = pasted_mend(input, LOOKALIKE_ALL);

    if (g_regex_match_simple("\\[.*-.*[1-9].*[0-9].*[0-9].*\\]", mended, G_REGEX_RAW, 0))
        return;

    g_autoptr(Server) server = server_new(1, FUZZ_NOW_S * 1000);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    GError *error = NULL;
    g_auto(GStrv) lines = text_read_lines(scratch_file("nodes", input, size), &error);

    if (!judged(lines && nodes_file_apply(&server->nodes, lines, "nodes", warnings, &error),
                &error))
        return;
    batch_free(world_take_batch(&server->world));
    g_assert_true(nodes_file_apply(&server->nodes, lines, "nodes", warnings, NULL));
    g_assert_cmpuint(server->world.batch->writes->len, ==, 0);
}
