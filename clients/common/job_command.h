/* What the commands that act on a list of jobs share. Each job is tried, whatever became of those
 * before it, and the exit status is that of the last failure. */
#pragma once

#include "clients/common/servers.h"
#include "lib/base/cli.h"

/* PBS Pro's. */
#define EXIT_JOB_HAS_FINISHED 35

/* Exits with the usage message if no job is named. */
void require_jobs(const struct program *program, const struct arguments *arguments);
/* Says what is wrong, if it cannot be a job's id. */
bool check_job_id(const char *id);
/* Makes one request about a job, reports any failure, and returns the exit status for it. */
int request_for_job(struct servers *servers, const char *given, enum message_type type,
                    const struct attrs *given_options, void *result);
/* The same for as many of the first jobs as can be asked about together. It returns how many that
 * is, and sets `status` if any fails. */
guint request_for_next_jobs(struct servers *servers, char *const *ids, enum message_type type,
                            const struct attrs *options, int *status);
int request_for_jobs(char *const *ids, enum message_type type, const struct attrs *options);
/* Whether an exit status means that the server could not be reached. */
bool is_outage(int status);
/* The status to exit with for the result of MSG_WAIT. One that the script did not choose comes with
 * the reason, on standard error. */
int exit_status_of_job(const struct object_status *job);

/* All of qhold, and of qrls. */
int hold_command(const struct program *program, char **argv, enum message_type type);

/* Sets `other` to the name of the server that DESTINATION@SERVER names, if that is not the job's;
 * else to NULL. A destination without a server is taken to be on the job's. */
bool find_other_server(struct servers *servers, const char *id, const char *destination,
                       const char **other, GError **error);
