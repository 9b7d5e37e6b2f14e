/* The page's files. The script `embed` makes this table from those in page/. */
#pragma once

#include <stddef.h>

struct page_file {
    const char *name; /* NULL ends the table */
    const unsigned char *bytes;
    size_t size;
};

extern const struct page_file page_files[];
