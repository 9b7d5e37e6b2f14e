#include "clients/user/qsub/sge_choice.h"

#include <string.h>

#include "clients/common/dialect.h"
#include "clients/common/typed_words.h"
#include "clients/user/qsub/flags.h"
#include "clients/user/qsub/script.h"
#include "clients/user/qsub/sge_words.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

static bool has_pbs_line(const char *text)
{
    for (const char *at = text; (at = strstr(at, "#PBS")); at++) {
        const char *start = at;

        while (start > text && strchr(" \t", start[-1]))
            start--;
        if ((start == text || start[-1] == '\n') && !g_ascii_isalnum(at[4]) && at[4] != '_')
            return true;
    }
    return false;
}

bool sge_is_in(const GString *script)
{
    const char *text = script->str;

    for (const char *at = text; (at = strstr(at, SGE_PREFIX)); at++)
        if ((at == text || at[-1] == '\n') && sge_starts_with_option(at + strlen(SGE_PREFIX)))
            return !has_pbs_line(text) && !g_getenv("PBS_DPREFIX");
    return false;
}

/* To getopt, -cwd is -c with a bad value, and the error would not say what is wrong. */
static void warn_of_foreign_option(const GArray *givens)
{
    for (guint i = 0; i < givens->len; i++) {
        const struct sge_given *given = sge_given_at(givens, i);
        const char *name = given->option->name;

        if ((name[2] && name[1] != '-')
            || (text_equal(name, "-b") && g_ascii_isalpha(*given->values[0]))) {
            say_warning("%s is Grid Engine's option, which qsub reads only with PBS_DIALECT=sge, "
                        "or for a script that has #$ lines and no #PBS line",
                        name);
            return;
        }
    }
}

/* In PBS's dialect a dash by itself may be a part of an option, as in - N name and -t 1 - 3. */
static bool is_loose_dash(char *const *words, char *const *operands)
{
    if (!text_equal(operands[0], "-") || !operands[1])
        return false;

    g_auto(GStrv) meant = words_as_meant(&qsub_program, words, FROM_COMMAND_LINE);

    return !g_strv_contains((const char *const *)meant, "-");
}

bool sge_is_meant(char *const *words, struct preview *preview)
{
    if (dialect_is_sge())
        return true;

    g_autoptr(GArray) givens = sge_givens_new();
    char *const *operands = sge_parse(words, NULL, givens, NULL);

    if (!operands || sge_last(givens, "-C") || sge_wants_help(givens)
        || is_loose_dash(words, operands))
        return false;
    if (!sge_is_on(givens, "-b")) {
        preview->path = text_equal(*operands, "-") ? NULL : g_strdup(*operands);
        preview->script = script_read(preview->path, &preview->error);
    }
    if (preview->script && sge_is_in(preview->script))
        return true;
    warn_of_foreign_option(givens);
    return false;
}

int sge_refuse_words(char *const *words)
{
    g_autoptr(GArray) givens = sge_givens_new();
    g_autoptr(GError) error = NULL;

    if (sge_parse(words, NULL, givens, &error))
        error_set(&error, PBSE_IVALREQ, "the options are not Grid Engine's");
    error_set_hint(&error, "The script has #$ lines and no #PBS line, so qsub takes Grid Engine's "
                           "options, before the script. -C '#PBS' would make it take PBS's");
    say_error(error);
    return EXIT_FAILURE;
}

GString *preview_take(struct preview *preview, const char *path, GError **error)
{
    if ((!preview->script && !preview->error) || !text_equal(path, preview->path))
        return script_read(path, error);
    if (preview->error)
        g_propagate_error(error, g_steal_pointer(&preview->error));
    return g_steal_pointer(&preview->script);
}

void preview_clear(struct preview *preview)
{
    g_free(preview->path);
    g_clear_error(&preview->error);
    if (preview->script)
        g_string_free(preview->script, TRUE);
}
