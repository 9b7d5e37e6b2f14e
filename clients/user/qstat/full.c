/* The layouts that show every attribute: -f, -x and -F json. */
#include <stdio.h>
#include <string.h>

#include "clients/common/display.h"
#include "clients/user/qstat/layout.h"
#include "clients/user/qstat/pro_form.h"

#define FOLD_COLUMN 78
#define TAB_COLUMN 8

static size_t fold(void)
{
    fputs("\n\t", stdout);
    return TAB_COLUMN;
}

/* Toil takes a line that starts so for the job's outcome, even if it continues a value. */
static bool may_start_line(const char *rest)
{
    static const char *const outcomes[] = {"failed", "exit_status"};

    rest += strspn(rest, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++)
        if (g_ascii_strncasecmp(rest, outcomes[i], strlen(outcomes[i])) == 0)
            return false;
    return true;
}

/* Breaks after a comma where it can, and else in the middle of a word, but not of a character. */
static void print_folded(const char *value, size_t column)
{
    for (const char *piece = value; *piece;) {
        const char *end = strchrnul(piece, ',');

        if (piece != value && column + (size_t)(end - piece) >= FOLD_COLUMN
            && may_start_line(piece))
            column = fold();
        for (; piece < end; piece++) {
            bool starts_character = (*piece & 0xc0) != 0x80;

            if (starts_character && column >= FOLD_COLUMN && may_start_line(piece))
                column = fold();
            column += starts_character;
            putchar(*piece);
        }
        if (*piece) {
            putchar(*piece++);
            column++;
        }
    }
}

static void print_full(const struct sheet *sheet, const char *heading,
                       const struct attribute_table *table, const struct object_status *object)
{
    g_auto(Attrs) values = display_values(table, &object->attributes, true);

    printf("%s: %s\n", heading, object->name);
    ATTRS_FOREACH (each, &values) {
        int column = printf("    %s = ", sheet->pro_form ? pro_name(each.name) : each.name);

        if (sheet->unfolded)
            fputs(each.value, stdout);
        else
            print_folded(each.value, (size_t)column);
        putchar('\n');
    }
    putchar('\n');
}

static void full_job(struct sheet *sheet, const struct object_status *job)
{
    print_full(sheet, "Job Id", &job_attributes, job);
}

static void full_queue(struct sheet *sheet, const struct object_status *queue)
{
    print_full(sheet, "Queue", &queue_attributes, queue);
}

static void full_server(struct sheet *sheet, const struct object_status *server)
{
    print_full(sheet, "Server", &server_attributes, server);
}

const struct layout layout_jobs_full = {OBJECT_JOB, .row = full_job};
const struct layout layout_queues_full = {OBJECT_QUEUE, .row = full_queue};
const struct layout layout_server_full = {OBJECT_SERVER, .row = full_server};

static void open_xml(struct sheet *sheet)
{
    fputs("<?xml version=\"1.0\"?>\n<Data>", stdout);
}

static void xml_job(struct sheet *sheet, const struct object_status *job)
{
    display_xml(&job_attributes, job, "Job", "Job_Id");
}

static void close_xml(struct sheet *sheet)
{
    puts("</Data>");
}

const struct layout layout_jobs_xml = {OBJECT_JOB, NULL,      open_xml,
                                       xml_job,    close_xml, .even_if_empty = true};

static void open_json(struct sheet *sheet)
{
    document_begin(&sheet->document, sheet->server ?: "");
}

static void json_job(struct sheet *sheet, const struct object_status *job)
{
    document_add(&sheet->document, "Jobs", job->name,
                 json_of_attributes(&job_attributes, &job->attributes, pro_name));
}

static void json_queue(struct sheet *sheet, const struct object_status *queue)
{
    document_add(&sheet->document, "Queue", queue->name,
                 json_of_attributes(&queue_attributes, &queue->attributes, NULL));
}

static void json_server(struct sheet *sheet, const struct object_status *server)
{
    document_add(&sheet->document, "Server", server->name,
                 json_of_attributes(&server_attributes, &server->attributes, NULL));
}

static void close_json(struct sheet *sheet)
{
    document_end(&sheet->document);
}

const struct layout layout_jobs_json = {OBJECT_JOB, NULL, open_json, json_job, close_json, true};
const struct layout layout_queues_json = {OBJECT_QUEUE, NULL,       open_json,
                                          json_queue,   close_json, true};
const struct layout layout_server_json = {OBJECT_SERVER, NULL,       open_json,
                                          json_server,   close_json, true};
