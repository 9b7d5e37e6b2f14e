#include "clients/top/node_map.h"

#include <string.h>

#define LONGEST_NAME 20
#define LONGEST_BAR 256
#define SHORTEST_BAR 8
/* The blank after a name, the brackets, and the gap to the next. */
#define BAR_TRIMMINGS 5

struct extent {
    int nodes;
    int name_width;
    int most_cpus; /* up to LONGEST_BAR */
};

static struct extent measure(const struct mirror *mirror)
{
    struct extent extent = {.most_cpus = 1};
    const struct live_node *node;

    EACH_LIVE_NODE (node, mirror, 0) {
        extent.nodes++;
        extent.name_width =
            MAX(extent.name_width, (int)MIN(strcspn(node->name, "."), LONGEST_NAME));
        extent.most_cpus = MAX(extent.most_cpus, (int)MIN(node->cpus, LONGEST_BAR));
    }
    return extent;
}

static int divide_up(int64_t count, int64_t by)
{
    return (int)((count + by - 1) / by);
}

static void draw_name(struct screen *screen, const struct live_node *node, int width)
{
    g_autofree char *name = g_strndup(node->name, strcspn(node->name, "."));

    screen_field(screen, STYLE_PLAIN, width, name);
}

/* Only a node that is idle looks it, and only one that is full. */
static int scale(int64_t used, int64_t all, int cells)
{
    return used <= 0 ? 0 : used >= all ? cells : (int)CLAMP(used * cells / all, 1, cells - 1);
}

static void draw_bar(struct screen *screen, const struct live_node *node, int width)
{
    struct node_totals totals = {0};
    int cells = (int)CLAMP(node->cpus, 1, width);
    int used = scale(node->used_cpus, node->cpus, cells);

    node_totals_add(&totals, node);
    screen_put(screen, STYLE_PLAIN, "[");
    if (totals.down) {
        screen_repeat(screen, STYLE_TROUBLE, 'X', cells);
    } else {
        screen_repeat(screen, STYLE_USED, '#', used);
        screen_repeat(screen, totals.offline ? STYLE_NOTICE : STYLE_FAINT,
                      totals.offline ? 'o' : '.', cells - used);
    }
    screen_put(screen, STYLE_PLAIN, "]");
    screen_repeat(screen, STYLE_PLAIN, ' ', 2 + width - cells);
}

/* Says whether they fit. */
static bool draw_bars(struct screen *screen, const struct mirror *mirror, struct extent extent,
                      int width, int rows)
{
    int across = (screen->columns + 2) / (extent.name_width + width + BAR_TRIMMINGS);
    const struct live_node *node;
    int drawn = 0;

    if (!across || divide_up(extent.nodes, across) > rows)
        return false;
    EACH_LIVE_NODE (node, mirror, 0) {
        draw_name(screen, node, extent.name_width);
        draw_bar(screen, node, width);
        if (++drawn % across == 0 || drawn == extent.nodes)
            screen_end_line(screen);
    }
    return true;
}

static void draw_cell(struct screen *screen, const struct node_totals *group)
{
    int tenths = scale(group->used_cpus, group->cpus, 10);

    if (group->down)
        screen_repeat(screen, STYLE_TROUBLE, group->down == group->nodes ? 'X' : 'x', 1);
    else if (group->offline)
        screen_repeat(screen, STYLE_NOTICE, 'o', 1);
    else
        screen_repeat(screen, tenths ? STYLE_USED : STYLE_FAINT, ".123456789#"[tenths], 1);
}

/* Each row starts with the name of its first node. */
static void draw_cells(struct screen *screen, const struct mirror *mirror, struct extent extent,
                       int rows)
{
    int across = MAX(screen->columns - extent.name_width - 1, 1);
    int share = divide_up(extent.nodes, (int64_t)across * MAX(rows - 1, 1));
    struct node_totals group = {0};
    const struct live_node *node;
    int drawn = 0;

    EACH_LIVE_NODE (node, mirror, 0) {
        if (drawn % (across * share) == 0)
            draw_name(screen, node, extent.name_width);
        node_totals_add(&group, node);
        if (++drawn % share == 0 || drawn == extent.nodes) {
            draw_cell(screen, &group);
            group = (struct node_totals){0};
        }
        if (drawn % (across * share) == 0 || drawn == extent.nodes)
            screen_end_line(screen);
    }
    if (rows < 2)
        return;
    if (share > 1)
        screen_put(screen, STYLE_FAINT, "%d nodes a cell: ", share);
    screen_put(screen, STYLE_FAINT, ". idle  1-9 tenths used  # full  o offline  X down%s",
               share > 1 ? "  x some down" : "");
    screen_end_line(screen);
}

void node_map_draw(struct screen *screen, const struct mirror *mirror, int rows)
{
    struct extent extent = measure(mirror);

    if (!extent.nodes || rows < 1)
        return;
    for (int width = extent.most_cpus; !draw_bars(screen, mirror, extent, width, rows);) {
        if (width <= SHORTEST_BAR) {
            draw_cells(screen, mirror, extent, rows);
            return;
        }
        width = MAX(width / 2, SHORTEST_BAR);
    }
}
