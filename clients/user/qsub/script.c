#include "clients/user/qsub/script.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/wire/protocol.h"

static bool fail_to_load(const char *path, GError **error)
{
    int cause = errno;
    g_autofree char *here = g_get_current_dir();

    if (cause == EISDIR) {
        fail(error, PBSE_SYSTEM, "script not a file");
        return explain(error, "%s is a folder", path);
    }
    fail(error, PBSE_SYSTEM, "script file '%s' cannot be loaded - %s", path, g_strerror(cause));
    if (cause == EFBIG)
        return explain(error, "A script may have up to %d MiB. Put its data in a file of its own",
                       MAX_SCRIPT >> 20);
    return explain(error,
                   cause == ENOENT ? "Check its name and folder; qsub was run in %s"
                                   : "Check its permissions; qsub was run in %s",
                   here);
}

static void remove_carriage_returns(GString *script)
{
    gsize kept = 0;

    for (gsize i = 0; i < script->len; i++)
        if (script->str[i] != '\r' || script->str[i + 1] != '\n')
            script->str[kept++] = script->str[i];
    g_string_truncate(script, kept);
}

static bool is_mostly_crlf(const GString *script)
{
    gssize balance = 0;

    for (gsize i = 1; i < script->len; i++)
        if (script->str[i] == '\n')
            balance += script->str[i - 1] == '\r' ? 1 : -1;
    return balance >= 0;
}

/* A few such lines in a script that starts otherwise may be data. */
static void mend_line_ends(GString *script, size_t first_line)
{
    const char *first_return = strchr(script->str, '\r');

    if (first_return && first_return < script->str + first_line) {
        remove_carriage_returns(script);
        if (first_return < script->str + first_line - 1)
            g_strdelimit(script->str, "\r", '\n');
    } else if (first_return && strlen(script->str) == script->len && strstr(first_return, "\r\n")) {
        if (is_mostly_crlf(script))
            remove_carriage_returns(script);
        else
            say_warning(
                "some lines of the script end in CR LF, which a shell takes as part of the line");
    }
}

/* Windows editors call UTF-16 "Unicode", and mark it so. */
static GString *decode(GBytes *bytes)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    bool is_utf16 =
        size >= 2 && (g_str_has_prefix(data, "\xff\xfe") || g_str_has_prefix(data, "\xfe\xff"));
    g_autofree char *text =
        is_utf16 ? g_convert(data, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL) : NULL;
    GString *script = text && *text ? g_string_new(text) : g_string_new_len(data, (gssize)size);

    return g_string_erase(script, 0, (gssize)text_bom_length(script->str));
}

GString *script_read(const char *path, GError **error)
{
    g_auto(Fd) file = path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    g_autoptr(GBytes) bytes = file < 0 ? NULL : read_all(file, MAX_SCRIPT);

    if (!bytes) {
        fail_to_load(path ?: "-", error);
        return NULL;
    }

    g_autoptr(GString) script = decode(bytes);
    /* Only the first line decides, so a script may carry binary data after its commands. */
    size_t first_line = strcspn(script->str, "\n");

    if (first_line < script->len && script->str[first_line] == '\0') {
        fail(error, PBSE_IVALREQ, "file must be an ascii script");
        explain(error,
                "It is a program, or is not saved as UTF-8. To run a program, put -- before it");
        return NULL;
    }
    if (!script->len)
        say_warning("the script is empty, so the job will do nothing");
    mend_line_ends(script, first_line);
    return g_steal_pointer(&script);
}

bool script_is_at(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;

    g_auto(Fd) file = open(path, O_RDONLY | O_CLOEXEC);
    char start[BUFSIZ] = "";

    return read(file, start, sizeof start - 1) >= 0
        && (access(path, X_OK) < 0 || strstr(start, "#PBS"));
}

GString *script_for_command(char *const *words)
{
    GString *script = g_string_new("exec");
    bool is_here = g_file_test(words[0], G_FILE_TEST_IS_REGULAR) && access(words[0], X_OK) == 0;
    g_autofree char *on_path = strchr(words[0], '/') ? NULL : g_find_program_in_path(words[0]);
    g_autofree char *program =
        is_here && !on_path ? g_canonicalize_filename(words[0], NULL) : g_strdup(words[0]);

    for (char *const *word = words; *word; word++) {
        g_autofree char *quoted = g_shell_quote(word == words ? program : *word);

        g_string_append_printf(script, " %s", quoted);
    }
    return g_string_append(g_string_prepend(script, "#!/bin/sh\n"), " \"$@\"\n");
}

char *script_job_name(const char *path)
{
    char *name = g_path_get_basename(path ?: "STDIN");

    for (char *at = name; *at; at++)
        if (*at == ' ' || g_ascii_iscntrl(*at))
            *at = '_';
    return name;
}
