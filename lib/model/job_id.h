/* Job identifiers: NUMBER[.SERVER][@SERVER]. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether text has that form. The number is all that it needs. */
bool job_id_is_valid(const char *text);
/* The number, if the id can name a job of the given server. The server's name may be its short or
 * full one, or cut off as in a column of qstat. */
bool job_id_number(const char *id, const char *server, uint64_t *number);
char *job_id_format(uint64_t number, const char *server);

/* Exit statuses besides the script's own 0 to 255. The numbers are TORQUE's. */
enum job_exit {
    JOB_EXIT_CANNOT_START = -1,
    JOB_EXIT_ABORTED = -2,
    JOB_EXIT_RETRY = -3,
    JOB_EXIT_LOST = -4,
    JOB_EXIT_CANNOT_OPEN_OUTPUT = -9,
    JOB_EXIT_OVER_MEMORY = -10,
    JOB_EXIT_OVER_WALLTIME = -11,
    JOB_EXIT_OVER_CPUT = -12,
    JOB_EXIT_NO_SHELL = 254,
    JOB_EXIT_SIGNALLED = 256, /* plus the signal */
    JOB_EXIT_DELETED = 271,
};
