#include "lib/torque/rm.h"

#include <string.h>

#include "lib/model/node_status.h"
#include "lib/torque/connection.h"
#include "lib/torque/pbs_ifl.h"

#define NO_ANSWER_WAITS (-2)

/* Its number is the handle of its connection to the server. */
struct stream {
    int handle;
    char *node;
    GQueue answers;
};

static GSList *streams;
static bool answers_are_bare;

static int note(int *code, int value)
{
    pbs_errno = value;
    if (code)
        *code = value;
    return value ? -1 : 0;
}

static struct stream *find(int handle, int *code)
{
    for (const GSList *at = streams; at; at = at->next)
        if (((struct stream *)at->data)->handle == handle)
            return at->data;
    note(code, PBSE_IVALREQ);
    return NULL;
}

static bool look_up(int handle, const char *node, struct object_status *found)
{
    g_autoptr(GError) error = NULL;

    connection_look_up(handle, OBJECT_NODE, node ?: "", ATTR_NODE_status, found, &error);
    return connection_conclude(handle, error) == PBSE_NONE;
}

int openrm(char *node, unsigned int port)
{
    int handle = pbs_connect(NULL);
    g_auto(object_status) found = {0};

    if (handle <= 0)
        return -1;
    if (!look_up(handle, node, &found)) {
        pbs_disconnect(handle);
        return -1;
    }
    streams = g_slist_append(
        streams, g_memdup2(&(struct stream){handle, g_strdup(node)}, sizeof(struct stream)));
    return handle;
}

int closerm_err(int *code, int stream)
{
    g_autofree struct stream *closing = find(stream, code);

    if (!closing)
        return -1;
    streams = g_slist_remove(streams, closing);
    g_queue_clear_full(&closing->answers, g_free);
    g_free(closing->node);
    return note(code, pbs_disconnect(stream));
}

static char *answer(const struct object_status *node, const char *query)
{
    g_auto(Attrs) items = node_status_items(&node->attributes);
    g_autofree char *value =
        g_strdup(attrs_get(&items, query)) ?: g_strdup_printf("? %d", RM_ERR_UNKNOWN);

    return answers_are_bare ? g_steal_pointer(&value) : g_strjoin("=", query, value, NULL);
}

int addreq_err(int stream, int *code, char *query)
{
    struct stream *asked = find(stream, code);
    g_auto(object_status) node = {0};

    if (asked && look_up(stream, asked->node, &node))
        g_queue_push_tail(&asked->answers, answer(&node, query ?: ""));
    return note(code, pbs_errno);
}

char *getreq_err(int *code, int stream)
{
    struct stream *asked = find(stream, code);

    if (!asked)
        return NULL;
    note(code, PBSE_NONE);
    return g_queue_pop_head(&asked->answers);
}

int closerm(int stream)
{
    return closerm_err(NULL, stream);
}

int addreq(int stream, char *query)
{
    return addreq_err(stream, NULL, query);
}

char *getreq(int stream)
{
    return getreq_err(NULL, stream);
}

int allreq(char *query)
{
    int count = 0;

    for (const GSList *at = streams; at; at = at->next)
        count += addreq(((const struct stream *)at->data)->handle, query) == 0;
    return count;
}

int activereq(void)
{
    for (const GSList *at = streams; at; at = at->next)
        if (((const struct stream *)at->data)->answers.length)
            return ((const struct stream *)at->data)->handle;
    return NO_ANSWER_WAITS;
}

/* Each query was answered as it was added. */
int flushreq(void)
{
    return activereq() == NO_ANSWER_WAITS ? -1 : 0;
}

void fullresp(int on)
{
    answers_are_bare = !on;
}

int configrm(int stream, int *code, char *file)
{
    return note(code, PBSE_NOSUP);
}

int downrm(int *code, int stream)
{
    return note(code, PBSE_NOSUP);
}
