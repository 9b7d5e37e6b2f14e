/* Dependencies as they are written: KIND:JOB[:JOB]...[,KIND:...], or on:COUNT. */
#pragma once

#include <stdbool.h>

/* If it is not, `fault` says what is wrong. */
bool depend_is_well_formed(const char *text, char **fault);
