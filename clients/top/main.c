#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "clients/common/servers.h"
#include "clients/top/view.h"
#include "lib/base/account.h"
#include "lib/base/cli.h"
#include "lib/base/say.h"
#include "lib/base/units.h"

#define PLAIN_ROWS 50
#define USUAL_ROWS 24
#define USUAL_COLUMNS 80
#define LARGEST_SIZE 10000
/* For the clock and the jobs' times. */
#define TICK_MS 1000
#define LEAST_REST_MS 100
/* So drawing unasked takes at most a fiftieth of a CPU, however many jobs there are to sift. */
#define REST_FACTOR 50

static const struct program program = {
    "pbstop",
    "[-1c] [-q QUEUE] [-u USER]",
    "Show the nodes and the jobs as they change. Press h for help, and q to quit.",
    (const struct flag[]){
        {'1', NULL, "print one plain frame and exit, as when the output is no terminal"},
        {'c', NULL, "list completed jobs too"},
        {'q', "QUEUE", "list only the jobs in this queue"},
        {'u', "USER", "list only this user's jobs"},
        {0},
    },
};

static gint64 now_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

/* Returns for how long to rest before drawing news. */
static gint64 draw_live(struct view *view, struct feed *feed, struct terminal *terminal)
{
    int rows = USUAL_ROWS;
    int columns = USUAL_COLUMNS;

    terminal_size(&rows, &columns);

    g_autoptr(Screen) screen = screen_new(rows, columns, !*(g_getenv("NO_COLOR") ?: ""));

    eventfd_read(feed->news, &(eventfd_t){0});
    g_mutex_lock(&feed->lock);

    gint64 start_ms = now_ms();

    view_draw(view, feed, screen);

    gint64 rest_ms = (now_ms() - start_ms) * REST_FACTOR;

    g_mutex_unlock(&feed->lock);
    terminal_show(terminal, screen);
    return MAX(rest_ms, LEAST_REST_MS);
}

static bool run_live(struct view *view, struct feed *feed, GError **error)
{
    g_autoptr(Terminal) terminal = terminal_open(error);

    for (enum key key = KEY_NONE; terminal && key != KEY_QUIT; view_press(view, key)) {
        gint64 rest_ms = terminal_has_keys(terminal) ? 0 : draw_live(view, feed, terminal);

        /* After a key, the news is the details of the page that it has brought up. */
        key = terminal_wait(terminal, -1, key == KEY_NONE ? (int)rest_ms : 0);
        if (key == KEY_NONE)
            key = terminal_wait(terminal, feed->news,
                                TICK_MS - (int)(g_get_real_time() / 1000 % TICK_MS));
    }
    return terminal != NULL;
}

static int size_from(const char *variable, int fallback)
{
    const char *text = g_getenv(variable);
    int64_t size = fallback;

    if (text && *text && !parse_integer(text, 1, LARGEST_SIZE, &size))
        cli_misuse(&program, "%s must be a number from 1 to %d, not '%s'", variable, LARGEST_SIZE,
                   text);
    return (int)size;
}

/* The first drawing chooses the page, and the second has its details. */
static struct screen *draw_plain(struct view *view, struct feed *feed, int rows, int columns,
                                 GError **error)
{
    for (bool has_asked = false;;) {
        poll(&(struct pollfd){feed->news, POLLIN}, 1, -1);
        eventfd_read(feed->news, &(eventfd_t){0});

        g_autoptr(GMutexLocker) held = g_mutex_locker_new(&feed->lock);

        if (feed->trouble) {
            g_propagate_error(error, g_error_copy(feed->trouble));
            return NULL;
        }
        if (feed->state != CHANGES_CURRENT || (has_asked && !feed->has_page))
            continue;

        g_autoptr(Screen) screen = screen_new(rows, columns, false);

        view_draw(view, feed, screen);
        if (has_asked)
            return g_steal_pointer(&screen);
        has_asked = true;
    }
}

static bool print_plain(struct view *view, struct feed *feed, GError **error)
{
    int columns = USUAL_COLUMNS;

    terminal_size(&(int){0}, &columns);

    g_autoptr(Screen) screen = draw_plain(view, feed, size_from("LINES", PLAIN_ROWS),
                                          size_from("COLUMNS", columns), error);

    for (guint i = 0; screen && i < screen->lines->len; i++)
        puts(screen->lines->pdata[i]);
    return screen != NULL;
}

static struct feed *connect_feed(const char *queue, GError **error)
{
    g_autoptr(Client) client = client_new(NULL, error);
    g_autoptr(Object) found = client ? object_fetch(client, queue ? OBJECT_QUEUE : OBJECT_SERVER,
                                                    queue, "total_jobs", error)
                                     : NULL;

    return found ? feed_start(g_steal_pointer(&client), error) : NULL;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_autoptr(Account) own = account_by_uid(geteuid());
    g_autoptr(GError) error = NULL;
    struct view view = {
        .is_live = !arguments_have(&arguments, '1') && terminal_is_usable(),
        .own_user = own ? own->name : NULL,
        .jobs = {{arguments_value(&arguments, 'u'), arguments_value(&arguments, 'q')},
                 arguments_have(&arguments, 'c')},
    };

    if (arguments.operand_count)
        cli_misuse(&program, "unexpected argument '%s'", arguments.operands[0]);
    setlocale(LC_CTYPE, "");

    struct feed *feed = connect_feed(view.jobs.filter.queue, &error);

    if (feed && (view.is_live ? run_live : print_plain)(&view, feed, &error))
        return cli_finish(EXIT_SUCCESS);
    say_error(error);
    return exit_status_for(error);
}
