/* What the parsers of requests share. Private to lib/model. */
#pragma once

#include "lib/model/request.h"

/* These keep every product of a count and an amount within 64 bits. */
#define MOST_PIECES 10000000
#define MOST_BYTES (INT64_C(1) << 60)

/* Of one chunk, or of feature=. */
#define MOST_LABELS 32
#define MOST_CHUNKS 10000

struct request *request_new(void);
struct chunk *request_add_chunk(struct request *request, int64_t count, int64_t cpus);
void chunk_add_label(struct chunk *chunk, const char *label);
/* Works out the node count and the total from the chunks. */
void request_add_up(struct request *request);
/* Notes a word that is accepted and has no effect. */
void request_pass_over(struct request *request, const char *word);

typedef bool chunk_parser(struct request *request, struct chunk *chunk, char **options,
                          const void *context, char **fault);
/* Parses [COUNT:]OPTION[:OPTION]...[+...], the form of both nodes= and select=. */
struct request *request_from_chunks(const char *text, chunk_parser *parse, const void *context,
                                    char **fault);
