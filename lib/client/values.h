/* An object's attributes in the form in which they are shown. */
#pragma once

#include "lib/model/attribute.h"

/* The attributes with each environment as one value, NAME=VALUE,NAME=VALUE. For people, times
 * become dates and all text is made printable. */
struct attrs display_values(const struct attribute_table *table, const struct attrs *attributes,
                            bool for_people);
