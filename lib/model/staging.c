#include "lib/model/staging.h"

#include <string.h>

#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/model/fault.h"

static void staged_file_free(void *pointer)
{
    struct staged_file *file = pointer;

    g_free(file->execution_path);
    g_free(file->host);
    g_free(file->storage_path);
    g_free(file);
}

/* Moves `rest` past the item and its comma. */
static char *take_item(const char **rest)
{
    GString *item = g_string_new(NULL);
    const char *next = *rest;

    for (; *next && *next != ','; next++) {
        next += g_str_has_prefix(next, "\\,");
        g_string_append_c(item, *next);
    }
    *rest = next + (*next == ',');
    return g_strstrip(g_string_free(item, FALSE));
}

/* Either path may hold an @ or a colon, so the host is the first that can be one. */
static struct staged_file *split_item(const char *item)
{
    for (const char *at = strchr(item, '@'); at && strchr(at, ':'); at = strchr(at + 1, '@')) {
        const char *colon = strchr(at, ':');
        g_autofree char *host = g_strndup(at + 1, (gsize)(colon - at - 1));

        if (hostname_is_valid(host)) {
            struct staged_file file = {g_strndup(item, (gsize)(at - item)), g_steal_pointer(&host),
                                       g_strdup(colon + 1)};

            return g_memdup2(&file, sizeof file);
        }
    }
    return NULL;
}

static const char *find_fault(const char *item, const struct staged_file *file)
{
    if (text_has_controls(item))
        return "holds a control character";
    if (!file)
        return "is not of the form PATH@HOST:PATH";
    if (!*file->execution_path)
        return "has no path before its @";
    return *file->storage_path ? NULL : "has no path after its host";
}

GPtrArray *staging_parse(const char *text, char **fault)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(staged_file_free);

    do {
        g_autofree char *item = take_item(&text);
        struct staged_file *file = split_item(item);
        const char *wrong = find_fault(item, file);

        if (file)
            g_ptr_array_add(files, file);
        if (wrong) {
            malformed(fault, "'%s' %s", item, wrong);
            return NULL;
        }
    } while (*text);
    return g_steal_pointer(&files);
}

bool staging_is_well_formed(const char *text, char **fault)
{
    g_autoptr(GPtrArray) files = staging_parse(text, fault);

    return files != NULL;
}
