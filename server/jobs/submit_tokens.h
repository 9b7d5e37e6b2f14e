/* Users' own names for their submissions: the attribute submit_token. A token commits with its job,
 * and names it until the job has left the history. */
#pragma once

#include "server/jobs/wishes.h"

struct submit_tokens *submit_tokens_new(void);
void submit_tokens_free(struct submit_tokens *tokens);
bool submit_tokens_load(struct submit_tokens *tokens, const char *key, const struct record *stored,
                        GError **error);

/* The id of the job that the asker has submitted with this submission's token, or NULL. It warns
 * if that job was asked for differently. */
const char *submit_tokens_recall(struct jobs *jobs, const struct asker *asker,
                                 const struct submit_args *submission);
/* Has the submission's token, if it has one, name the job. */
void submit_tokens_remember(struct jobs *jobs, const struct asker *asker,
                            const struct submit_args *submission, const struct job *job);
/* The job is moving to the history. */
void submit_tokens_note_archived(struct jobs *jobs, const struct job *job);
