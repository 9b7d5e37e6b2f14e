/* The value of -W: ATTRIBUTE=VALUE[,ATTRIBUTE=VALUE]... */
#pragma once

#include "lib/model/attrs.h"

/* The attributes to which each further -W adds. */
#define ADDITIVE_ATTRIBUTES "depend,stagein,stageout,x"

bool more_attributes_read(struct attrs *attributes, const char *list, GError **error);
