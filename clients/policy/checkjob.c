#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "clients/policy/command.h"
#include "clients/policy/forecast.h"
#include "clients/policy/workload.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

#define WANTED                                                                                     \
    WORKLOAD_ATTRIBUTES ",Job_Name,Account_Name,Resource_List,resources_used,ctime,comp_time,"     \
                        "exec_host,start_count,Hold_Types,Rerunable,backfilled,system_priority,"   \
                        "reserved_start,reserved_hosts,wait_reason,wait_remedy,comment,"           \
                        "exit_status,priority_components,priority_factors,init_work_dir"

static const struct program program = {
    "checkjob",
    "[-v] JOB...",
    "Show a job's state, why it waits, what would end that, and when it will start.",
    (const struct flag[]){
        {'v', NULL, "also show its whole id, its folder and the parts of its priority"},
        {'A', NULL, .lacks = "one-line form of checkjob; qstat -f -F json is for programs"},
        {'l', "LEVEL", .lacks = "choice of limits to check; checkjob names the one that applies"},
        {'n', "NODE", .lacks = "check of a job against one node; use checknode"},
        {'r', "RESERVATION",
         .lacks = "check of a job against one reservation; use qsub --dry-run -l advres=NAME"},
        MAUI_FLAGS,
    },
};

static void print_if_set(const struct object_status *job, const char *label, const char *attribute,
                         const char *ending)
{
    if (object_text(job, attribute, NULL))
        printf("%s%s%s", label, object_text(job, attribute, NULL), ending);
}

static void print_identity(const struct object_status *job, bool verbose)
{
    static const struct attr credentials[] = {{"  user:", "euser"},
                                              {"  group:", "egroup"},
                                              {"  account:", "Account_Name"},
                                              {"  class:", "queue"},
                                              {"  qos:", "Resource_List.qos"}};

    printf("checking job %s", job_cell(job->name).text);
    if (verbose)
        printf(" (RM job '%s')", job->name);
    printf("\n\nAName: %s\nState: %s\nCreds:", object_text(job, "Job_Name", ""),
           job_maui_state(job));
    for (size_t i = 0; i < G_N_ELEMENTS(credentials); i++)
        print_if_set(job, credentials[i].name, credentials[i].value, "");
    putchar('\n');
    print_if_set(job, "Array: ", "array_state_count", "\n");
}

static bool has_run(const struct object_status *job)
{
    return object_text(job, "start_time", NULL) && !object_text(job, "eligibility", NULL);
}

static void print_times(const struct object_status *job, int64_t now)
{
    int64_t submitted = object_number(job, "ctime", now);
    int64_t wait_end = object_number(job, has_run(job) ? "start_time" : "comp_time", now);

    printf("WallTime: %s of %s\n",
           span_cell(object_seconds(job, "resources_used.walltime", 0)).text,
           span_cell(job_walltime(job)).text);
    printf("SubmitTime: %s\n  (Time Queued  Total: %s)\n\n", moment_cell(submitted).text,
           span_cell(MAX(wait_end - submitted, 0)).text);
    if (has_run(job))
        printf("StartTime: %s\n", moment_cell(wait_end).text);
    print_if_set(job, "Completion Code: ", "exit_status", "\n");
}

static void print_request(const struct object_status *job)
{
    print_if_set(job, "Total Tasks: ", "cpu_count", "\n");
    printf("Resources:");
    ATTRS_FOREACH (each, &job->attributes)
        if (attrs_member_of(each.name, "Resource_List"))
            printf("  %s=%s", attrs_member_of(each.name, "Resource_List"), each.value);
    putchar('\n');
}

static void print_hosts(const char *label, const char *hosts)
{
    g_auto(Attrs) cpus = hosts_parse(hosts ?: "");

    if (!hosts)
        return;
    printf("%s Nodes:\n", label);
    ATTRS_FOREACH (each, &cpus)
        printf("[%s:%s]", each.name, each.value);
    putchar('\n');
}

static void print_flags(const struct object_status *job)
{
    static const struct attr flags[] = {{"backfilled", "BACKFILL"}, {"Rerunable", "RESTARTABLE"}};
    static const struct attr holds[] = {{"u", "User"}, {"o", "Other"}, {"s", "System"}};
    const char *held = object_text(job, "Hold_Types", "n");
    bool deferred = text_equal(object_text(job, "eligibility", NULL), "deferred");

    printf("\nStartCount: %s\nFlags:      ", object_text(job, "start_count", "0"));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (attrs_is_true(&job->attributes, flags[i].name))
            printf(" %s", flags[i].value);
    putchar('\n');
    if (text_equal(held, "n") && !deferred)
        return;
    printf("Holds:   ");
    for (size_t i = 0; i < G_N_ELEMENTS(holds); i++)
        if (strchr(held, *holds[i].name))
            printf(" %s", holds[i].value);
    puts(deferred ? " Defer" : "");
}

static void print_reservation(const struct object_status *job, int64_t now)
{
    struct period period = job_period(job, now);

    if (period.start)
        printf("Reservation '%s' (%s -> %s  Duration: %s)\n", job_cell(job->name).text,
               span_cell(period.start - now).text, span_cell(time_between(now, period.end)).text,
               span_cell(period_length(period)).text);
    print_hosts("Reserved", object_text(job, "reserved_hosts", NULL));
}

static void print_priority(const struct object_status *job, bool verbose)
{
    if (!object_text(job, "start_priority", NULL))
        return;
    printf("StartPriority:  %.0f", object_real(job, "start_priority"));
    if (object_number(job, "system_priority", 0))
        print_if_set(job, "  SystemPriority:  ", "system_priority", "");
    putchar('\n');
    if (verbose) {
        print_if_set(job, "Priority Components: ", "priority_components", "\n");
        print_if_set(job, "Priority Factors: ", "priority_factors", "\n");
    }
}

static bool print_outlook(struct client *client, const struct object_status *job, int64_t now,
                          GError **error)
{
    const char *reason = object_text(job, "wait_reason", NULL);

    if (!g_str_has_prefix(object_text(job, "comment", ""), "Not Running: "))
        print_if_set(job, "Messages:  ", "comment", "\n");
    if (!reason)
        return true;
    printf("\njob cannot run: %s\n", reason);
    print_if_set(job, "remedy: ", "wait_remedy", "\n");

    g_autoptr(Object) forecast = forecast_fetch(client, job->name, error);

    if (forecast && object_text(forecast, FORECAST_START, NULL))
        forecast_print(forecast, now);
    return forecast != NULL;
}

static bool check_job(struct command *command, const char *given, GError **error)
{
    g_autofree char *id = NULL;
    struct client *client = command_client_for_job(command, given, &id, error);
    g_autoptr(Object) job = client ? object_fetch(client, OBJECT_JOB, id, WANTED, error) : NULL;
    bool verbose = command_has(command, 'v');

    if (!job)
        return reword_unknown(error, given);
    print_identity(job, verbose);
    print_times(job, command->now);
    print_request(job);
    print_hosts("Allocated", has_run(job) ? object_text(job, "exec_host", NULL) : NULL);
    if (verbose)
        print_if_set(job, "IWD: ", "init_work_dir", "\n");
    print_flags(job);
    print_reservation(job, command->now);
    print_priority(job, verbose);
    if (!print_outlook(client, job, command->now, error))
        return false;
    putchar('\n');
    return true;
}

static bool check_jobs(struct command *command, GError **error)
{
    return command_for_each(command, 0, "job", check_job, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, check_jobs);
}
