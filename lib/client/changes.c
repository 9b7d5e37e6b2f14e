/* All requests go over one connection, one after another, so no answer is older than the one before
 * it. A listing takes turns with the stream, which therefore does not overflow meanwhile. */
#include "lib/client/changes.h"

#include <poll.h>

#include "lib/base/error.h"
#include "lib/client/session.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"

#define REPLY_PATIENCE_S 60
/* Changes gather for so long between two requests, however busy the server is. */
#define PACE_MS 100
#define LONGEST_PAUSE_MS 1000

struct changes {
    const struct address *address;
    const struct interest *interests;
    char *job_number;
    const struct change_handlers *handlers;
    void *context;

    struct session *session;
    GError *trouble;
    const struct interest *listing; /* the one that is being listed, or NULL */
    char *cursor;
    bool is_waiting; /* for the reply to a request with OPTION_WAIT */
    gint64 due_ms;   /* of the next request */
    int pause_ms;    /* before the next try to connect */
};

struct changes *changes_new(const struct client *client, const struct interest *interests,
                            const char *job_id, const struct change_handlers *handlers,
                            void *context)
{
    struct changes changes = {client_address(client), interests,
                              job_id ? job_id_number(job_id) : NULL, handlers, context};

    return g_memdup2(&changes, sizeof changes);
}

void changes_free(struct changes *changes)
{
    g_clear_pointer(&changes->session, session_close);
    g_clear_error(&changes->trouble);
    g_free(changes->job_number);
    g_free(changes->cursor);
    g_free(changes);
}

static gint64 now_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

/* Puts one page, moves the cursor on, and takes its objects out of `missing`. */
static bool fetch_page(struct changes *changes, const struct interest *interest, const char *names,
                       char **cursor, GHashTable *missing, GError **error)
{
    g_auto(GStrv) wanted = g_strsplit(interest->wanted, ",", -1);
    g_auto(Attrs) options = {0};
    g_auto(status_page) page = {0};

    attrs_set(&options, OPTION_NAMES, interest->kind == OBJECT_SERVER ? NULL : names);

    struct status_args query = {interest->kind,
                                "",
                                {g_strv_length(wanted), wanted},
                                .cursor = *cursor ?: "",
                                .options = options};
    g_autoptr(GBytes) payload = message_encode(MSG_STATUS, NULL, &query, error);

    if (!payload
        || !session_call(changes->session, MSG_STATUS, payload, REPLY_PATIENCE_S, NULL, &page,
                         error))
        return false;
    for (u_int i = 0; i < page.objects.objects_len; i++) {
        changes->handlers->put(changes->context, interest->kind, &page.objects.objects_val[i]);
        if (missing)
            g_hash_table_remove(missing, page.objects.objects_val[i].name);
    }
    g_free(*cursor);
    *cursor = *page.cursor ? g_strdup(page.cursor) : NULL;
    return true;
}

static bool list_some(struct changes *changes, GError **error)
{
    const struct interest *interest = changes->listing;

    if (!fetch_page(changes, interest, interest->kind == OBJECT_JOB ? changes->job_number : NULL,
                    &changes->cursor, NULL, error))
        return false;
    if (!changes->cursor)
        changes->listing = interest[1].wanted ? interest + 1 : NULL;
    return true;
}

static bool fetch_changed(struct changes *changes, const struct interest *interest,
                          const struct changes_page *page, GError **error)
{
    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *cursor = NULL;
    GHashTableIter each;
    void *gone;

    for (u_int i = 0; i < page->objects.objects_len; i++) {
        const struct changed_object *object = &page->objects.objects_val[i];

        if (object->kind == interest->kind && g_hash_table_add(missing, object->name))
            g_string_append_printf(names, "%s%s", names->len ? "," : "", object->name);
    }
    if (!names->len)
        return true;
    do {
        if (!fetch_page(changes, interest, names->str, &cursor, missing, error))
            return false;
    } while (cursor);
    g_hash_table_iter_init(&each, missing);
    while (g_hash_table_iter_next(&each, &gone, NULL))
        changes->handlers->drop(changes->context, interest->kind, gone);
    return true;
}

