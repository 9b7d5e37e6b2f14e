/* The gang matrix, for a page of the nodes that have time-shared jobs. */
#include "clients/admin/gang/picture.h"
#include "clients/web/view.h"

static char *names_on_page(const struct view *view, struct window window, guint *total,
                           GError **error)
{
    const struct mirror *mirror;
    g_autoptr(GMutexLocker) held = feed_hold(view->feed, &mirror, error);
    const struct live_node *node;

    if (!held)
        return NULL;

    GString *names = g_string_new(NULL);

    EACH_LIVE_NODE (node, mirror, 0) {
        if (node->is_time_shared && *total >= window.offset
            && *total - window.offset < window.limit)
            g_string_append_printf(names, "%s%s", names->len ? "," : "", node->name);
        *total += node->is_time_shared;
    }
    return g_string_free(names, FALSE);
}

json_t *view_gang(const struct view *view, GError **error)
{
    struct window window;
    guint total = 0;
    g_autofree char *names =
        view_window(view, &window, error) ? names_on_page(view, window, &total, error) : NULL;
    g_auto(Picture) picture = {0};

    if (!names || !picture_take_named(&picture, view->client, names, error))
        return NULL;

    json_t *document = paged_document(window, total, "nodes", json_null());

    json_object_update_new(document, picture_json(&picture));
    return document;
}
