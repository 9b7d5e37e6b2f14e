/* One page of a listing. No state is kept between pages: the cursor says where the next starts. */
#pragma once

#include "server/requests/call.h"

/* These bound the time for which one page holds up the loop, and the size of its reply. */
#define PAGE_OBJECTS 1000
#define PAGE_VISITS 20000
#define PAGE_BYTES (2 << 20)

/* A GArray of struct object_status that owns their names and attributes. */
GArray *page_new(void);
void page_add(GArray *page, const char *name, struct attrs attributes);
GBytes *page_encode(const GArray *page, const char *cursor);

/* The names of a listing with OPTION_NAMES. Its cursor starts with the index of the next. */
GStrv page_names(const struct status_args *arguments, GError **error);

bool status_of_jobs(struct call *call, GError **error);
