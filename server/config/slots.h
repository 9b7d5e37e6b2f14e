/* A queue's slot definitions, and the slot that they give a job. */
#pragma once

#include "server/config/catalogue.h"

/* Whether the vectors among an object's attributes, ATTRIBUTE.NAME, name only metrics. */
bool slots_check_vectors(const struct catalogue *catalogue, const struct attrs *attributes,
                         const char *attribute, GError **error);
/* The same for a queue's slots, and whether all that it refers to are defined. */
bool slots_check_queue(const struct catalogue *catalogue, const struct attrs *queue,
                       GError **error);

/* The name of the slot for jobs that choose none, or NULL if the queue has no slots. */
const char *slots_default(const struct attrs *queue);
/* The slot that the job would have there, or NULL. */
const char *slots_definition_for(const struct attrs *queue, const struct attrs *job);
/* Sets the job's Resource_List.slot, or removes it if the job asks for no slots. */
bool slots_choose(const char *queue_name, const struct attrs *queue, struct attrs *job,
                  GError **error);
