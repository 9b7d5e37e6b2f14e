#include "server/net/allowances.h"

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/wire/credential.h"

#define TURN_US 5000
#define BATCH_BYTES (8 << 20)
#define MOST_UNANSWERED 32768
/* A client that sends requests without waiting for the replies is held back after this many. They
 * share a commit, so it may go further while its user has few in all. */
#define MOST_UNANSWERED_A_SEAT 32
#define FEW_UNANSWERED 512
#define MOST_UNREAD_BYTES (128 << 20)
#define MOST_ARRIVING_BYTES (128 << 20)
/* Frames up to this size are not counted, so they pass whatever becomes of the large ones. */
#define SMALL_FRAME_BYTES 8192
/* A frame waits for room for as long as others go on arriving. */
#define STALL_MS 5000

G_STATIC_ASSERT(FRAME_LIMIT <= MOST_ARRIVING_BYTES);

struct allowances {
    struct turn *loop_turn;
    GHashTable *by_uid;
    struct allowance *of_moms;
    GQueue busy; /* those that have seats waiting */
    struct event *tick;
    void (*dismiss)(void *owner, const GError *error);
    uint64_t turn;
    uint64_t batch;
    const struct seat *called; /* from its line, just now */
    gint64 frame_start_us;
};

/* It outlasts the user's connections, as what they left in the batch does. */
struct allowance {
    struct allowances *all;
    char *user;
    guint seats;
    guint unanswered;
    size_t unread_bytes;
    size_t arriving_bytes;
    gint64 stalls_at_us;
    uint64_t turn;
    gint64 spent_us; /* in that turn */
    uint64_t batch;
    size_t batch_bytes; /* in that batch */
    GQueue awaiting_turn;
    GQueue awaiting_room;
    struct spot busy;
};

/* A mom's link waits only for its turn: the mom may be waiting for us to read before it reads. */
static bool has_limits(const struct seat *seat)
{
    return seat->allowance != seat->allowance->all->of_moms;
}

static bool has_turn(const struct allowance *allowance)
{
    return (allowance->turn != allowance->all->turn || allowance->spent_us < TURN_US)
        && (allowance->batch != allowance->all->batch || allowance->batch_bytes < BATCH_BYTES);
}

static void note_movement(struct allowance *allowance)
{
    allowance->stalls_at_us = g_get_monotonic_time() + STALL_MS * G_TIME_SPAN_MILLISECOND;
}

static bool has_room(const struct allowance *allowance, const struct seat *seat)
{
    return allowance->arriving_bytes + seat->arriving_bytes <= MOST_ARRIVING_BYTES;
}

static void set_room_aside(struct seat *seat)
{
    seat->allowance->arriving_bytes += seat->arriving_bytes;
    note_movement(seat->allowance);
}

static void give_room_back(struct seat *seat)
{
    if (!seat->arriving_bytes)
        return;
    if (seat->spot.line != &seat->allowance->awaiting_room)
        seat->allowance->arriving_bytes -= seat->arriving_bytes;
    seat->arriving_bytes = 0;
}

static bool wait_in(GQueue *line, struct seat *seat)
{
    struct allowance *allowance = seat->allowance;

    spot_join(&seat->spot, line, seat);
    if (!allowance->busy.line)
        spot_join(&allowance->busy, &allowance->all->busy, allowance);
    return false;
}

bool seat_may_take(struct seat *seat, size_t frame_size)
{
    struct allowance *allowance = seat->allowance;

    if (has_limits(seat) && frame_size > SMALL_FRAME_BYTES && !seat->arriving_bytes) {
        seat->arriving_bytes = frame_size;
        if (allowance->awaiting_room.length || !has_room(allowance, seat))
            return wait_in(&allowance->awaiting_room, seat);
        set_room_aside(seat);
    } else if (seat->arriving_bytes) {
        note_movement(allowance);
    }
    if (!has_turn(allowance) || (allowance->awaiting_turn.length && allowance->all->called != seat))
        return wait_in(&allowance->awaiting_turn, seat);
    allowance->all->frame_start_us = g_get_monotonic_time();
    return true;
}

void seat_charge(struct seat *seat, size_t batch_bytes)
{
    struct allowance *allowance = seat->allowance;
    const struct allowances *all = allowance->all;

    give_room_back(seat);
    allowance->spent_us = (allowance->turn == all->turn ? allowance->spent_us : 0)
                        + g_get_monotonic_time() - all->frame_start_us;
    allowance->batch_bytes = (allowance->batch == all->batch ? allowance->batch_bytes : 0)
                           + (has_limits(seat) ? batch_bytes : 0);
    allowance->turn = all->turn;
    allowance->batch = all->batch;
}

static void refuse_room(struct seat *seat)
{
    g_autoptr(GError) error = NULL;

    refuse(&error, PBSE_RESCUNAV,
           "A user may have %d MiB of requests on their way at once, and those of %s have stalled. "
           "End the commands that are sending them",
           MOST_ARRIVING_BYTES >> 20, seat->allowance->user);
    seat->allowance->all->dismiss(seat->owner, error);
}

/* Frames that wait for their turn are not stalled by their senders. */
static void hand_out_room(struct allowance *allowance)
{
    if (allowance->awaiting_turn.length)
        note_movement(allowance);
    for (struct seat *seat; (seat = g_queue_peek_head(&allowance->awaiting_room));) {
        if (has_room(allowance, seat)) {
            set_room_aside(seat);
            wait_in(&allowance->awaiting_turn, seat);
        } else if (g_get_monotonic_time() >= allowance->stalls_at_us) {
            refuse_room(seat);
        } else {
            return;
        }
    }
}

