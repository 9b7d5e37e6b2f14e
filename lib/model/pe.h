/* Grid Engine's parallel environments: their allocation rules, and the slots that a job asks of
 * one. A slot here is one CPU. */
#pragma once

#include "lib/model/attribute.h"
#include "lib/model/request.h"

extern const struct attribute_table pe_attributes;

/* $pe_slots, $fill_up, $round_robin, or the number of slots on each node. */
bool pe_rule_is_valid(const char *rule);
/* Ranges between commas, each N, N-M, -M or N-. */
bool pe_slots_are_valid(const char *ranges);
/* The fewest slots from `least` up that both the job's pe_slots and its rule allow; or 0. */
int64_t pe_size_from(const struct attrs *job, int64_t least);
/* What a job with pe= asks for: the slots that it was granted, else the fewest that will do. */
struct request *request_from_pe(const struct attrs *job, GError **error);

/* Whether the job was submitted in Grid Engine's dialect, and so keeps to its customs. */
bool job_is_sge(const struct attrs *job);
