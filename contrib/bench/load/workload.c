#include "contrib/bench/load/workload.h"

#include <inttypes.h>
#include <string.h>

#include "lib/wire/message.h"

/* Most jobs are small, and most CPUs go to the large ones. The mean is 50 CPUs on 1.6 nodes. */
static const struct shape {
    int per_mille;
    guint nodes;
    const char *text;
} shapes[] = {
    {350, 1, "1"},        {70, 1, "1:ppn=2"},   {110, 1, "1:ppn=4"}, {120, 1, "1:ppn=8"},
    {100, 1, "1:ppn=16"}, {70, 1, "1:ppn=32"},  {80, 1, "1:ppn=64"}, {20, 4, "4:ppn=8"},
    {35, 2, "2:ppn=64"},  {20, 4, "4:ppn=64"},  {12, 8, "8:ppn=64"}, {7, 16, "16:ppn=64"},
    {4, 32, "32:ppn=64"}, {2, 64, "64:ppn=64"},
};

static const char *const walltimes[] = {"00:30:00", "01:00:00", "04:00:00",
                                        "12:00:00", "24:00:00", "48:00:00"};

struct habits habits_of(const struct account *user)
{
    g_autofree char *folder = g_build_filename(user->home, "projects/simulation", NULL);
    struct habits habits = {.script = g_strdup_printf("#!/bin/sh\ncd \"$PBS_O_WORKDIR\"\n"
                                                      "module load gcc openmpi\n"
                                                      "mpirun %s/bin/simulate input.dat\n",
                                                      user->home)};

    attrs_set(&habits.attributes, "Job_Name", "job.sh");
    attrs_setf(&habits.attributes, "Output_Path", "%s:%s/", g_get_host_name(), folder);
    attrs_setf(&habits.attributes, "Error_Path", "%s:%s/", g_get_host_name(), folder);
    attrs_set(&habits.environment, "PBS_O_HOME", user->home);
    attrs_set(&habits.environment, "PBS_O_LOGNAME", user->name);
    attrs_set(&habits.environment, "PBS_O_PATH", "/usr/local/bin:/usr/bin:/bin:/opt/openmpi/bin");
    attrs_setf(&habits.environment, "PBS_O_MAIL", "/var/mail/%s", user->name);
    attrs_set(&habits.environment, "PBS_O_SHELL", user->shell);
    attrs_set(&habits.environment, "PBS_O_LANG", "en_US.UTF-8");
    attrs_set(&habits.environment, "PBS_O_WORKDIR", folder);
    return habits;
}

void habits_clear(struct habits *habits)
{
    attrs_clear(&habits->attributes);
    attrs_clear(&habits->environment);
    g_free(habits->script);
}

static const char *choose_shape(guint nodes)
{
    for (;;) {
        const struct shape *shape = shapes;

        for (int left = g_random_int_range(0, 1000); left >= shape->per_mille; shape++)
            left -= shape->per_mille;
        if (shape->nodes <= nodes)
            return shape->text;
    }
}

GBytes *workload_submission(const struct habits *habits, guint nodes)
{
    const char *shape = choose_shape(nodes);
    const char *walltime = walltimes[g_random_int_range(0, G_N_ELEMENTS(walltimes))];
    g_autofree char *words =
        g_strconcat("-l nodes=", shape, ",walltime=", walltime, " job.sh", NULL);
    g_auto(Attrs) attributes = attrs_copy(&habits->attributes);
    char token[33];

    attrs_append(&attributes, "Resource_List.nodes", shape);
    attrs_append(&attributes, "Resource_List.walltime", walltime);
    attrs_append(&attributes, "submit_args", words);
    g_snprintf(token, sizeof token, "%08x%08x%08x%08x", g_random_int(), g_random_int(),
               g_random_int(), g_random_int());
    return message_encode(
        MSG_SUBMIT, token,
        &(struct submit_args){
            "", attributes, habits->environment, {(u_int)strlen(habits->script), habits->script}},
        NULL);
}

GBytes *workload_query(int64_t last)
{
    static char *wanted[] = {"Job_Name", "euser", "resources_used.cput", "job_state", "queue"};
    char id[24];

    g_snprintf(id, sizeof id, "%" PRId64, 1 + (int64_t)(g_random_double() * (double)last));
    return message_encode(
        MSG_STATUS, NULL,
        &(struct status_args){OBJECT_JOB, id, {G_N_ELEMENTS(wanted), wanted}, .cursor = ""}, NULL);
}
