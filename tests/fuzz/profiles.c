/* Application profiles, as pbs_appreg reads them. */
#include "clients/admin/appreg/profile.h"
#include "lib/model/attribute.h"
#include "tests/fuzz/target.h"

void fuzz(const char *input, size_t size)
{
    const char *path = scratch_file("profile.xml", input, size);
    g_auto(Application) application = {0};
    GError *error = NULL;
    bool is_read = application_read(path, &application, &error);

    g_assert_true(is_read || strstr(error->message, path));
    if (!judged(is_read, &error))
        return;
    g_assert_true(application.name && attrs_get(&application.settings, "resource_plan"));
    ATTRS_FOREACH (each, &application.settings)
        g_assert_nonnull(attribute_find(&queue_attributes, each.name));
}
