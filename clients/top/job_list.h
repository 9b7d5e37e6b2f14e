/* A page of the jobs: those that run, then those that wait, and then perhaps those that have ended.
 * All of this needs the feed's lock. */
#pragma once

#include "clients/top/feed.h"
#include "clients/top/screen.h"

struct job_list {
    struct job_filter filter;
    bool shows_ended;
    guint totals[PHASE_COUNT]; /* of those that pass the filter */
    int64_t offset;            /* of the first on the page; drawing brings it within bounds */
    int rows;                  /* that the last page had room for */
};

/* Renews the totals. */
void job_list_count(struct job_list *list, const struct mirror *mirror);
int64_t job_list_length(const struct job_list *list);
/* Takes up to `rows` of the screen, and asks the feed for the details of what it has drawn. */
void job_list_draw(struct screen *screen, struct job_list *list, struct feed *feed, int rows);
