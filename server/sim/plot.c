#include "server/sim/plot.h"

#include <math.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/sim/figures.h"

#define WIDTH 960
#define MARGIN 24
#define NAME_WIDTH 100
#define BAR_PITCH 24
#define BARS_TOP 84
#define CHART_WIDTH 390
#define CHART_HEIGHT 240
#define CURVE_POINTS 200
#define GRID_LINES 4

/* A chart's place in the picture. Its points are given as fractions of its sides. */
struct chart {
    GString *svg;
    double left;
    double top;
};

/* Okabe and Ito's, which stay apart for the colour-blind. */
static const char *colour_of(guint index)
{
    static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73",
                                          "#d55e00", "#cc79a7", "#56b4e9"};

    return colours[index % G_N_ELEMENTS(colours)];
}

G_GNUC_PRINTF(5, 6)
static void write_text(GString *svg, double x, double y, const char *style, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    g_string_append_printf(svg, "<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, style, text);
}

#define PLAIN ""
#define HEADING "font-weight='bold'"
#define CENTRED "text-anchor='middle'"
#define RIGHT "text-anchor='end'"

struct unit {
    const char *name;
    double seconds;
};

/* The largest unit of which there are at least two. */
static struct unit unit_for(double seconds)
{
    static const struct unit units[] = {{"days", 86400}, {"hours", 3600}, {"minutes", 60}};

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (seconds >= 2 * units[i].seconds)
            return units[i];
    return (struct unit){"seconds", 1};
}

/* The least of 1, 2 or 5 times a power of ten that reaches `most` in GRID_LINES steps. */
static double round_step(double most)
{
    double least = fmax(most / GRID_LINES, 1);
    double power = pow(10, floor(log10(least)));

    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void draw_bars(GString *svg, const GPtrArray *replays)
{
    static const struct {
        const char *title;
        glong offset;
        bool is_time;
    } columns[] = {
        {"Mean bounded slowdown", G_STRUCT_OFFSET(struct figures, mean_bounded_slowdown)},
        {"Mean wait", G_STRUCT_OFFSET(struct figures, mean_wait), true},
        {"Mean flow", G_STRUCT_OFFSET(struct figures, mean_flow), true},
        {"Longest flow", G_STRUCT_OFFSET(struct figures, max_flow), true},
    };
    const double pitch = (WIDTH - 2.0 * MARGIN - NAME_WIDTH) / G_N_ELEMENTS(columns);
    g_autofree double *values = g_new(double, replays->len);

    for (size_t column = 0; column < G_N_ELEMENTS(columns); column++) {
        double left = MARGIN + NAME_WIDTH + pitch * (double)column;
        double most = 1;

        for (guint i = 0; i < replays->len; i++) {
            struct figures figures = figures_of(replays->pdata[i]);

            values[i] = G_STRUCT_MEMBER(double, &figures, columns[column].offset);
            most = fmax(most, values[i]);
        }
        write_text(svg, left, BARS_TOP - 10, HEADING, "%s", columns[column].title);
        for (guint i = 0; i < replays->len; i++) {
            struct unit unit = columns[column].is_time ? unit_for(values[i]) : (struct unit){"", 1};
            double length = fmax(1, pitch / 2 * values[i] / most);
            double top = BARS_TOP + BAR_PITCH * i;

            g_string_append_printf(svg,
                                   "<rect x='%.1f' y='%.1f' width='%.1f' height='16' fill='%s'/>\n",
                                   left, top, length, colour_of(i));
            write_text(svg, left + length + 6, top + 13, PLAIN, "%.1f %s", values[i] / unit.seconds,
                       unit.name);
        }
    }
}

/* The names of the rows of bars are the legend of the charts too. */
static void draw_names(GString *svg, const GPtrArray *replays)
{
    for (guint i = 0; i < replays->len; i++) {
        g_autofree char *style = g_strdup_printf(HEADING " fill='%s'", colour_of(i));

        write_text(svg, MARGIN, BARS_TOP + BAR_PITCH * i + 13, style, "%s",
                   ((const struct replay *)replays->pdata[i])->policy);
    }
}

static void add_point(const struct chart *chart, double x, double y)
{
    g_string_append_printf(chart->svg, "%.1f,%.1f ", chart->left + x * CHART_WIDTH,
                           chart->top + (1 - y) * CHART_HEIGHT);
}

static void draw_grid_line(const struct chart *chart, bool upright, double at, double value)
{
    g_string_append(chart->svg, "<polyline stroke='#ddd' points='");
    add_point(chart, upright ? at : 0, upright ? 0 : at);
    add_point(chart, upright ? at : 1, upright ? 1 : at);
    g_string_append(chart->svg, "'/>\n");
    if (upright)
        write_text(chart->svg, chart->left + at * CHART_WIDTH, chart->top + CHART_HEIGHT + 18,
                   CENTRED, "%.7g", value);
    else
        write_text(chart->svg, chart->left - 6, chart->top + (1 - at) * CHART_HEIGHT + 4, RIGHT,
                   "%.7g", value);
}

static void draw_scale(const struct chart *chart, bool upright, double step, double most)
{
    for (int line = 0; line * step <= most; line++)
        draw_grid_line(chart, upright, line * step / most, line * step);
}

static void draw_titles(const struct chart *chart, const char *title, const char *across)
{
    write_text(chart->svg, chart->left, chart->top - 14, HEADING, "%s", title);
    write_text(chart->svg, chart->left + CHART_WIDTH / 2.0, chart->top + CHART_HEIGHT + 38, CENTRED,
               "%s", across);
}

static void draw_curve(const struct chart *chart, guint index, const double *values, double most)
{
    g_string_append_printf(chart->svg,
                           "<polyline fill='none' stroke='%s' stroke-width='1.6' points='",
                           colour_of(index));
    for (int point = 0; point < CURVE_POINTS; point++)
        add_point(chart, point / (CURVE_POINTS - 1.0), values[point] / most);
    g_string_append(chart->svg, "'/>\n");
}

/* The first point at or after a fraction of the way across. */
static int point_at(double fraction)
{
    return (int)CLAMP(ceil(fraction * (CURVE_POINTS - 1)), 0, CURVE_POINTS - 1);
}

static void draw_slowdowns(const struct chart *chart, const GPtrArray *replays)
{
    double decades = 1;

    for (guint i = 0; i < replays->len; i++)
        decades = fmax(decades, ceil(log10(figures_of(replays->pdata[i]).max_bounded_slowdown)));
    draw_titles(chart, "Jobs with at most this slowdown, in percent", "bounded slowdown");
    draw_scale(chart, false, 100.0 / GRID_LINES, 100);
    for (int decade = 0; decade <= decades; decade++)
        draw_grid_line(chart, true, decade / decades, pow(10, decade));
    for (guint i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];
        double counts[CURVE_POINTS] = {0};

        for (guint j = 0; j < replay->passages->len; j++)
            counts[point_at(log10(passage_bounded_slowdown(replay_passage(replay, j)))
                            / decades)]++;
        for (int point = 1; point < CURVE_POINTS; point++)
            counts[point] += counts[point - 1];
        draw_curve(chart, i, counts, MAX(replay->passages->len, 1));
    }
}

/* Adds to each point the mean number of jobs that wait in the stretch of time that it stands for.
 */
static void count_waiting(const struct replay *replay, double first_s, double span_s,
                          double *counts)
{
    for (guint i = 0; i < replay->passages->len; i++) {
        const struct passage *passage = replay_passage(replay, i);
        double from = ((double)passage->job->submit_s - first_s) / span_s * CURVE_POINTS;
        double to = (passage->start_s - first_s) / span_s * CURVE_POINTS;

        for (int point = (int)from; point < to && point < CURVE_POINTS; point++)
            counts[point] += fmin(to, point + 1) - fmax(from, point);
    }
}

static void draw_backlog(const struct chart *chart, const GPtrArray *replays,
                         const struct trace *trace)
{
    g_autofree double *counts = g_new0(double, (gsize)replays->len *CURVE_POINTS);
    double first_s = (double)trace_job(trace, 0)->submit_s;
    double span_s = 1;
    double most = 1;

    /* Not the makespan, which leaves out the time before the first job that ran. */
    for (guint i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];

        for (guint j = 0; j < replay->passages->len; j++)
            span_s = fmax(span_s, replay_passage(replay, j)->end_s - first_s);
    }
    for (guint i = 0; i < replays->len; i++)
        count_waiting(replays->pdata[i], first_s, span_s, counts + (gsize)i * CURVE_POINTS);
    for (guint i = 0; i < replays->len * CURVE_POINTS; i++)
        most = fmax(most, counts[i]);

    struct unit unit = unit_for(span_s);
    double step = round_step(most);

    most = ceil(most / step) * step;
    draw_titles(chart, "Jobs that have yet to start", unit.name);
    draw_scale(chart, false, step, most);
    draw_scale(chart, true, round_step(span_s / unit.seconds), span_s / unit.seconds);
    for (guint i = 0; i < replays->len; i++)
        draw_curve(chart, i, counts + (gsize)i * CURVE_POINTS, most);
}

char *plot_replays(const GPtrArray *replays, const struct trace *trace)
{
    GString *svg = g_string_new(NULL);
    double charts_top = BARS_TOP + BAR_PITCH * replays->len + 50;
    double height = charts_top + CHART_HEIGHT + 56;
    int64_t cpus = ((const struct replay *)replays->pdata[0])->cpus;

    g_string_append_printf(svg,
                           "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%.0f' "
                           "viewBox='0 0 %d %.0f' font-family='sans-serif' font-size='13'>\n"
                           "<rect width='100%%' height='100%%' fill='white'/>\n",
                           WIDTH, height, WIDTH, height);
    write_text(svg, MARGIN, 36, HEADING " font-size='18'", "%u job%s on %" G_GINT64_FORMAT " CPU%s",
               trace->jobs->len, plural(trace->jobs->len), cpus, plural(cpus));
    draw_names(svg, replays);
    draw_bars(svg, replays);
    draw_slowdowns(&(struct chart){svg, MARGIN + 32, charts_top}, replays);
    draw_backlog(&(struct chart){svg, WIDTH - MARGIN - CHART_WIDTH, charts_top}, replays, trace);
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}
