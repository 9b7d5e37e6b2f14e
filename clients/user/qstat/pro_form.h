/* A job as PBS Pro would show it. */
#pragma once

#include "lib/wire/message.h"

/* The job's attributes with PBS Pro's values, and still under Capstan's names. */
struct attrs pro_values(const struct object_status *job);
/* PBS Pro's name for an attribute of jobs. */
const char *pro_name(const char *name);
