/* The soft and hard limits of principals on what their jobs have at once. */
#pragma once

#include "server/jobs/principals.h"

enum strictness {
    BY_SOFT_LIMITS,
    BY_HARD_LIMITS
};

/* A limit that one more job would exceed. Zeroed, there is none. */
struct excess {
    const struct principal *principal;
    enum limited what;
    bool for_good; /* the job alone is too much */
};

/* Of jobs and CPUs. */
struct excess limits_excess(const struct party *party, const struct request *request,
                            enum strictness strictness);
bool limits_count_nodes(const struct party *party);
/* Of nodes, if the job had these. */
struct excess limits_node_excess(const struct party *party, const struct stay *stay,
                                 enum strictness strictness);
/* For how many of the party's limits a job on the node would be one node more. */
int limits_node_cost(const struct party *party, const struct node *node);

char *excess_describe(const struct excess *excess);
char *excess_remedy(const struct excess *excess);
