#include "lib/torque/wishes.h"

#include <string.h>
#include <time.h>

#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/extensions.h"
#include "lib/torque/lists.h"

/* Whether NAME= comes next. pbs-drmaa does not escape the commas in values. */
static bool starts_variable(const char *text)
{
    size_t length = strcspn(text, "=,");

    return !*text || (length && text[length] == '=');
}

/* NAME=VALUE,NAME=VALUE, where \, is a comma. A NAME alone passes this process's value on. */
static void read_variables(const char *text, struct attrs *variables)
{
    for (; *text; text += *text == ',') {
        size_t length = strcspn(text, "=,");
        g_autofree char *name = g_strndup(text, length);
        g_autoptr(GString) value = g_string_new(NULL);
        bool has_value = text[length] == '=';

        for (text += length + has_value;
             has_value && *text && !(*text == ',' && starts_variable(text + 1)); text++) {
            text += g_str_has_prefix(text, "\\,");
            g_string_append_c(value, *text);
        }
        attrs_set(variables, g_strstrip(name), has_value ? value->str : g_getenv(name));
    }
}

/* [HOST:]PATH. A folder gets the slash by which the server knows it. */
static void complete_path(struct attrs *attributes, const char *name, const char *folder)
{
    const char *given = attrs_get(attributes, name);

    if (!given || !*given) {
        attrs_set(attributes, name, NULL);
        return;
    }

    size_t length = strcspn(given, ":/");
    g_autofree char *host = g_strndup(given, length);
    bool is_here = !length || hostname_is_local(host);
    bool has_host = given[length] == ':' && (is_here || given[length + 1] == '/');
    const char *file = has_host ? given + length + 1 : given;
    g_autofree char *path = g_build_filename(*file == '/' ? "/" : folder, file, NULL);
    bool lacks_slash = (is_here || !has_host) && !g_str_has_suffix(path, "/")
                    && g_file_test(path, G_FILE_TEST_IS_DIR);

    attrs_setf(attributes, name, "%s:%s%s", has_host && length ? host : g_get_host_name(), path,
               lacks_slash ? "/" : "");
}

/* It should be seconds since the epoch, but pbs-drmaa gives a date as qsub -a takes it. */
static void mend_time(struct attrs *attributes)
{
    const char *given = attrs_get(attributes, ATTR_a);
    int64_t when;

    if (given && strchr(given, '.') && parse_date(given, time(NULL), &when))
        attrs_set_number(attributes, ATTR_a, when);
}

void wishes_read(const struct attrl *list, struct attrs *attributes, struct attrs *variables)
{
    LIST_FOREACH (item, list) {
        g_autofree char *name = list_item_name(item);
        const char *value = item->value ?: "";

        if (text_equal(name, ATTR_v))
            read_variables(value, variables);
        else if (text_equal(name, ATTR_init_work_dir))
            attrs_set(variables, ATTR_pbs_o_workdir, value);
        else
            attrs_set(attributes, name, value);
        if (text_equal(name, "x"))
            g_strfreev(extensions_read(value, attributes));
    }

    g_autofree char *folder =
        g_canonicalize_filename(attrs_get(variables, ATTR_pbs_o_workdir) ?: ".", NULL);

    complete_path(attributes, ATTR_o, folder);
    complete_path(attributes, ATTR_e, folder);
    mend_time(attributes);
}
