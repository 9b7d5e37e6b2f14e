/* Asking when a job will start. */
#pragma once

#include "clients/policy/objects.h"

/* It has the attributes that lib/wire/details.h lists for MSG_FORECAST. */
struct object_status *forecast_fetch(struct client *client, const char *id, GError **error);
/* The lines "Earliest start in" and "Earliest completion in", for a job that has a start. */
void forecast_print(const struct object_status *forecast, int64_t now);
