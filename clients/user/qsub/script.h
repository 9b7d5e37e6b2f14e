/* A job's script. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Reads a file, or with NULL standard input. A byte-order mark, UTF-16 and the line ends of other
 * systems are mended. */
GString *script_read(const char *path, GError **error);
/* Whether a file is meant as a job's script rather than as a program: it cannot be executed, or it
 * has directives. */
bool script_is_at(const char *path);
/* A script that runs a program with exactly these arguments. */
GString *script_for_command(char *const *words);
/* The name of a job that is given none: that of its script, or with NULL STDIN. */
char *script_job_name(const char *path);
