/* Fair shares: who has used how much, the most first. */
#include "clients/web/view.h"
#include "lib/model/policy.h"

static int compare_usage(const void *a, const void *b)
{
    double x = object_real(*(const struct object_status *const *)a, "usage");
    double y = object_real(*(const struct object_status *const *)b, "usage");

    return (x < y) - (x > y);
}

static json_t *describe_target(const struct object_status *share)
{
    struct target target;

    if (!target_parse(object_text(share, "fairshare_target", ""), &target))
        return json_null();
    return json_pack("{sf ss sb}", "percent", target.percent, "kind",
                     !target.lowers   ? "floor"
                     : !target.raises ? "cap"
                                      : "target",
                     "missed", target_is_missed(&target, object_real(share, "usage")));
}

static json_t *describe_share(const struct object_status *share, const char *kind)
{
    return json_pack("{so sf so}", "name", json_text(attrs_member_of(share->name, kind)),
                     "usage_percent", object_real(share, "usage"), "target",
                     describe_target(share));
}

json_t *view_shares(const struct view *view, GError **error)
{
    const char *kinds[PRINCIPAL_KINDS + 1] = {0};
    guint kind = PRINCIPAL_USER;
    struct window window;

    for (enum principal_kind each = 0; each < PRINCIPAL_KINDS; each++)
        kinds[each] = principal_kind_name(each);
    if (!view_choice(view, "kind", kinds, &kind, error) || !view_window(view, &window, error))
        return NULL;

    g_autoptr(Object) server = object_fetch(view->client, OBJECT_SERVER, NULL, "fairshare", error);
    g_autoptr(GPtrArray) shares =
        server ? objects_fetch(view->client, (struct status_args){OBJECT_SHARE},
                               "usage,fairshare_target", error)
               : NULL;

    if (!shares)
        return NULL;

    json_t *list = json_array();
    guint total = 0;

    g_ptr_array_sort(shares, compare_usage);
    for (guint i = 0; i < shares->len; i++) {
        const struct object_status *share = shares->pdata[i];

        if (attrs_member_of(share->name, kinds[kind]) && total++ >= window.offset
            && json_array_size(list) < window.limit)
            json_array_append_new(list, describe_share(share, kinds[kind]));
    }

    json_t *document = paged_document(window, total, "shares", list);

    json_object_set_new(document, "policy", json_text(object_text(server, "fairshare", "off")));
    return document;
}
