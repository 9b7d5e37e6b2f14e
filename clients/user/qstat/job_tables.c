#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "clients/user/qstat/layout.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/request.h"

#define NONE "-- "
#define NAME_WIDTH 16

/* The name as a cell: whole characters, padded to its width. A long one keeps its start, or with
 * `keep_end` its end, which is where the names of a series differ. */
static char *name_cell(const struct sheet *sheet, const struct object_status *job, bool keep_end)
{
    static const char blanks[NAME_WIDTH + 1] = "                ";
    g_autofree char *name = text_printable(cell(job, "Job_Name", ""));
    glong length = g_utf8_strlen(name, -1);

    if (length <= NAME_WIDTH)
        return g_strconcat(name, &blanks[length], NULL);
    if (sheet->uncut)
        return g_steal_pointer(&name);
    return keep_end
             ? g_strconcat("...", g_utf8_offset_to_pointer(name, length - NAME_WIDTH + 3), NULL)
             : g_utf8_substring(name, 0, NAME_WIDTH);
}

/* The precision that cuts a cell to its width. */
static int cut_to(const struct sheet *sheet, int width)
{
    return sheet->uncut ? -1 : width;
}

char *size_cell(const struct sheet *sheet, const char *size)
{
    bool words = sheet->memory_unit == 'M';
    int64_t unit = words ? 8 << 20 : 1 << 30;
    int64_t bytes;

    if (!sheet->memory_unit || !parse_size(size, &bytes))
        return g_strdup(size);
    return g_strdup_printf("%" PRId64 "%s", bytes / unit + (bytes % unit > 0), words ? "mw" : "gb");
}

static void open_brief(struct sheet *sheet)
{
    puts("Job ID                    Name             User            Time Use S Queue");
    puts("------------------------- ---------------- --------------- -------- - -----");
}

/* As "%*.*s" and then `after`. With printf, this was most of the time of a long listing. */
static void put_cell(const char *text, int width, int precision, char after)
{
    int length = (int)(precision < 0 ? strlen(text) : strnlen(text, (size_t)precision));

    for (int i = length; i < width; i++)
        putchar_unlocked(' ');
    fwrite_unlocked(text, 1, (size_t)length, stdout);
    for (int i = length; i < -width; i++)
        putchar_unlocked(' ');
    putchar_unlocked(after);
}

/* TORQUE's rows sit one column to the right of their heading. */
static void brief_row(struct sheet *sheet, const struct object_status *job)
{
    g_autofree char *name = name_cell(sheet, job, true);

    put_cell(job->name, -26, cut_to(sheet, 26), ' ');
    put_cell(name, 0, -1, ' ');
    put_cell(cell(job, "euser", ""), -15, cut_to(sheet, 15), ' ');
    put_cell(cell(job, "resources_used.cput", "0"), 8, -1, ' ');
    put_cell(cell(job, "job_state", "?"), 0, -1, ' ');
    put_cell(cell(job, "queue", ""), -15, -1, '\n');
}

const struct layout layout_jobs = {OBJECT_JOB, "Job_Name,euser,resources_used.cput,job_state,queue",
                                   open_brief, brief_row};

static void open_wide(struct sheet *sheet)
{
    printf("\n%s: \n%82s%s\n", sheet->server, "", "Req'd       Req'd       Elap");
    puts("Job ID                  Username    Queue    Jobname          SessID  NDS   TSK   Memory "
         "     Time    S   Time");
    puts("----------------------- ----------- -------- ---------------- ------ ----- ------ "
         "--------- --------- - ---------");
}

static char *tasks_cell(const struct object_status *job)
{
    bool sized = cell(job, "Resource_List.nodes", NULL) || cell(job, "Resource_List.ncpus", NULL)
              || cell(job, "Resource_List.procs", NULL) || cell(job, "Resource_List.pe", NULL)
              || cell(job, "Resource_List.slots", NULL);
    g_autoptr(Request) request = sized ? request_from_job(&job->attributes, NULL) : NULL;

    return request ? g_strdup_printf("%" PRId64, request_cpus(request)) : g_strdup(NONE);
}

static void wide_row(struct sheet *sheet, const struct object_status *job)
{
    g_autofree char *name = name_cell(sheet, job, false);
    g_autofree char *tasks = tasks_cell(job);
    g_autofree char *memory = size_cell(sheet, cell(job, "Resource_List.mem", NONE));
    g_autofree char *comment = text_printable(cell(job, "comment", " " NONE));
    const char *separator = sheet->unfolded ? "   " : "\n   ";

    printf("%-23.*s %-11.*s %-8.*s %s %6s %5s %6s %9s %9s %s %9s", cut_to(sheet, 23), job->name,
           sheet->whole_users ? -1 : cut_to(sheet, 11), cell(job, "euser", ""), cut_to(sheet, 8),
           cell(job, "queue", ""), name, cell(job, "session_id", NONE),
           cell(job, "Resource_List.nodect", NONE), tasks, memory,
           cell(job, "Resource_List.walltime", cell(job, "Resource_List.cput", NONE)),
           cell(job, "job_state", "?"), cell(job, "resources_used.walltime", NONE));
    if (sheet->with_nodes)
        printf("%s%s", separator, cell(job, "exec_host", " " NONE));
    if (sheet->with_comment)
        printf("%s%s", separator, comment);
    putchar('\n');
}

const struct layout layout_jobs_wide = {
    OBJECT_JOB, "Job_Name,euser,queue,session_id,Resource_List,job_state,resources_used.walltime",
    open_wide, wide_row};
