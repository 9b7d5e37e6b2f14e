#include "clients/detect/detect.h"

#include "clients/detect/folder.h"
#include "lib/base/error.h"
#include "lib/base/say.h"

#define SUFFIX ".conf"

/* The real components come first. */
static GPtrArray *read_components(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)component_free);
    g_auto(GStrv) names = folder_names(folder, error);
    int real_count = 0;

    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);

        if (!g_str_has_suffix(*name, SUFFIX)) {
            say_warning("%s is passed over: a component's name ends in " SUFFIX, path);
            continue;
        }

        struct component *component = component_read(path, error);

        if (!component)
            return NULL;
        g_ptr_array_insert(all, component_is_none(component) ? -1 : real_count++, component);
    }
    return names ? g_steal_pointer(&all) : NULL;
}

static bool check_some(const char *folder, const GPtrArray *components, GError **error)
{
    if (components->len)
        return true;
    fail(error, PBSE_IVALREQ, "there is no component in %s, not even None", folder);
    return explain(error, "A component is a file NAME" SUFFIX ". See man pbs_detect");
}

static bool check_no_rivals(const char *folder, const GPtrArray *components, GError **error)
{
    if (components->len < 2 || component_is_none(components->pdata[1]))
        return true;
    fail(error, PBSE_IVALREQ, "more than one resource manager has a component in %s", folder);
    for (guint i = 0; i < components->len && !component_is_none(components->pdata[i]); i++) {
        const struct component *rival = components->pdata[i];
        g_autofree char *file = g_path_get_basename(rival->path);

        elaborate(error, "%s %s (%s)", i ? "," : ":", rival->values[KEY_NAME], file);
    }
    return explain(error, "Remove all but the one that runs this cluster");
}

struct component *detect_component(const char *given, GError **error)
{
    g_autofree char *folder = folder_choose(given, "PBS_DETECT_DIR", "components");
    g_autoptr(GPtrArray) components = read_components(folder, error);

    if (!components || !check_some(folder, components, error)
        || !check_no_rivals(folder, components, error))
        return NULL;
    return g_ptr_array_steal_index(components, 0);
}
