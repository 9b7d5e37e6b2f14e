/* The text of TORQUE's accounting records, after the time, the type and the job's id. It is made of
 * NAME=VALUE parted by blanks, so a blank, a semicolon or a control character in a value is written
 * as an escape: no job can forge a field or a line. */
#pragma once

#include "lib/model/attrs.h"

enum account_type {
    ACCOUNT_QUEUED = 'Q',
    ACCOUNT_STARTED = 'S',
    ACCOUNT_ENDED = 'E',
    ACCOUNT_RERUN = 'R',
    ACCOUNT_DELETED = 'D',
    ACCOUNT_ABORTED = 'A',
};

/* From the job's attributes. It is empty for the last three types. */
char *accounting_text(enum account_type type, const struct attrs *job);
/* The end of an E record, from Exit_status= on. */
char *accounting_outcome(const struct attrs *job);
