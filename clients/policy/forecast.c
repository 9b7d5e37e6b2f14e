#include "clients/policy/forecast.h"

#include <stdio.h>

#include "clients/policy/cells.h"
#include "lib/base/error.h"
#include "lib/wire/details.h"

struct object_status *forecast_fetch(struct client *client, const char *id, GError **error)
{
    g_autoptr(GPtrArray) jobs =
        objects_request(client, MSG_FORECAST, &(struct forecast_args){{1, (char **)&id}}, error);

    if (jobs && jobs->len)
        return g_ptr_array_steal_index(jobs, 0);
    if (jobs)
        fail(error, PBSE_BADSTATE, "the server has no forecast for job '%s'", id);
    return NULL;
}

static void print_moment(const char *label, int64_t when, int64_t now)
{
    printf("%-22s %11s on %s\n", label, span_cell(time_between(now, when)).text,
           moment_cell(when).text);
}

void forecast_print(const struct object_status *forecast, int64_t now)
{
    print_moment("Earliest start in", object_number(forecast, FORECAST_START, ENDLESS), now);
    print_moment("Earliest completion in", object_number(forecast, FORECAST_END, ENDLESS), now);
}
