#include "server/sim/trace.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/sim/formats.h"

typedef bool line_reader(struct trace *trace, char *line, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static const char *keep_name(struct trace *trace, const char *name)
{
    return name ? g_string_chunk_insert_const(trace->names, name) : NULL;
}

void trace_add(struct trace *trace, struct trace_job job, int64_t estimate_s)
{
    if (estimate_s <= 0)
        estimate_s = job.run_s;
    job.run_s = MIN(job.run_s, estimate_s);
    job.id = g_string_chunk_insert(trace->names, job.id);
    job.user = keep_name(trace, job.user);
    job.group = keep_name(trace, job.group);
    job.queue = keep_name(trace, job.queue);
    attrs_take(&job.wishes, "Resource_List.walltime", format_duration(estimate_s));
    g_array_append_val(trace->jobs, job);
}

static bool read_line(struct trace *trace, char *line, size_t length, line_reader **reader,
                      GError **error)
{
    if (strlen(line) != length)
        return fail(error, PBSE_IVALREQ, "the line is not plain text");
    /* Else all but the first line would be lost in a comment or a record's text. */
    if (strchr(g_strchomp(line), '\r'))
        return fail(error, PBSE_IVALREQ, "lines end in CR alone. Mend that with: tr '\\r' '\\n'");
    line = g_strstrip(line + text_bom_length(line));
    if (!*line || *line == '#')
        return true;

    line_reader *chosen = *reader
                            ?: account_log_has_line(line) ? account_log_read_line
                                                          : swf_read_line;

    if (!chosen(trace, line, error))
        return false;
    *reader = chosen;
    return true;
}

/* The first good line tells the format. */
static bool read_lines(struct trace *trace, FILE *file, const char *path, GError **error)
{
    g_autofree char *line = NULL;
    line_reader *reader = NULL;
    size_t room = 0;

    for (ssize_t length, number = 1; (length = getline(&line, &room, file)) >= 0; number++) {
        g_autoptr(GError) fault = NULL;

        if (read_line(trace, line, (size_t)length, &reader, &fault))
            continue;
        if (!trace->passes_over_faults) {
            fail(error, PBSE_IVALREQ, "%s: line %zd: %s", path, number, fault->message);
            return explain(error, "A trace is in the Standard Workload Format, or an accounting "
                                  "log. --skip-malformed passes over such lines");
        }
        say_warning("%s: line %zd is passed over: %s", path, number, fault->message);
    }
    return !ferror(file) || fail_errno(error, "cannot read %s", path);
}

/* The program that unpacks the file, or NULL if it is not compressed. */
static const char *unpacker_of(FILE *file)
{
    static const struct attr magics[] = {{"gzip", "\x1f\x8b"},
                                         {"xz", "\xfd\x37zXZ"},
                                         {"bzip2", "BZh"},
                                         {"zstd", "\x28\xb5\x2f\xfd"}};
    char start[8] = {0};

    if (pread(fileno(file), start, sizeof start - 1, 0) > 0)
        for (size_t i = 0; i < G_N_ELEMENTS(magics); i++)
            if (g_str_has_prefix(start, magics[i].value))
                return magics[i].name;
    return NULL;
}

static bool read_unpacked(struct trace *trace, FILE *packed, const char *unpacker, const char *path,
                          GError **error)
{
    GPid child;
    int output;
    int status = 0;

    if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *[]){unpacker, "-dc", NULL}, NULL,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                          NULL, fileno(packed), -1, -1, NULL, NULL, 0, &child, NULL,
                                          &output, NULL, NULL))
        return fail(error, PBSE_SYSTEM, "%s is compressed, and %s cannot be run", path, unpacker);

    FILE *file = fdopen(output, "r");
    bool is_read = read_lines(trace, file, path, error);

    fclose(file);
    waitpid(child, &status, 0);
    return is_read && (!status || fail(error, PBSE_SYSTEM, "%s cannot unpack %s", unpacker, path));
}

static bool read_file(struct trace *trace, const char *path, GError **error)
{
    bool is_input = text_equal(path, "-");
    g_autoptr(FILE) opened = is_input ? NULL : fopen(path, "re");
    FILE *file = is_input ? stdin : opened;

    if (!file)
        return fail_errno(error, "cannot open %s", path);

    const char *unpacker = unpacker_of(file);
    const char *name = is_input ? "standard input" : path;

    return unpacker ? read_unpacked(trace, file, unpacker, name, error)
                    : read_lines(trace, file, name, error);
}

static bool read_path(struct trace *trace, const char *path, GError **error)
{
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, path);
    g_auto(GStrv) names = folder < 0 ? NULL : list_folder_in_order(folder);

    if (!names)
        return read_file(trace, path, error);
    for (char **name = names; *name; name++) {
        g_autofree char *file = g_build_filename(path, *name, NULL);

        if (**name != '.' && !read_file(trace, file, error))
            return false;
    }
    return true;
}

static void clear_job(void *job)
{
    attrs_clear(&((struct trace_job *)job)->wishes);
}

/* Logs are in the order of ends, so ids settle ties. */
static int compare_submissions(const void *a, const void *b)
{
    const struct trace_job *x = a;
    const struct trace_job *y = b;

    return x->submit_s != y->submit_s ? (x->submit_s > y->submit_s ? 1 : -1)
                                      : strverscmp(x->id, y->id);
}

bool trace_read(struct trace *trace, const GPtrArray *paths, GError **error)
{
    trace->jobs = g_array_new(FALSE, FALSE, sizeof(struct trace_job));
    trace->names = g_string_chunk_new(1 << 16);
    g_array_set_clear_func(trace->jobs, clear_job);
    for (guint i = 0; i < paths->len; i++)
        if (!read_path(trace, paths->pdata[i], error))
            return false;
    g_array_sort(trace->jobs, compare_submissions);
    return trace->jobs->len || fail(error, PBSE_IVALREQ, "the trace has no job that ran");
}

bool trace_keep_window(struct trace *trace, guint first, guint count, GError **error)
{
    if (first >= trace->jobs->len)
        return fail(error, PBSE_IVALREQ, "--first %u is past the trace's %u job%s", first,
                    trace->jobs->len, plural(trace->jobs->len));
    g_array_remove_range(trace->jobs, 0, first);
    g_array_set_size(trace->jobs, MIN(count, trace->jobs->len));
    return true;
}

void trace_clear(struct trace *trace)
{
    g_clear_pointer(&trace->jobs, g_array_unref);
    g_clear_pointer(&trace->names, g_string_chunk_free);
}
