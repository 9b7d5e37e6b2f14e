#include "server/jobs/directory.h"

#define JOBS_A_PAGE 64

struct page {
    uint64_t index;
    int count;
    struct job *jobs[JOBS_A_PAGE];
};

GHashTable *directory_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static struct page *page_of(GHashTable *directory, uint64_t number)
{
    return g_hash_table_lookup(directory, &(uint64_t){number / JOBS_A_PAGE});
}

void directory_set(GHashTable *directory, uint64_t number, struct job *job)
{
    struct page *page = page_of(directory, number);

    if (!page) {
        page = g_memdup2(&(struct page){number / JOBS_A_PAGE}, sizeof *page);
        g_hash_table_add(directory, page);
    }
    page->count += (job != NULL) - (page->jobs[number % JOBS_A_PAGE] != NULL);
    page->jobs[number % JOBS_A_PAGE] = job;
    if (!page->count)
        g_hash_table_remove(directory, page);
}

struct job *directory_find(GHashTable *directory, uint64_t number)
{
    const struct page *page = page_of(directory, number);

    return page ? page->jobs[number % JOBS_A_PAGE] : NULL;
}
