/* PBS Pro's select= and place=. In each function, `fault` may be NULL. */
#pragma once

#include "lib/model/request.h"

/* `defaults` are resources for each chunk that does not name them, as in ncpus=2:mem=1gb. `totals`
 * gets the sums of ncpus, and of those of mem, vmem, ngpus and mpiprocs that any chunk has. Either
 * may be NULL. */
struct request *request_from_select(const struct metrics *metrics, const char *text,
                                    const char *defaults, struct attrs *totals, char **fault);
/* Whether a resource can be given in a chunk. */
bool select_takes(const char *resource);
/* Puts those totals into the Resource_List of a job that has a select=, or takes them out. */
void select_add_totals(struct attrs *job);
void select_remove_totals(struct attrs *job);

struct place_rule {
    enum arrangement arrangement;
    bool on_one_node;
    bool exclusive;
};

bool place_parse(const char *text, struct place_rule *place, char **fault);
