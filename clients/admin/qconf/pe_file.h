/* A parallel environment as text: a key and its value on each line. In memory it is a list of
 * attributes that has pe_name too. */
#pragma once

#include "lib/model/attrs.h"

/* Every key, with its default where it is not set. */
char *pe_file_format(const struct attrs *pe);
bool pe_file_read(const char *path, struct attrs *pe, GError **error);
/* Lets the user change it in $EDITOR. Text that is left as it was is an error. */
bool pe_file_edit(struct attrs *pe, GError **error);