static void serve(struct allowance *allowance)
{
    hand_out_room(allowance);
    for (struct seat *seat;
         has_turn(allowance) && (seat = g_queue_peek_head(&allowance->awaiting_turn));) {
        spot_leave(&seat->spot);
        allowance->all->called = seat;
        link_resume(seat->link);
        allowance->all->called = NULL;
    }
    if (!allowance->awaiting_turn.length && !allowance->awaiting_room.length)
        spot_leave(&allowance->busy);
}

/* Those for whom the turn is too short come first in the next. */
static void on_tick(evutil_socket_t unused, short what, void *context)
{
    struct allowances *allowances = context;
    guint left = allowances->busy.length;

    for (struct allowance *next; left-- && (next = g_queue_peek_head(&allowances->busy));) {
        spot_leave(&next->busy);
        spot_join(&next->busy, &allowances->busy, next);
        serve(next);
        if (turn_note_event(allowances->loop_turn))
            return;
    }
}

/* One that waits for a commit needs no timer: the commit ends a turn. */
static gint64 next_service_us(struct allowance *allowance)
{
    const struct seat *cramped = g_queue_peek_head(&allowance->awaiting_room);

    if ((allowance->awaiting_turn.length && has_turn(allowance))
        || (cramped && has_room(allowance, cramped)))
        return 0;
    return cramped ? allowance->stalls_at_us : G_MAXINT64;
}

void allowances_start_turn(struct allowances *allowances, bool batch_is_empty)
{
    gint64 next_us = G_MAXINT64;

    allowances->turn++;
    allowances->batch += batch_is_empty;
    for (const GList *at = allowances->busy.head; at; at = at->next)
        next_us = MIN(next_us, next_service_us(at->data));
    if (next_us != G_MAXINT64)
        timer_start(allowances->tick, next_us ? (next_us - g_get_monotonic_time()) / 1000 + 1 : 0);
}

static void free_allowance(void *data)
{
    g_free(((struct allowance *)data)->user);
    g_free(data);
}

static struct allowance *allowance_new(struct allowances *allowances, const char *user)
{
    struct allowance allowance = {allowances, g_strdup(user)};

    return g_memdup2(&allowance, sizeof allowance);
}

struct allowances *allowances_new(struct turn *turn,
                                  void (*dismiss)(void *owner, const GError *error))
{
    struct allowances *allowances = g_new(struct allowances, 1);

    *allowances = (struct allowances){turn, g_hash_table_new_full(NULL, NULL, NULL, free_allowance),
                                      allowance_new(allowances, NULL),
                                      .tick = evtimer_new(turn->loop, on_tick, allowances),
                                      .dismiss = dismiss};
    return allowances;
}

void allowances_free(struct allowances *allowances)
{
    event_free(allowances->tick);
    g_hash_table_unref(allowances->by_uid);
    free_allowance(allowances->of_moms);
    g_free(allowances);
}

/* With a user namespace, one person can have thousands of uids. Those have no accounts. */
static struct allowance *allowance_of(struct allowances *allowances, const struct caller *caller)
{
    bool is_known = caller->privileged || caller->groups[0];
    void *key = GUINT_TO_POINTER(is_known ? caller->uid : ANY_UID);
    struct allowance *allowance = g_hash_table_lookup(allowances->by_uid, key);

    if (!allowance) {
        allowance = allowance_new(allowances, is_known ? caller->user : "the unknown user");
        g_hash_table_insert(allowances->by_uid, key, allowance);
    }
    return allowance;
}

bool seat_take(struct allowances *allowances, struct seat *seat, const struct caller *caller,
               guint most, GError **error)
{
    bool is_mom = caller_is_mom(caller);
    struct allowance *allowance = is_mom ? allowances->of_moms : allowance_of(allowances, caller);

    if (!is_mom && allowance->seats >= most)
        return refuse(error, PBSE_NOCONNECTS,
                      "A user may have %u connections at once, and %s has. End some commands that "
                      "are waiting; one qwait takes many jobs",
                      most, allowance->user);
    seat->allowance = allowance;
    allowance->seats++;
    if (is_mom)
        return true;
    link_count_unsent(seat->link, &allowance->unread_bytes);
    link_throttle(seat->link, true);
    return true;
}

void seat_give_up(struct seat *seat)
{
    give_room_back(seat);
    spot_leave(&seat->spot);
    seat->allowance->unanswered -= seat->unanswered;
    seat->allowance->seats--;
}

bool seat_keeps_up(const struct seat *seat, GError **error)
{
    return seat->allowance->unread_bytes <= MOST_UNREAD_BYTES
        || refuse(error, PBSE_RESCUNAV,
                  "A user may leave %d MiB of replies unread, and %s has. End the commands that "
                  "are not reading them",
                  MOST_UNREAD_BYTES >> 20, seat->allowance->user);
}

static void count_unanswered(struct seat *seat, int step)
{
    if (!has_limits(seat))
        return;
    seat->unanswered += step;
    seat->allowance->unanswered += step;
    link_pause(seat->link, seat->unanswered >= MOST_UNANSWERED_A_SEAT
                               && seat->allowance->unanswered >= FEW_UNANSWERED);
}

bool seat_ask(struct seat *seat, GError **error)
{
    if (seat->allowance->unanswered >= MOST_UNANSWERED)
        return refuse(error, PBSE_RESCUNAV,
                      "A user may have %d requests unanswered at once, and %s has. Try again in a "
                      "moment",
                      MOST_UNANSWERED, seat->allowance->user);
    count_unanswered(seat, 1);
    return true;
}

void seat_answered(struct seat *seat)
{
    count_unanswered(seat, -1);
}
