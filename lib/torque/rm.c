#include "lib/torque/rm.h"

#include <string.h>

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

/* What its mom last reported: NAME=VALUE,NAME=VALUE. */
static char *status_of(int handle, const char *node)
{
    g_auto(object_status) found = {0};
    g_autoptr(GError) error = NULL;

    connection_look_up(handle, OBJECT_NODE, node ?: "", ATTR_NODE_status, &found, &error);
    return connection_conclude(handle, error)
             ? NULL
             : g_strdup(attrs_get(&found.attributes, ATTR_NODE_status) ?: "");
}

int openrm(char *node, unsigned int port)
{
    int handle = pbs_connect(NULL);
    g_autofree char *status = handle > 0 ? status_of(handle, node) : NULL;

    if (!status && handle > 0)
        pbs_disconnect(handle);
    if (!status)
        return -1;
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

static char *answer(const char *status, const char *query)
{
    g_auto(GStrv) items = g_strsplit(status, ",", -1);
    g_autofree char *start = g_strconcat(query, "=", NULL);

    for (char **item = items; *item; item++)
        if (g_str_has_prefix(*item, start))
            return g_strdup(*item + (answers_are_bare ? strlen(start) : 0));
    return g_strdup_printf("%s? %d", answers_are_bare ? "" : start, RM_ERR_UNKNOWN);
}

int addreq_err(int stream, int *code, char *query)
{
    struct stream *asked = find(stream, code);
    g_autofree char *status = asked ? status_of(stream, asked->node) : NULL;

    if (status)
        g_queue_push_tail(&asked->answers, answer(status, query ?: ""));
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
