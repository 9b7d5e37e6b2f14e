#include "clients/admin/doctor/report.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/text.h"

#define VERDICT_WIDTH 9
#define CHECK_WIDTH 12
#define COMMAND_INDENT 4
#define MOST_NAMES 8

static const char *const labels[VERDICT_COUNT] = {
    [VERDICT_OK] = "ok",
    [VERDICT_UNCHECKED] = "skipped",
    [VERDICT_WARNING] = "warning",
    [VERDICT_FAULT] = "FAULT",
};

static void write_line(const struct report *report, const char *label, const char *check,
                       int indent, char *text)
{
    g_autofree char *line = text_printable(text);

    dprintf(report->file, "%-*s%-*s%s\n", VERDICT_WIDTH, label, CHECK_WIDTH + indent, check, line);
    g_free(text);
}

static void write_finding(struct report *report, enum verdict verdict, char *text)
{
    report->has_findings = true;
    write_line(report, labels[verdict], report->check, 0, text);
}

void report_fault(struct report *report, const char *format, ...)
{
    write_finding(report, VERDICT_FAULT, FORMAT_ARGUMENTS(format));
}

void report_warning(struct report *report, const char *format, ...)
{
    write_finding(report, VERDICT_WARNING, FORMAT_ARGUMENTS(format));
}

void report_unchecked(struct report *report, const char *format, ...)
{
    write_finding(report, VERDICT_UNCHECKED, FORMAT_ARGUMENTS(format));
}

void report_otherwise(struct report *report, const char *format, ...)
{
    if (!report->has_findings)
        write_finding(report, VERDICT_OK, FORMAT_ARGUMENTS(format));
}

void report_advice(struct report *report, const char *format, ...)
{
    write_line(report, "", "", 0, FORMAT_ARGUMENTS(format));
}

void report_command(struct report *report, const char *format, ...)
{
    write_line(report, "", "", COMMAND_INDENT, FORMAT_ARGUMENTS(format));
}

struct report *report_if_stuck(struct report *report)
{
    if (ftruncate(report->if_stuck->file, 0) == 0)
        lseek(report->if_stuck->file, 0, SEEK_SET);
    return report->if_stuck;
}

enum verdict verdict_of_line(const char *line)
{
    enum verdict verdict = 0;

    while (verdict < VERDICT_COUNT && !g_str_has_prefix(line, labels[verdict]))
        verdict++;
    return verdict;
}

char *some_names(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > MOST_NAMES)
        g_string_append_printf(text, " and %u more", names->len - MOST_NAMES);
    return g_string_free(text, FALSE);
}
