#include "clients/user/qsub/sge_options.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "clients/common/job_flags.h"
#include "clients/common/variables.h"
#include "clients/user/qsub/sge_resources.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/indices.h"
#include "lib/model/pe.h"

#define TAKER(name)                                                                                \
    static bool name(const struct sge_option *option, char *const *values, struct sge_job *job,    \
                     GError **error)

static bool refuse_value(const struct sge_option *option, const char *value, const char *wanted,
                         GError **error)
{
    fail(error, PBSE_IVALREQ, "invalid option argument \"%s %s\"", option->name, value);
    return explain(error, "%s takes %s", option->name, wanted);
}

static bool read_switch(const struct sge_option *option, const char *value, bool *on,
                        GError **error)
{
    return (g_ascii_isalpha(*value) && parse_boolean(value, on))
        || refuse_value(option, value, "y or n", error);
}

TAKER(note)
{
    attrs_set(&job->options, option->name, values[0] ?: "");
    return !values[0] || *values[0] || refuse_value(option, "", option->values, error);
}

TAKER(note_switch)
{
    bool on = false;

    if (!read_switch(option, values[0], &on, error))
        return false;
    attrs_set(&job->options, option->name, on ? "y" : "n");
    return true;
}

TAKER(note_choice)
{
    return list_contains(option->detail, values[0])
             ? note(option, values, job, error)
             : refuse_value(option, values[0], option->values, error);
}

TAKER(note_count)
{
    return parse_integer(values[0], 0, G_MAXINT32, &(int64_t){0})
             ? note(option, values, job, error)
             : refuse_value(option, values[0], "a whole number", error);
}

TAKER(add_to_list)
{
    const char *before = sge_said(job, option->name);

    attrs_setf(&job->options, option->name, "%s%s%s", before ?: "", before ? "," : "", values[0]);
    return *values[0]
        || refuse_value(option, "", "jobs' numbers or names; is a shell variable empty?", error);
}

/* For those that mean what PBS's flag of the same letter does. */
TAKER(take_as_pbs)
{
    return job_flag_apply(&job->attributes, &(struct given_flag){option->name[1], values[0]},
                          error);
}

TAKER(set_attribute)
{
    attrs_set(&job->attributes, option->detail, values[0]);
    return true;
}

TAKER(take_hold)
{
    attrs_set(&job->attributes, "Hold_Types", "u");
    return true;
}

TAKER(take_name)
{
    if (g_ascii_isdigit(*values[0]) || strpbrk(values[0], "/:@\\*?")) {
        fail(error, PBSE_IVALREQ, "denied: \"%s\" is not a valid object name", values[0]);
        return explain(error,
                       "A job's name cannot start with a digit, nor have any of / : @ \\ * ?");
    }
    return take_as_pbs(option, values, job, error);
}

TAKER(take_mail_points)
{
    g_autofree char *letters = g_strdelimit(g_strdup(values[0]), "sn", ',');

    if (!*values[0] || values[0][strspn(values[0], "beasn,")])
        return refuse_value(option, values[0], "any of b, e, a and s; or n", error);
    if (strchr(values[0], 's'))
        say_warning("-m s has no effect: no mail is sent when a job is suspended");
    return take_as_pbs(option, (char *[]){strpbrk(letters, "bea") ? letters : "n"}, job, error);
}

/* Grid Engine's range is PBS's moved up by one. */
TAKER(take_priority)
{
    int64_t priority;

    if (!parse_integer(values[0], -1023, 1024, &priority))
        return refuse_value(option, values[0], "a number from -1023 to 1024", error);
    attrs_set_number(&job->attributes, "Priority", MIN(priority, 1023));
    return true;
}

TAKER(take_shell)
{
    return *values[0] && !strpbrk(values[0], ":, ")
             ? set_attribute(option, values, job, error)
             : refuse_value(option, values[0], "one program, for all hosts", error);
}

TAKER(take_folder)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *given = job_flags_absolute_path(values[0] ?: ".", here);

    attrs_take(&job->options, "-wd", g_canonicalize_filename(given, NULL));
    return true;
}

