#include "server/sched/members.h"

int compare_waiters(const void *a, const void *b, void *unused)
{
    const struct waiter *x = a;
    const struct waiter *y = b;

    return (x->since > y->since) - (x->since < y->since)
             ?: (x->rank > y->rank) - (x->rank < y->rank)
             ?: (x->index > y->index) - (x->index < y->index);
}

static struct waiter *waiter_of(GList *link)
{
    return link ? G_STRUCT_MEMBER_P(link, -G_STRUCT_OFFSET(struct waiter, link)) : NULL;
}

bool members_add(struct members *members, struct waiter *waiter)
{
    const struct waiter *last = waiter_of(members->in_order.tail);

    waiter->link = (GList){0};
    if (!last || compare_waiters(last, waiter, NULL) <= 0) {
        g_queue_push_tail_link(&members->in_order, &waiter->link);
        return last != NULL;
    }
    members->latecomers = members->latecomers ?: g_sequence_new(NULL);
    waiter->link.data =
        g_sequence_insert_sorted(members->latecomers, waiter, compare_waiters, NULL);
    return false;
}

void members_remove(struct members *members, struct waiter *waiter)
{
    if (!waiter->link.data) {
        g_queue_unlink(&members->in_order, &waiter->link);
        return;
    }
    g_sequence_remove(waiter->link.data);
    if (g_sequence_is_empty(members->latecomers))
        members_clear(members);
}

struct waiter *members_first(const struct members *members)
{
    struct waiter *first = waiter_of(members->in_order.head);
    struct waiter *late =
        members->latecomers ? g_sequence_get(g_sequence_get_begin_iter(members->latecomers)) : NULL;

    return late && (!first || compare_waiters(late, first, NULL) < 0) ? late : first;
}

bool members_are_several(const struct members *members)
{
    gint late = members->latecomers ? g_sequence_get_length(members->latecomers) : 0;

    return members->in_order.length + (guint)late > 1;
}

void members_clear(struct members *members)
{
    g_clear_pointer(&members->latecomers, g_sequence_free);
}
