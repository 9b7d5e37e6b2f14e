/* The matrix for a terminal: in bands as wide as that is, and then its jobs and its nodes. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "clients/admin/gang/picture.h"

#define USUAL_WIDTH 80
#define MARGIN "      "
#define GAP 2

static int symbol(const struct gang_cpu *cpu, guint row)
{
    const struct gang_job *job = cpu_job_in_row(cpu, row);

    if (job)
        return job->row == row ? job->letter : g_ascii_tolower(job->letter);
    return cpu->is_ordinary ? '#' : cpu_skips_row(cpu, row) ? ':' : '.';
}

static int width_of(const struct gang_node *node)
{
    return (int)MAX(strlen(node->name), node->cpu_count);
}

static void print_line(GString *line)
{
    puts(g_strchomp(line->str));
    g_string_truncate(line, 0);
}

static void draw_band(const struct picture *picture, guint first, guint end)
{
    struct gang_node *const *nodes = (struct gang_node *const *)picture->nodes->pdata;
    g_autoptr(GString) line = g_string_new("\n" MARGIN);

    for (guint i = first; i < end; i++)
        g_string_append_printf(line, "%*s%-*s", GAP, "", width_of(nodes[i]), nodes[i]->name);
    print_line(line);
    for (guint row = 0; row < picture->row_count; row++) {
        g_string_printf(line, "row %-2u", row);
        for (guint i = first; i < end; i++) {
            g_string_append_printf(line, "%*s", GAP, "");
            for (int cpu = 0; cpu < width_of(nodes[i]); cpu++)
                g_string_append_c(line, (guint)cpu < nodes[i]->cpu_count
                                            ? symbol(&nodes[i]->cpus[cpu], row)
                                            : ' ');
        }
        print_line(line);
    }
}

static void draw_matrix(const struct picture *picture)
{
    struct winsize window = {0};
    guint first = 0;
    int used = 0;

    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    for (guint i = 0; i < picture->nodes->len; i++) {
        int width = GAP + width_of(picture->nodes->pdata[i]);

        if (used && (int)strlen(MARGIN) + used + width > (window.ws_col ?: USUAL_WIDTH)) {
            draw_band(picture, first, i);
            first = i;
            used = 0;
        }
        used += width;
    }
    draw_band(picture, first, picture->nodes->len);
}

static void list_jobs(const struct picture *picture)
{
    printf("\n   %-24s %3s %6s %6s\n", "Job", "Row", "CPUs", "Share");
    for (guint i = 0; i < picture->jobs->len; i++) {
        const struct gang_job *job = picture->jobs->pdata[i];

        printf("%c  %-24s %3u %6u %6.2f%s\n", job->letter, job->id, job->row, job->cpu_count,
               job->share, job->turns->len ? "" : "  suspended or exiting");
    }
}

static void print_time(int64_t time_us)
{
    if (time_us == NO_FIGURE)
        printf(" %15s", "-");
    else if (ABS(time_us) < G_USEC_PER_SEC)
        printf(" %12.3f ms", (double)time_us / 1000);
    else
        printf(" %13.3f s", (double)time_us / G_USEC_PER_SEC);
}

static void list_nodes(const struct picture *picture)
{
    printf("\n%-16s %-14s %15s %15s %15s\n", "Node", "State", "Clock offset", "Clock error",
           "Switch time");
    for (guint i = 0; i < picture->nodes->len; i++) {
        const struct gang_node *node = picture->nodes->pdata[i];

        printf("%-16s %-14s", node->name, node->state);
        print_time(node->clock_offset_us);
        print_time(node->clock_error_us);
        print_time(node->switch_us);
        putchar('\n');
    }
}

void picture_draw(const struct picture *picture)
{
    printf("Slice %s s, %u of %" PRId64 " rows in use\n", picture->slice, picture->row_count,
           picture->row_limit);
    if (picture->row_count) {
        draw_matrix(picture);
        list_jobs(picture);
    }
    list_nodes(picture);
}
