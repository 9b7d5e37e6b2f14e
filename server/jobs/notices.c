#include "server/jobs/notices.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/base/units.h"

#define LONGEST_INDICES 1000

void notice_account(struct jobs *jobs, const struct job *job, enum account_type type,
                    const char *more)
{
    if (jobs->rehearsed)
        return;

    g_autofree char *time = format_time("%m/%d/%Y %H:%M:%S", world_seconds(jobs->world));
    g_autofree char *id = job_id(jobs, job);
    g_autofree char *text = accounting_text(type, &job->attributes);
    g_autofree char *printable = text_printable(more ?: "");
    GString *line = g_string_new(NULL);

    g_string_printf(line, "%s;%c;%s;%s%s", time, type, id, text, printable);
    if (job_is_bundle(job))
        g_string_append_printf(line, "%sarray_indices=%.*s", *text || more ? " " : "",
                               LONGEST_INDICES, attrs_get(&job->notes, NOTE_INDICES));
    g_string_append_c(line, '\n');
    batch_write(jobs->world->batch, (struct write){WRITE_PUT, TABLE_ACCOUNTING,
                                                   key_from_number(jobs->world->next_account++),
                                                   g_string_free_to_bytes(line)});
}

static const char *setting(const struct jobs *jobs, const char *name)
{
    return attribute_value(&server_attributes, &jobs->config->settings, name);
}

static GStrv recipients_of(const struct jobs *jobs, const struct job *job)
{
    const struct attrs *attributes = &job->attributes;
    const char *domain = setting(jobs, "mail_domain") ?: attrs_get(attributes, "submit_host");
    GStrv addresses = g_strsplit(attrs_get(attributes, "Mail_Users") ?: job->party->user, ",", -1);

    for (char **address = addresses; *address; address++) {
        g_autofree char *given = *address;

        *address = g_strconcat(given, strchr(given, '@') || !domain ? NULL : "@", domain, NULL);
    }
    return addresses;
}

/* TORQUE's escapes. A subject must stay one line. */
static void add_formatted(GString *text, const char *format, const struct attrs *fields,
                          bool one_line)
{
    for (const char *at = format; *at; at++) {
        const char *value =
            strchr("%\\", *at) && at[1] ? attrs_get(fields, (char[]){*at, at[1], 0}) : NULL;
        g_autofree char *shown = value && one_line ? text_printable(value) : NULL;

        if (value)
            g_string_append(text, shown ?: value);
        else
            g_string_append_c(text, *at);
        at += value != NULL;
    }
}

static char *compose(const struct jobs *jobs, const struct job *job, char **recipients,
                     const char *headline, const char *details)
{
    const char *hosts = attrs_get(&job->attributes, "exec_host");
    g_autofree char *to = g_strjoinv(", ", recipients);
    g_auto(Attrs) fields = {0};
    GString *text = g_string_new(NULL);

    attrs_take(&fields, "%i", job_id(jobs, job));
    attrs_take(&fields, "%j",
               text_printable(attribute_value(&job_attributes, &job->attributes, "Job_Name")));
    attrs_setf(&fields, "%h", "%.900s", hosts ?: "");
    attrs_set(&fields, "%m", headline);
    attrs_set(&fields, "%d", details);
    attrs_set(&fields, "%%", "%");
    attrs_set(&fields, "\\n", "\n");
    attrs_set(&fields, "\\t", "\t");
    g_string_printf(text, "To: %s\nSubject: ", to);
    add_formatted(text, setting(jobs, "mail_subject_fmt") ?: "PBS JOB %i", &fields, true);
    g_string_append(text, "\nPrecedence: bulk\n\n");
    add_formatted(text,
                  setting(jobs, "mail_body_fmt")
                      ?: hosts ? "PBS Job Id: %i\nJob Name:   %j\nExec host:  %h\n%m\n%d"
                               : "PBS Job Id: %i\nJob Name:   %j\n%m\n%d",
                  &fields, false);
    /* sendmail would take a line with a lone dot for the end. */
    g_string_replace(g_string_append_c(text, '\n'), "\n.\n", "\n. \n", 0);
    return g_string_free(text, FALSE);
}

static bool wants(const struct job *job, char point)
{
    return strchr(attribute_value(&job_attributes, &job->attributes, "Mail_Points"), point);
}

static void send_mail(struct jobs *jobs, const struct job *job, const char *headline,
                      const char *details)
{
    if (wants(job, 'p') || text_equal(setting(jobs, "mail_domain"), "never"))
        return;

    GStrv recipients = recipients_of(jobs, job);

    batch_mail(jobs->world->batch, (struct mail){g_strdup(setting(jobs, "sendmail_path")),
                                                 g_strdup(setting(jobs, "mail_from")), recipients,
                                                 compose(jobs, job, recipients, headline, details),
                                                 g_strdup(job->party->user)});
}

/* TORQUE tells of each task. PBS Pro tells of the array, and of its tasks only under -m j. */
static bool is_told_of(const struct job *job)
{
    if (!attrs_get(&job->attributes, "array_indices_submitted"))
        return !job_is_array(job);
    return job_is_array(job) || wants(job, 'j');
}

void notice_start(struct jobs *jobs, const struct job *job)
{
    if (is_told_of(job) && wants(job, 'b'))
        send_mail(jobs, job, "Begun execution", "");
}

void notice_abort(struct jobs *jobs, const struct job *job, const char *reason)
{
    g_autofree char *details = text_printable(reason);

    if ((is_told_of(job) || job_is_bundle(job)) && wants(job, 'a'))
        send_mail(jobs, job, "Aborted by PBS Server", details);
}

void notice_end(struct jobs *jobs, const struct job *job)
{
    if (jobs->rehearsed)
        return;

    int64_t status = attrs_get_number(&job->attributes, "exit_status", 0);
    const char *comment = attrs_get(&job->attributes, "comment") ?: "";
    g_autofree char *outcome = job_is_array(job)
                                 ? g_strdup(comment)
                                 : g_strdelimit(accounting_outcome(&job->attributes), " ", '\n');

    if (status < 0 && wants(job, 'a'))
        notice_abort(jobs, job, comment);
    if (is_told_of(job) && (wants(job, 'e') || (status && wants(job, 'f'))))
        send_mail(jobs, job, "Execution terminated", outcome);
}

void notice_mishap(struct jobs *jobs, const struct job *job, const char *headline,
                   const char *details)
{
    g_autofree char *printable = text_printable(details);

    if (!wants(job, 'n') || !text_equal(setting(jobs, "no_mail_force"), "True"))
        send_mail(jobs, job, headline, printable);
}
