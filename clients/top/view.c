#include "clients/top/view.h"

#include <inttypes.h>
#include <time.h>

#include "clients/top/node_map.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define USE_BAR_WIDTH 20

static const struct attr help[] = {
    {"Keys", NULL},
    {"q", "quit"},
    {"j k, Down Up", "scroll the jobs by a line"},
    {"Space b, PgDn PgUp", "by a page"},
    {"g G, Home End", "to the first or the last"},
    {"u", "only your own jobs, or everybody's"},
    {"c", "completed jobs too, or not"},
    {"v", "nodes and jobs, nodes alone, or jobs alone"},
    {"h ?", "this help, and back"},
    {"Nodes", NULL},
    {"n1 [##..]", "its CPUs: # used, . free, o offline, X down"},
    {"n1 .4#oxX", "where room is short, a cell for each node or for several"},
    {"Jobs", NULL},
    {"S", "R runs, S suspended, E ending, Q queued, H held, W waits"},
    {"TIME", "how long it has run, or waited"},
};

static void draw_title(struct screen *screen, const struct feed *feed)
{
    g_autofree char *now = format_time("%H:%M:%S", time(NULL));

    screen_put(screen, STYLE_HEADING, "%s", feed->mirror->server ?: "pbstop");
    screen_put(screen, STYLE_PLAIN, "  %s  ", now);
    if (feed->trouble)
        screen_put(screen, STYLE_TROUBLE, "Out of date: %s", feed->trouble->message);
    else if (feed_is_stalled(feed))
        screen_put(screen, STYLE_TROUBLE, "Out of date: the server does not answer");
    else if (feed->state != CHANGES_CURRENT)
        screen_put(screen, STYLE_NOTICE, "Loading");
    screen_end_line(screen);
}

static void draw_use(struct screen *screen, const char *label, int64_t used, int64_t free,
                     int64_t all)
{
    int cells = all ? (int)CLAMP(used * USE_BAR_WIDTH / all, used > 0, USE_BAR_WIDTH) : 0;

    screen_put(screen, STYLE_HEADING, "%-7s", label);
    screen_put(screen, STYLE_PLAIN, "%" PRId64 " used, %" PRId64 " free, of %" PRId64 "  [", used,
               free, all);
    screen_repeat(screen, STYLE_USED, '#', cells);
    screen_repeat(screen, STYLE_FAINT, '.', USE_BAR_WIDTH - cells);
    screen_put(screen, STYLE_PLAIN, "] %.0f%%", all ? 100.0 * (double)used / (double)all : 0);
    screen_end_line(screen);
}

static void draw_counts(struct screen *screen, const struct mirror *mirror,
                        const struct job_list *jobs)
{
    struct node_totals sum = mirror_totals(mirror);

    screen_put(screen, STYLE_HEADING, "Nodes  ");
    screen_put(screen, STYLE_PLAIN, "%" PRId64 " up, ", sum.nodes - sum.down - sum.offline);
    screen_put(screen, sum.offline ? STYLE_NOTICE : STYLE_PLAIN, "%" PRId64 " offline",
               sum.offline);
    screen_put(screen, STYLE_PLAIN, ", ");
    screen_put(screen, sum.down ? STYLE_TROUBLE : STYLE_PLAIN, "%" PRId64 " down", sum.down);
    screen_end_line(screen);
    draw_use(screen, "CPUs", sum.used_cpus, sum.free_cpus, sum.cpus);
    if (sum.gpus)
        draw_use(screen, "GPUs", sum.used_gpus, sum.free_gpus, sum.gpus);
    screen_put(screen, STYLE_HEADING, "Jobs   ");
    screen_put(screen, STYLE_PLAIN, "%u running, %u waiting, %u completed",
               jobs->totals[PHASE_ACTIVE], jobs->totals[PHASE_WAITING], jobs->totals[PHASE_ENDED]);
    if (jobs->filter.user)
        screen_put(screen, STYLE_NOTICE, ", of user %s", jobs->filter.user);
    if (jobs->filter.queue)
        screen_put(screen, STYLE_NOTICE, ", in queue %s", jobs->filter.queue);
    screen_end_line(screen);
    screen_end_line(screen);
}

