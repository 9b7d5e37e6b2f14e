/* The attributes stagein and stageout: PATH@HOST:PATH,... In both, the first path is on the job's
 * first node. A comma in a path is written \, and blanks around an item do not count. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct staged_file {
    char *execution_path;
    char *host;
    char *storage_path;
};

/* The list, as struct staged_file. Else NULL, and `fault`, unless that is NULL, gets a sentence
 * that names the item at fault. */
GPtrArray *staging_parse(const char *text, char **fault);
bool staging_is_well_formed(const char *text, char **fault);
