/* A table of usage, with a column for each window. */
#include <stdio.h>
#include <string.h>

#include "clients/policy/cells.h"
#include "clients/policy/diagnose/reports.h"
#include "clients/policy/objects.h"
#include "lib/base/text.h"
#include "lib/model/policy.h"

#define NOTHING "-------"

/* Maui's word for each kind of principal. */
static const char *const kind_words[PRINCIPAL_KINDS] = {"user", "group", "acct", "class", "qos"};

struct window {
    guint age;
    double weight;
    double cpu_seconds;
};

static double figure_at(char *const *figures, guint index)
{
    return index < g_strv_length((char **)figures) ? g_ascii_strtod(figures[index], NULL) : 0;
}

static GArray *windows_to_show(const struct object_status *server,
                               const struct object_status *total, bool all)
{
    g_auto(GStrv) totals = object_items(total ?: &(struct object_status){0}, "windows");
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(struct window));

    for (struct window window = {0, 1}; window.age < object_number(server, "fairshare_depth", 0);
         window.age++) {
        window.cpu_seconds = figure_at(totals, window.age);
        if (all || window.cpu_seconds > 0)
            g_array_append_val(windows, window);
        window.weight *= object_real(server, "fairshare_decay");
    }
    return windows;
}

static void print_settings(const struct object_status *server)
{
    const char *mode = object_text(server, "fairshare", "off");

    printf(
        "FairShare Information\n\nDepth: %s intervals   Interval Length: %s   Decay Rate: %.2f\n",
        object_text(server, "fairshare_depth", ""),
        span_cell(object_seconds(server, "fairshare_interval", 0)).text,
        object_real(server, "fairshare_decay"));
    printf("\nFS Policy: %s\n\n", text_equal(mode, "off")     ? "[NONE]"
                                  : text_equal(mode, "ratio") ? "DEDICATEDPS%"
                                                              : "DEDICATEDPS");
}

static void print_totals(const GArray *windows)
{
    printf("%-14s %7s %7s", "FSInterval", "%   ", "Target");
    for (guint i = 0; i < windows->len; i++)
        printf(" %7u", g_array_index(windows, struct window, i).age);
    printf("\n%-14s %7s %7s", "FSWeight", NOTHING, NOTHING);
    for (guint i = 0; i < windows->len; i++)
        printf(" %7.4f", g_array_index(windows, struct window, i).weight);
    printf("\n%-14s %7.2f %7s", "TotalUsage", 100.0, NOTHING);
    for (guint i = 0; i < windows->len; i++)
        printf(" %7.1f", g_array_index(windows, struct window, i).cpu_seconds / 3600);
    putchar('\n');
}

static void print_share(const struct object_status *share, const char *name, const GArray *windows)
{
    g_auto(GStrv) own = object_items(share, "windows");
    double usage = object_real(share, "usage");
    struct target target;
    bool has_target = target_parse(object_text(share, "fairshare_target", ""), &target);
    g_autofree char *label =
        g_strconcat(name, has_target && target_is_missed(&target, usage) ? "*" : "", NULL);

    printf("%-14s %7.2f ", label, usage);
    if (has_target)
        printf("%6.2f%c", target.percent, !target.lowers ? '+' : !target.raises ? '-' : ' ');
    else
        fputs(NOTHING, stdout);
    for (guint i = 0; i < windows->len; i++) {
        const struct window *window = &g_array_index(windows, struct window, i);

        if (figure_at(own, window->age) > 0)
            printf(" %7.2f", percent_of(figure_at(own, window->age), window->cpu_seconds));
        else
            fputs(" " NOTHING, stdout);
    }
    putchar('\n');
}

static void print_kind(const GPtrArray *shares, enum principal_kind kind, const GArray *windows)
{
    g_autofree char *heading = g_ascii_strup(kind_words[kind], -1);
    bool headed = false;

    for (guint i = 0; i < shares->len; i++) {
        const struct object_status *share = shares->pdata[i];
        const char *name = attrs_member_of(share->name, principal_kind_name(kind));

        if (!name)
            continue;
        if (!headed)
            printf("\n%s\n-------------\n", heading);
        headed = true;
        print_share(share, name, windows);
    }
}

/* PRINCIPAL_KINDS stands for all. */
static enum principal_kind read_kind(const struct command *command)
{
    const char *word = command->arguments.operands[0];

    for (enum principal_kind kind = 0; kind < PRINCIPAL_KINDS; kind++)
        if (text_equal(word, kind_words[kind]) || text_equal(word, principal_kind_name(kind)))
            return kind;
    command_limit_operands(command, 0);
    return PRINCIPAL_KINDS;
}

bool report_shares(const struct command *command, GError **error)
{
    enum principal_kind only = read_kind(command);
    g_autoptr(Object) server =
        object_fetch(command->client, OBJECT_SERVER, NULL,
                     "fairshare,fairshare_depth,fairshare_interval,fairshare_decay", error);
    g_autoptr(GPtrArray) shares =
        server ? objects_fetch(command->client, (struct status_args){OBJECT_SHARE},
                               "usage,fairshare_target,windows", error)
               : NULL;

    if (!shares)
        return false;

    g_autoptr(GArray) windows =
        windows_to_show(server, objects_find(shares, "total"), command_has(command, 'v'));

    print_settings(server);
    print_totals(windows);
    for (enum principal_kind kind = 0; kind < PRINCIPAL_KINDS; kind++)
        if (only == PRINCIPAL_KINDS || only == kind)
            print_kind(shares, kind, windows);
    return true;
}
