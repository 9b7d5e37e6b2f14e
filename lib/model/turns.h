/* When a time-shared job runs. Time is the server's, in microseconds since the epoch, and is cut
 * into slots of one slice each. A pattern says in which of them the job runs, and repeats for ever.
 * So whoever has a job's turns and the time knows whether it runs, without asking anyone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LONGEST_PERIOD 64
/* Of the gang matrix: each has a slot in a period. */
#define MOST_ROWS LONGEST_PERIOD
#define NEVER_US INT64_MAX

/* Zeroed, there are none yet. */
struct turns {
    uint64_t slots; /* slot n is the job's if bit n % period is set */
    unsigned period;
    int64_t slice_us;
    int64_t from_us;  /* when they take the place of those before */
    int64_t phase_us; /* by how much slots begin before the multiples of the slice */
};

/* The pattern with its shortest period, so that equal turns compare equal. */
struct turns turns_make(uint64_t slots, unsigned period, int64_t slice_us, int64_t phase_us);
struct turns turns_always(void);
/* The same pattern, so many slots later. */
struct turns turns_delayed(const struct turns *turns, unsigned count);
/* Whatever their `from_us`. */
bool turns_equal(const struct turns *a, const struct turns *b);

bool turns_run_at(const struct turns *turns, int64_t time_us);
/* The first moment after `time_us` at which the job stops or goes on; or NEVER_US. */
int64_t turns_next_switch_us(const struct turns *turns, int64_t time_us);
/* How long the job runs between two moments. */
int64_t turns_time_us(const struct turns *turns, int64_t start_us, int64_t end_us);
/* The part of all time that it runs, from 0 to 1. */
double turns_share(const struct turns *turns);

/* As "PATTERN SLICE FROM PHASE", with slot 0 first: "0110 100000 1800000000000000 0". */
char *turns_format(const struct turns *turns);
/* Text that is NULL or malformed gives none. */
struct turns turns_parse(const char *text);
