/* Apart from credential.c, so that a keeper need not load MUNGE. */
#include <sys/socket.h>

#include "lib/base/error.h"
#include "lib/wire/credential.h"

bool credential_of_peer(int socket, uid_t *uid, GError **error)
{
    struct ucred peer;

    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) < 0)
        return fail_errno(error, "cannot tell who is at the other end of the socket");
    *uid = peer.uid;
    return true;
}
