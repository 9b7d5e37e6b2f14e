#include "clients/user/qwait/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "clients/live/tasks.h"
#include "lib/base/text.h"
#include "lib/client/changes.h"
#include "lib/model/job_id.h"

#define USUAL_COLUMNS 80
#define LONGEST_BAR 40
#define SHORTEST_BAR 5
/* To notice a new size, or a return to the foreground. */
#define LOOK_MS 1000

struct progress {
    uint64_t number;
    struct task_counts counts;
    bool is_listed;
    bool is_complete;
    GString *shown;
};

static void reset(void *context)
{
    ((struct progress *)context)->is_listed = false;
}

static void put(void *context, enum object_kind kind, const struct object_status *job)
{
    struct progress *progress = context;

    progress->counts = task_counts_of(job);
    progress->is_listed = progress->counts.all > 0;
    progress->is_complete = text_equal(attrs_get(&job->attributes, "job_state"), "C");
}

static void drop(void *context, enum object_kind kind, const char *name)
{
    reset(context);
}

/* The last column stays empty, since some terminals wrap as soon as it is written. */
static int usable_columns(void)
{
    struct winsize size;

    return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                        : USUAL_COLUMNS)
         - 1;
}

static void fill_to(GString *line, gsize length, char character)
{
    while (line->len < length)
        g_string_append_c(line, character);
}

static void append_bar(GString *line, struct task_counts counts, int cells)
{
    gsize start = g_string_append_c(line, '[')->len;
    int64_t ended = counts.done + counts.failed;

    fill_to(line, start + (gsize)(counts.done * cells / counts.all), '#');
    fill_to(line, start + (gsize)(ended * cells / counts.all), 'x');
    fill_to(line, start + (gsize)((ended + counts.running) * cells / counts.all), '>');
    fill_to(line, start + (gsize)cells, '.');
    g_string_append(line, "] ");
}

/* The bar is sized for the longest that the figures can get, so that it keeps its length. */
static GString *compose(const struct progress *progress, bool is_away, int columns)
{
    struct task_counts counts = progress->counts;
    GString *line = g_string_new(NULL);
    int digits = snprintf(NULL, 0, "%" PRId64, counts.all);

    g_string_printf(line, "%" PRIu64 "[] ", progress->number);

    int cells =
        columns - (int)(line->len + strlen("[]  done,  failed,  running, of ")) - 4 * digits;

    if (is_away)
        g_string_append(line, "(the server is away) ");
    else if (cells >= SHORTEST_BAR)
        append_bar(line, counts, MIN(cells, LONGEST_BAR));
    g_string_append_printf(line,
                           "%" PRId64 " done, %" PRId64 " failed, %" PRId64 " running, of %" PRId64,
                           counts.done, counts.failed, counts.running, counts.all);
    return g_string_truncate(line, (gsize)columns);
}

/* In the background it would write over the shell's prompt. */
static bool is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);

    return foreground > 0 && foreground != getpgrp();
}

/* Blanks erase what is left of the line before, which any terminal understands. */
static void show(struct progress *progress, const char *line)
{
    if (is_in_background()) {
        g_string_truncate(progress->shown, 0);
    } else if (!text_equal(line, progress->shown->str)) {
        fprintf(stderr, "\r%-*s%s", MIN((int)progress->shown->len, usable_columns()), line,
                *line ? "" : "\r");
        g_string_assign(progress->shown, line);
    }
}

static void draw(struct progress *progress, bool is_away)
{
    g_autoptr(GString) line = compose(progress, is_away, usable_columns());

    show(progress, line->str);
}

static bool await_listing(struct changes *changes)
{
    while (changes_advance(changes, NULL) && changes_state(changes) == CHANGES_LISTING)
        changes_wait(changes, -1, -1);
    return changes_state(changes) == CHANGES_CURRENT;
}

static void follow(struct progress *progress, struct changes *changes)
{
    do {
        enum changes_state state = changes_state(changes);

        if (state == CHANGES_CURRENT && !progress->is_listed)
            break;
        if (state != CHANGES_LISTING && progress->counts.all)
            draw(progress, state == CHANGES_AWAY);
        if (progress->is_complete) {
            fputs(progress->shown->len ? "\n" : "", stderr);
            return;
        }
        changes_wait(changes, -1, LOOK_MS);
    } while (changes_advance(changes, NULL));
    /* Its last figures were not seen. */
    show(progress, "");
}

void progress_follow(struct servers *servers, const char *operand)
{
    static const struct interest interests[] = {{OBJECT_JOB, "job_state," TASK_ATTRIBUTES}, {0}};
    static const struct change_handlers handlers = {reset, put, drop};
    g_autofree char *id = NULL;
    struct client *client = isatty(STDERR_FILENO) && job_id_is_valid(operand)
                              ? servers_split(servers, operand, &id, NULL)
                              : NULL;

    if (!client)
        return;

    g_autoptr(GString) shown = g_string_new(NULL);
    struct progress progress = {.shown = shown};
    g_autoptr(Changes) changes = changes_new(client, interests, id, &handlers, &progress);
    /* This connects the client too, so the real wait lasts out any outage from here on. */
    const char *server = await_listing(changes) ? client_server_name(client, NULL) : NULL;
    struct job_key key;

    if (!server || !job_id_parse(id, server, &key) || key.part)
        return;
    progress.number = key.number;
    follow(&progress, changes);
}