static void draw_help(struct screen *screen)
{
    for (size_t i = 0; i < G_N_ELEMENTS(help) && screen_rows_left(screen) > 1; i++) {
        if (help[i].value)
            screen_put(screen, STYLE_PLAIN, "  %-20s%s", help[i].name, help[i].value);
        else
            screen_put(screen, STYLE_HEADING, "%s", help[i].name);
        screen_end_line(screen);
    }
}

static bool shows_jobs(const struct view *view)
{
    return !view->shows_help && view->layout != LAYOUT_NODES;
}

static void draw_foot(struct screen *screen, const struct view *view)
{
    const struct job_list *jobs = &view->jobs;
    int64_t length = job_list_length(jobs);

    while (view->is_live && screen_rows_left(screen) > 1)
        screen_end_line(screen);
    if (shows_jobs(view) && length > jobs->rows && jobs->rows)
        screen_put(screen, STYLE_PLAIN, "Rows %" PRId64 "-%" PRId64 " of %" PRId64 "  ",
                   jobs->offset + 1, jobs->offset + jobs->rows, length);
    if (view->is_live)
        screen_put(screen, STYLE_FAINT, "q quit  h help  u own  c completed  v view");
    if (screen->width)
        screen_end_line(screen);
}

/* The last row is the foot's. */
static void draw_body(struct view *view, struct feed *feed, struct screen *screen)
{
    int rows = screen_rows_left(screen) - 1;

    if (view->layout != LAYOUT_JOBS)
        node_map_draw(screen, feed->mirror, view->layout == LAYOUT_NODES ? rows : rows * 2 / 5);
    if (view->layout == LAYOUT_NODES)
        return;
    if (screen_rows_left(screen) - 1 < rows)
        screen_end_line(screen);
    job_list_draw(screen, &view->jobs, feed, screen_rows_left(screen) - 1);
}

void view_draw(struct view *view, struct feed *feed, struct screen *screen)
{
    job_list_count(&view->jobs, feed->mirror);
    draw_title(screen, feed);
    draw_counts(screen, feed->mirror, &view->jobs);
    if (view->shows_help)
        draw_help(screen);
    else
        draw_body(view, feed, screen);
    draw_foot(screen, view);
}

static void scroll_to(struct job_list *jobs, int64_t offset)
{
    jobs->offset = CLAMP(offset, 0, MAX(job_list_length(jobs) - jobs->rows, 0));
}

void view_press(struct view *view, enum key key)
{
    struct job_list *jobs = &view->jobs;

    if (key != KEY_NONE && key != KEY_REDRAW)
        view->shows_help = key == KEY_HELP && !view->shows_help;
    switch (key) {
    case KEY_UP:
    case KEY_DOWN:
        scroll_to(jobs, jobs->offset + (key == KEY_UP ? -1 : 1));
        break;
    case KEY_PAGE_UP:
    case KEY_PAGE_DOWN:
        scroll_to(jobs, jobs->offset + (key == KEY_PAGE_UP ? -jobs->rows : jobs->rows));
        break;
    case KEY_FIRST:
    case KEY_LAST:
        scroll_to(jobs, key == KEY_FIRST ? 0 : INT64_MAX);
        break;
    case KEY_OWN:
        jobs->filter.user = text_equal(jobs->filter.user, view->own_user) ? NULL : view->own_user;
        jobs->offset = 0;
        break;
    case KEY_ENDED:
        jobs->shows_ended = !jobs->shows_ended;
        break;
    case KEY_LAYOUT:
        view->layout = (view->layout + 1) % LAYOUT_COUNT;
        break;
    default:
        break;
    }
}
