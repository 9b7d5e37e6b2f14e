/* qmgr's language. The input is also a --config file of pbs_sim, which gives its statements to the
 * server's core. */
#include "lib/qmgr/lexer.h"
#include "server/sim/policies.h"
#include "server/sim/setup.h"
#include "tests/fuzz/target.h"

/* What `print` writes must be read back as it was. */
static void print_and_read(const char *value)
{
    g_autofree char *quoted = lexer_quote(value);
    g_auto(GStrv) statements = lexer_split_statements(quoted);

    g_assert_cmpuint(g_strv_length(statements), ==, 1);

    struct lexer lexer = {statements[0]};
    g_autofree char *again = lexer_value(&lexer, NULL);

    g_assert_cmpstr(again, ==, value);
    g_assert_true(lexer_at_end(&lexer));
}

static void read_statement(const char *text)
{
    g_auto(Statement) statement = {0};
    GError *error = NULL;

    if (judged(statement_parse(text, &statement, &error), &error))
        for (guint i = 0; i < statement.changes->len; i++)
            print_and_read(g_array_index(statement.changes, struct change, i).value);
}

void fuzz(const char *input, size_t size)
{
    g_auto(GStrv) statements = lexer_split_statements(input);
    g_autoptr(Script) script = script_new();
    GError *error = NULL;

    for (char **text = statements; *text; text++)
        read_statement(*text);
    if (!judged(script_add_text(script, "input", input, &error), &error))
        return;

    g_autoptr(Server) server = setup_server(&(struct setup){.cpus = 2, .config = script},
                                            POLICY_OF_CONFIG, FUZZ_NOW_S * 1000, &error);

    if (judged(server != NULL, &error))
        server_settle(server);
}
