/* An object's attributes as XML. */
#pragma once

#include "lib/client/values.h"
#include "lib/wire/message.h"

/* Prints <TAG><NAME_TAG>name</NAME_TAG>...</TAG> on one line. A.B is nested as <A><B>. Whatever
 * the values hold, the result is well formed. */
void display_xml(const struct attribute_table *table, const struct object_status *object,
                 const char *tag, const char *name_tag);
