#include "server/sim/policies.h"

#include "lib/base/error.h"
#include "lib/base/text.h"

/* Each policy states all that another sets, so that any can follow any other on a live server. */
#define BACKFILL(on, depth)                                                                        \
    "set server backfill = " #on "\n"                                                              \
    "set server reservation_depth = " #depth "\n"
#define TIME_SHARING(on) "set queue @default time_sharing = " #on "\n"
#define ORDER_OF_ARRIVAL                                                                           \
    "set server weight_queue_time = 1\n"                                                           \
    "set server weight_cpu_seconds = 0\n"                                                          \
    "set server predict_walltime = False\n"                                                        \
    "unset server overtake_age\n"
#define SMALL_JOBS_FIRST                                                                           \
    "set server weight_queue_time = 0\n"                                                           \
    "set server weight_cpu_seconds = -1\n"                                                         \
    "set server predict_walltime = True\n"                                                         \
    "set server overtake_age = 72:00:00\n"

static const struct {
    const char *name;
    const char *statements;
} policies[] = {
    {"fcfs", BACKFILL(False, 1) ORDER_OF_ARRIVAL TIME_SHARING(False)},
    {"easy", BACKFILL(True, 1) ORDER_OF_ARRIVAL TIME_SHARING(False)},
    {"conservative", BACKFILL(True, 1000) ORDER_OF_ARRIVAL TIME_SHARING(False)},
    {"adaptive", BACKFILL(True, 1) SMALL_JOBS_FIRST TIME_SHARING(False)},
    {"gang", BACKFILL(True, 1) ORDER_OF_ARRIVAL TIME_SHARING(True) "set server gang_rows = 4\n"},
    {POLICY_OF_CONFIG, ""},
};

const char *policy_statements(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++) {
        if (text_equal(policies[i].name, name))
            return policies[i].statements;
        g_string_append_printf(known, "%s%s", i ? ", " : "", policies[i].name);
    }
    fail(error, PBSE_IVALREQ, "there is no policy '%s'", name);
    explain(error, "The policies are %s", known->str);
    return NULL;
}
