/* A part of the target config. It is apart because the server's types and the commands' share
 * names. */
#pragma once

#include <stddef.h>

void read_nodes_file(const char *input, size_t size);
