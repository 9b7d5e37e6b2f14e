#include "lib/model/output_path.h"

#include <glib.h>
#include <string.h>

/* Leaves room within NAME_MAX for the number, and for a task's index. */
#define LONGEST_STEM 230

const char *output_path_file(const char *output_path)
{
    return strchrnul(output_path, '/');
}

char *output_path_host(const char *output_path)
{
    size_t length = strcspn(output_path, "/");

    return length ? g_strndup(output_path, length - 1) : NULL;
}

char *output_default_name(const char *job_name, const char *job_id, char stream)
{
    char *name = g_strdup_printf("%.*s.%c%.*s", LONGEST_STEM, job_name, stream,
                                 (int)strspn(job_id, "0123456789"), job_id);

    return g_strdelimit(name, "/", '_');
}