static bool ask(struct changes *changes, bool may_wait, GError **error)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(enum object_kind));
    g_auto(Attrs) options = {0};

    for (const struct interest *each = changes->interests; each->wanted; each++)
        g_array_append_val(kinds, each->kind);
    attrs_set(&options, OPTION_JOB, changes->job_number);
    attrs_set(&options, OPTION_WAIT, may_wait ? "True" : NULL);

    g_autoptr(GBytes) payload =
        message_encode(MSG_CHANGES, NULL,
                       &(struct changes_args){{kinds->len, (void *)kinds->data}, options}, error);

    changes->is_waiting = may_wait;
    changes->due_ms = now_ms() + PACE_MS;
    return payload && session_ask(changes->session, MSG_CHANGES, payload, REPLY_PATIENCE_S, error);
}

static bool take_answer(struct changes *changes, GError **error)
{
    g_auto(changes_page) page = {0};

    changes->is_waiting = false;
    if (!session_await(changes->session, MSG_CHANGES, NULL, &page, error))
        return false;
    if (attrs_is_true(&page.details, DETAIL_LIST_AGAIN)) {
        changes->listing = changes->interests;
        g_clear_pointer(&changes->cursor, g_free);
        g_clear_error(&changes->trouble);
        changes->handlers->reset(changes->context);
    }
    if (changes->listing || attrs_is_true(&page.details, DETAIL_MORE))
        changes->due_ms = 0;
    for (const struct interest *each = changes->interests; each->wanted; each++)
        if (!fetch_changed(changes, each, &page, error))
            return false;
    return true;
}

static bool has_answer(const struct changes *changes)
{
    return poll(&(struct pollfd){changes->session->socket, POLLIN}, 1, 0) > 0;
}

static bool step(struct changes *changes, GError **error)
{
    if (changes->is_waiting)
        return !has_answer(changes) || take_answer(changes, error);
    if (now_ms() < changes->due_ms)
        return true;
    if (!changes->session)
        return (changes->session = session_open(changes->address, PEER_CLIENT, error))
            && ask(changes, false, error) && take_answer(changes, error);
    if (changes->listing)
        return list_some(changes, error) && ask(changes, false, error)
            && take_answer(changes, error);
    changes->pause_ms = 0;
    return ask(changes, true, error);
}

bool changes_advance(struct changes *changes, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (step(changes, &cause))
        return true;
    g_clear_pointer(&changes->session, session_close);
    g_clear_error(&changes->trouble);
    changes->is_waiting = false;
    changes->pause_ms = CLAMP(2 * changes->pause_ms, PACE_MS, LONGEST_PAUSE_MS);
    changes->due_ms = now_ms() + changes->pause_ms;
    if (cause->code == PBSE_NOSERVER) {
        fail(&changes->trouble, PBSE_NOSERVER, "cannot connect to server %s (%s)",
             changes->address->text, cause->message);
        error_set_hint(&changes->trouble, "%s", changes->address->remedy);
        return true;
    }
    changes->trouble = g_error_copy(cause);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

enum changes_state changes_state(const struct changes *changes)
{
    return !changes->session ? CHANGES_AWAY : changes->listing ? CHANGES_LISTING : CHANGES_CURRENT;
}

const GError *changes_trouble(const struct changes *changes)
{
    return changes->trouble;
}

bool changes_wait(const struct changes *changes, int other, int limit_ms)
{
    struct pollfd watched[] = {{other, POLLIN},
                               {changes->is_waiting ? changes->session->socket : -1, POLLIN}};
    gint64 left_ms = MAX(changes->due_ms - now_ms(), 0);

    if (!changes->is_waiting && (limit_ms < 0 || left_ms < limit_ms))
        limit_ms = (int)left_ms;
    return poll(watched, G_N_ELEMENTS(watched), limit_ms) > 0 && watched[0].revents;
}
