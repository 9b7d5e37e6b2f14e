#include "lib/wire/credential.h"

#include <munge.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/wire/codec.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(munge_ctx_t, munge_ctx_destroy, NULL)

static munge_ctx_t open_context(void)
{
    munge_ctx_t context = munge_ctx_create();
    const char *socket = g_getenv("PBS_MUNGE_SOCKET");

    if (socket && *socket)
        munge_ctx_set(context, MUNGE_OPT_SOCKET, socket);
    return context;
}

static bool refuse_munge(munge_ctx_t context, munge_err_t code, GError **error)
{
    fail(error, PBSE_BADCRED, "MUNGE on %s: %s", g_get_host_name(),
         munge_ctx_strerror(context) ?: munge_strerror(code));
    if (strstr((munge_ctx_strerror(context) ?: ""), "Timed-out"))
        return explain(error, "The munged on %s does not answer. Restart it", g_get_host_name());
    if (code == EMUNGE_CRED_REPLAYED)
        return explain(error, "A credential is good for one connection");
    if (code == EMUNGE_SOCKET && g_getenv("PBS_MUNGE_SOCKET"))
        return explain(error, "Start the munged that PBS_MUNGE_SOCKET names. For a cluster made by "
                              "pbs_local, run: pbs_local start");
    if (code == EMUNGE_SOCKET || code == EMUNGE_TIMEOUT)
        return explain(error, "Start munged on %s, as with: systemctl start munge",
                       g_get_host_name());
    if (code == EMUNGE_CRED_EXPIRED || code == EMUNGE_CRED_REWOUND)
        return explain(error, "The two hosts' clocks are minutes apart. Set them right");
    return explain(error, "Both hosts need the same /etc/munge/munge.key, and munged must be "
                          "restarted when that has changed");
}

struct claim claim_of(enum speaker who, const struct hello *greeting,
                      const struct challenge *answer)
{
    struct claim claim = {who, *greeting, answer->agreed_version};

    memcpy(claim.server_key, answer->key, KEY_SIZE);
    return claim;
}

char *credential_make(const struct claim *vouched, uid_t reader, GError **error)
{
    g_auto(munge_ctx_t) context = open_context();
    g_autoptr(GBytes) payload = codec_encode(CODEC(claim), vouched);
    char *credential = NULL;

    if (reader != ANY_UID)
        munge_ctx_set(context, MUNGE_OPT_UID_RESTRICTION, reader);

    munge_err_t code = munge_encode(&credential, context, g_bytes_get_data(payload, NULL),
                                    (int)g_bytes_get_size(payload));

    if (code != EMUNGE_SUCCESS)
        refuse_munge(context, code, error);
    return credential;
}

bool credential_check(const char *credential, const struct claim *vouched, uid_t *uid,
                      GError **error)
{
    g_auto(munge_ctx_t) context = open_context();
    g_autoptr(GBytes) expected = codec_encode(CODEC(claim), vouched);
    g_autofree void *payload = NULL;
    int size = 0;
    munge_err_t code = munge_decode(credential, context, &payload, &size, uid, NULL);

    if (code != EMUNGE_SUCCESS)
        return refuse_munge(context, code, error);
    if ((size_t)size != g_bytes_get_size(expected)
        || memcmp(payload, g_bytes_get_data(expected, NULL), (size_t)size) != 0)
        return refuse(error, PBSE_BADCRED, "The credential was made for another connection");
    return true;
}
