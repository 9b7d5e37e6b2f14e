/* The value of -l, as people write it. Blanks around its signs do not count, and a resource on the
 * wrong side of a colon or a comma is moved where it can mean only one thing. The values are left
 * for the server to judge. */
#pragma once

#include "lib/model/attrs.h"

/* Sets the members of Resource_List. A ppn= that stands by itself is kept as one, until: */
bool resource_list_read(struct attrs *attributes, const char *list, GError **error);
/* After the last -l, moves such resources into the nodes= or select= that they belong to. */
bool resource_list_settle(struct attrs *attributes, GError **error);
