/* A check of the structure of an LMDB data file, which LMDB itself lacks. Seals cover records, but
 * not the headers, branches and list of free pages by which later writes would go astray. It knows
 * version 1 of the layout, that of LMDB 0.9, and passes any other. Private to server/store.
 *
 * These return what is wrong, or NULL. If a server is writing, the caller must hold a snapshot. */
#pragma once

/* The two pages that LMDB reads as it opens the file. */
char *pages_check_headers(int file);
/* Those, and each page that is in use. */
char *pages_check(int file);
