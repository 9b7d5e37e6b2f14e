/* The site's submit filter: a program that gets qsub's arguments, reads the script, and writes the
 * one to submit instead. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Runs the configured filter, or with NULL one in TORQUE's usual places, if there is any. Returns
 * false, and has said why, if the job is not to be submitted. */
bool filter_script(const char *configured, char *const *arguments, GString *script);
