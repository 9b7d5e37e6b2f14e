/* What tasks on this node have left with tm_publish(), for others to read with tm_subscribe(). */
#include <string.h>

#include "lib/base/error.h"
#include "mom/tasks/services.h"

#define MOST_NOTICE_BYTES (4 << 20)
#define NOTICE_OVERHEAD_BYTES 256

struct notices {
    GHashTable *by_key; /* "TASK NAME" */
    size_t bytes;
};

struct notices *notices_new(void)
{
    struct notices notices = {
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref)};

    return g_memdup2(&notices, sizeof notices);
}

void notices_free(struct notices *notices)
{
    g_hash_table_unref(notices->by_key);
    g_free(notices);
}

static char *notice_key(const struct parcel *request)
{
    return g_strdup_printf("%u %s", (unsigned)attrs_get_number(&request->details, TASK_ID, 0),
                           attrs_get(&request->details, NOTICE_NAME) ?: "");
}

bool serve_publish(struct services *services, struct conduit *conduit, const struct parcel *request,
                   GError **error)
{
    struct notices *notices = services->notices;
    g_autofree char *key = notice_key(request);
    GBytes *old = g_hash_table_lookup(notices->by_key, key);
    size_t bytes = notices->bytes + request->data.data_len;

    bytes = old ? bytes - g_bytes_get_size(old) : bytes + strlen(key) + NOTICE_OVERHEAD_BYTES;
    if (bytes > MOST_NOTICE_BYTES)
        return fail(error, PBSE_IVALREQ, "a job may publish %d MiB on a node",
                    MOST_NOTICE_BYTES >> 20);
    notices->bytes = bytes;
    g_hash_table_replace(notices->by_key, g_steal_pointer(&key),
                         g_bytes_new(request->data.data_val, request->data.data_len));
    conduit_finish(conduit, (struct parcel){0});
    return true;
}

bool serve_subscribe(struct services *services, struct conduit *conduit,
                     const struct parcel *request, GError **error)
{
    g_autofree char *key = notice_key(request);
    GBytes *notice = g_hash_table_lookup(services->notices->by_key, key);

    if (!notice)
        return fail(error, PBSE_UNKJOBID, "that task has published nothing under that name");
    conduit_finish(conduit, (struct parcel){.data = {(u_int)g_bytes_get_size(notice),
                                                     (char *)g_bytes_get_data(notice, NULL)}});
    return true;
}
