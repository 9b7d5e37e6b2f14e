#include "clients/admin/qconf/pe_file.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/model/pe.h"

#define LINE "%-18s %s\n"

char *pe_file_format(const struct attrs *pe)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, LINE, "pe_name", attrs_get(pe, "pe_name"));
    for (size_t i = 0; i < pe_attributes.count; i++) {
        const struct attribute *row = &pe_attributes.rows[i];
        const char *value = attribute_value(&pe_attributes, pe, row->name);
        g_autofree char *capitals = g_ascii_strup(value, -1);

        g_string_append_printf(text, LINE, row->name, row->type == TYPE_BOOLEAN ? capitals : value);
    }
    return g_string_free(text, FALSE);
}

static bool take_line(struct attrs *pe, const char *line, GError **error)
{
    g_auto(GStrv) pair = g_strsplit_set(line, " \t", 2);
    bool is_name = text_equal(pair[0], "pe_name");
    g_auto(Field) field = {0};

    if (!is_name && !field_find(&pe_attributes, pair[0], &field, NULL))
        return fail(error, PBSE_NOATTR, "unknown attribute name \"%s\"", pair[0]);
    if (!pair[1])
        return fail(error, PBSE_BADATVAL, "no value for \"%s\"", pair[0]);
    if (attrs_get(pe, field.name ?: pair[0]))
        return fail(error, PBSE_BADATVAL, "\"%s\" is given twice", pair[0]);

    g_autofree char *plain = g_strdelimit(g_strdup(g_strstrip(pair[1])), "\t", ' ');
    char *value = is_name ? g_steal_pointer(&plain) : field_parse(&field, plain, error);

    if (value)
        attrs_take(pe, field.name ?: pair[0], value);
    return value != NULL;
}

bool pe_file_read(const char *path, struct attrs *pe, GError **error)
{
    if (access(path, R_OK) < 0)
        return fail_errno(error, "cannot read %s", path);

    g_auto(GStrv) lines = text_read_lines(path, error);
    g_autoptr(GString) line = g_string_new(NULL);

    if (!lines)
        return false;
    attrs_clear(pe);
    for (guint i = 0; lines[i]; i++) {
        if (g_str_has_suffix(g_string_append(line, lines[i])->str, "\\") && lines[i + 1]) {
            g_string_truncate(line, line->len - 1);
            continue;
        }
        if (line->len && !take_line(pe, line->str, error))
            return explain(error, "Line %u: %s", i + 1, error_hint(*error) ?: line->str);
        g_string_truncate(line, 0);
    }
    return attrs_get(pe, "pe_name")
        || fail(error, PBSE_IVALREQ, "required attribute \"pe_name\" is missing");
}

/* $EDITOR may have arguments of its own. */
static bool run_editor(const char *path, GError **error)
{
    const char *editor = g_getenv("EDITOR") && *g_getenv("EDITOR") ? g_getenv("EDITOR") : "vi";
    g_autofree char *command = g_strconcat(editor, " \"$1\"", NULL);
    int status;

    /* Ignored, it would take the status away. */
    signal(SIGCHLD, SIG_DFL);
    if (!g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", command, "qconf", (char *)path, NULL}, NULL,
                      G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL, &status, error))
        return false;
    return !status
        || fail(error, PBSE_SYSTEM, "the editor, %s, ended with status %d; nothing is changed",
                editor, process_shell_status(status));
}

static bool was_changed(const char *path, const char *before, GError **error)
{
    g_autofree char *after = read_text_at(AT_FDCWD, path);

    return !text_equal(before, after) || fail(error, PBSE_IVALREQ, "file unchanged");
}

bool pe_file_edit(struct attrs *pe, GError **error)
{
    g_autofree char *text = pe_file_format(pe);
    g_autofree char *path = NULL;
    g_auto(Fd) file = g_file_open_tmp("qconf-XXXXXX", &path, error);

    if (file < 0)
        return false;

    bool edited =
        (write_all(file, text, strlen(text)) || fail_errno(error, "cannot write %s", path))
        && run_editor(path, error) && was_changed(path, text, error)
        && pe_file_read(path, pe, error);

    g_unlink(path);
    return edited;
}
