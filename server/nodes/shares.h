/* Giving parts of nodes to jobs, and taking them back. */
#pragma once

#include "server/nodes/nodes.h"

/* Books the amounts, on the node's lowest free GPUs. A time-shared job has its CPUs from the gang
 * matrix. With NULL for those, the job gets CPUs of its own that are close together. */
struct share *share_book(struct nodes *nodes, struct node *node, struct job_key job,
                         const struct amounts *amounts, struct terms terms, GArray *shared_cpus);
/* While it is lent, a job that is booked where too few CPUs are free gets its. */
void share_lend(struct nodes *nodes, struct share *share, bool lent);
/* Takes what its node has measured. */
void share_set_usage(struct nodes *nodes, struct share *share, const struct usage *usage);
/* Also acknowledges the node's report of its end, if there was one. */
void share_release(struct nodes *nodes, struct share *share);
/* Frees a share without telling its node, when the server ends. */
void share_free(struct share *share);

/* A share as a part of its job's record, and back. */
void share_write(const struct nodes *nodes, const struct share *share, struct attrs *part);
struct share *share_load(struct nodes *nodes, struct job_key job, const struct attrs *part,
                         GError **error);

/* The job's share of a node, or NULL. */
struct share *share_of(const struct node *node, struct job_key job);
/* Adds the DETAIL_SHARE_ names of a start order, but for the index. */
void share_describe(const struct share *share, struct attrs *details);

/* A job's DETAIL_RANKS, or NULL. */
char *shares_ranks(const GPtrArray *shares);
/* A job's exec_host, and its exec_gpus or NULL. */
char *shares_exec_host(const GPtrArray *shares);
char *shares_exec_gpus(const GPtrArray *shares);
