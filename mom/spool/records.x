/* The files of a run's folder in the spool. Each is a spool_mark and then one value. A keeper
 * outlives the mom that started it, so every later version must read these. */

%#include "lib/wire/protocol.h"

const SPOOL_MAGIC = 0x43505350;
const SPOOL_FORMAT = 1;

struct spool_mark {
    unsigned magic;
    unsigned format;
};

/* All that a keeper needs. */
struct spooled_run {
    start_order order;
    attrs settings;         /* the SETTING_ names of settings.h */
    attrs site_environment; /* what lets commands in the job reach the server */
};
