/* The ways to print a list of struct object_status. */
#pragma once

#include <glib.h>

void print_table(const GPtrArray *jobs);
void print_in_full(const GPtrArray *jobs);
void print_json(const GPtrArray *jobs);
