/* Job identifiers: NUMBER[.SERVER][@SERVER]. After the number, [] names an array and [INDEX] one of
 * its tasks. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* `part` is 0 for a job or a whole array, and for a task one more than its index. */
struct job_key {
    uint64_t number;
    uint64_t part;
};

static inline struct job_key task_key(uint64_t number, int64_t index)
{
    return (struct job_key){number, (uint64_t)index + 1};
}

/* -1 for a job or a whole array. */
static inline int64_t job_key_index(struct job_key key)
{
    return (int64_t)key.part - 1;
}

int job_key_compare(struct job_key a, struct job_key b);
/* For hash tables whose keys point to a struct job_key. */
guint job_key_hash(const void *key);
gboolean job_key_equal(const void *a, const void *b);

/* Whether text has that form. The number is all that it needs. */
bool job_id_is_valid(const char *text);
/* The key, if the id can name a job of the given server. The server's name may be its short or
 * full one, or cut off as in a column of qstat. */
bool job_id_parse(const char *id, const char *server, struct job_key *key);
/* Whether it has [], and so can name nothing but an array. */
bool job_id_names_array(const char *id);
/* The digits that it starts with: the id without its index and its server. */
char *job_id_number(const char *id);
char *job_id_format(struct job_key key, bool is_array, const char *server);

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