TAKER(take_pe)
{
    g_autofree char *both = g_strjoin(" ", values[0], values[1], NULL);

    attrs_set(&job->attributes, "Resource_List.pe", values[0]);
    attrs_set(&job->attributes, "Resource_List.pe_slots", values[1]);
    return pe_slots_are_valid(values[1])
        || refuse_value(option, both, "a name, and then slots as N, N-M, -M or N-, from 1 up",
                        error);
}

TAKER(take_tasks)
{
    g_auto(GStrv) stepped = g_strsplit(values[0], ":", 2);
    g_auto(GStrv) ends = g_strsplit(stepped[0] ?: "", "-", 2);
    int64_t first;
    int64_t last;
    int64_t step;

    if (!ends[0] || !parse_integer(ends[0], 1, LAST_INDEX, &first)
        || !parse_integer(ends[1] ?: ends[0], first, LAST_INDEX, &last)
        || !parse_integer(stepped[1] ?: "1", 1, LAST_INDEX, &step))
        return refuse_value(option, values[0], "FIRST[-LAST[:STEP]], each from 1 up", error);
    attrs_setf(&job->options, option->name, "%" PRId64 "-%" PRId64 ":%" PRId64, first, last, step);
    attrs_set_number(&job->variables, "SGE_TASK_FIRST", first);
    attrs_set_number(&job->variables, "SGE_TASK_LAST", last);
    attrs_set_number(&job->variables, "SGE_TASK_STEPSIZE", step);
    return true;
}

TAKER(take_resources)
{
    return sge_resources_read(job, values[0], error);
}

TAKER(take_variables)
{
    return variables_parse(&job->variables, values[0], error);
}

TAKER(pass_over)
{
    say_warning("%s has no effect: %s", option->name, option->detail);
    return true;
}

TAKER(pass_over_if_on)
{
    bool on = false;

    return read_switch(option, values[0], &on, error)
        && (!on || pass_over(option, values, job, error));
}

TAKER(lack)
{
    return fail(error, PBSE_NOSUP, "%s is not supported: %s", option->name, option->detail);
}

#define NO_CONTEXT "jobs have no context; pass variables with -v"
#define NO_CHECKPOINTS "Capstan takes no checkpoints"

/* Those without a function act as the options are gathered; see sge_words.h. */
static const struct sge_option options[] = {
    {"-a", "DATE", "start no sooner than [[CC]YY]MMDDhhmm[.SS]", take_as_pbs},
    {"-A", "ACCOUNT", "the account to charge", take_as_pbs},
    {"-ar", "NAME", "the reservation to run in", set_attribute, "Resource_List.advres"},
    {"-b", "y|n", "whether what follows is a command, and no script", note_switch},
    {"-C", "PREFIX", "what starts a directive (default: #$)"},
    {"-clear", NULL, "drop all options before this one, defaults and directives too"},
    {"-cwd", NULL, "start in this folder (default: the home directory)", take_folder},
    {"-e", "PATH", "the file or folder that standard error is appended to", note},
    {"-h", NULL, "hold the job until qrls releases it", take_hold},
    {"-hard", NULL, "the requests that follow must be met (the default)"},
    {"-hold_jid", "JOBS", "wait until these have ended: numbers, names or patterns", add_to_list},
    {"-hold_jid_ad", "JOBS", "the same for arrays, task by task", add_to_list},
    {"-i", "FILE", "standard input", note},
    {"-j", "y|n", "whether standard error joins the output", note_switch},
    {"-l", "RESOURCES", "such as h_rt=1:00:00,h_vmem=2G", take_resources},
    {"-m", "EVENTS", "when to send mail: any of b, e and a; or n (the default)", take_mail_points},
    {"-M", "ADDRESSES", "whom to send mail (default: you)", take_as_pbs},
    {"-N", "NAME", "the job's name", take_name},
    {"-now", "y|n", "whether to give up unless the job starts at once", note_switch},
    {"-o", "PATH", "the file or folder that standard output is appended to", note},
    {"-p", "PRIORITY", "from -1023 to 1024", take_priority},
    {"-P", "PROJECT", "the project that the job belongs to", take_as_pbs},
    {"-pe", "NAME SLOTS", "a parallel environment, and N, N-M, -M or N- CPUs in it", take_pe},
    {"-q", "QUEUE[@HOST],...", "the queue, and the nodes to choose from", note},
    {"-r", "y|n", "whether the job may start again, as after its node is restarted", take_as_pbs},
    {"-S", "PROGRAM", "what runs the script, whatever its #! line", take_shell, "interpreter"},
    {"-shell", "y|n", "with -b y: whether a shell reads the command (default: y)", note_switch},
    {"-sync", "y|n", "whether to wait for the job, and exit with its status", note_switch},
    {"-t", "FIRST[-LAST[:STEP]]", "an array's tasks", take_tasks},
    {"-tc", "COUNT", "the most tasks that may run at once", note_count},
    {"-terse", NULL, "print only the job's number", note},
    {"-v", "VARIABLES", "pass NAME=VALUE,NAME,... to the job", take_variables},
    {"-V", NULL, "pass the whole environment to the job", note},
    {"-verify", NULL, "submit nothing; print what would be submitted", note},
    {"-w", "e|w|n|p|v", "if the job could never run: e refuses it; p and v only check", note_choice,
     "e,w,n,p,v"},
    {"-wd", "FOLDER", "start in that folder", take_folder},
    {"--dry-run", NULL, "submit nothing; say whether, where and when the job would start", note},
    {"--help", NULL, "show this help"},
    {"--version", NULL, "show the version"},
    {"-help"},
    {"-soft"},
    {"-ac", "CONTEXT", NULL, pass_over, NO_CONTEXT},
    {"-dc", "CONTEXT", NULL, pass_over, NO_CONTEXT},
    {"-sc", "CONTEXT", NULL, pass_over, NO_CONTEXT},
    {"-binding", "STRATEGY", NULL, pass_over, "its nodes choose a job's cores"},
    {"-c", "OCCASIONS", NULL, pass_over, NO_CHECKPOINTS},
    {"-ckpt", "NAME", NULL, pass_over, NO_CHECKPOINTS},
    {"-dl", "DATE", NULL, pass_over, "Capstan has no deadlines"},
    {"-js", "SHARES", NULL, pass_over, "jobs have no shares; see -p"},
    {"-notify", NULL, NULL, pass_over,
     "a job gets SIGTERM before it is killed, and no SIGUSR1 or SIGUSR2"},
    {"-pty", "y|n", NULL, pass_over_if_on, "only qsub -I gives a job a terminal"},
    {"-R", "y|n", NULL, pass_over_if_on, "the first waiting jobs get reservations without asking"},
    {"-jsv", "SCRIPT", NULL, lack, "Capstan has a submit filter instead; see man qsub"},
    {"-masterq", "QUEUES", NULL, lack, "all of a job is in one queue"},
    {"-@", "FILE", NULL, lack, "put the options in ./.sge_request"},
};

const struct sge_option *sge_option_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (strcmp(options[i].name, name) == 0)
            return &options[i];
    return NULL;
}

bool sge_option_apply(const struct sge_option *option, char *const *values, struct sge_job *job,
                      GError **error)
{
    return !option->take || option->take(option, values, job, error);
}

void sge_print_help(void)
{
    puts("usage: qsub [OPTION]... [SCRIPT [ARGUMENT]...]\n"
         "       qsub [OPTION]... -b y COMMAND [ARGUMENT]...\n\n"
         "Submit a job, in Grid Engine's dialect. Options may also be given on #$ lines in the "
         "script,\nand in sge_request files.\n");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *form = g_strjoin(" ", options[i].name, options[i].values, NULL);

        if (options[i].help)
            printf("  %-23s %s\n", form, options[i].help);
    }
    puts("\nSee also: man qsub");
}

void sge_job_clear(struct sge_job *job)
{
    attrs_clear(&job->attributes);
    attrs_clear(&job->variables);
    attrs_clear(&job->options);
}
