/* A job's attribute x: NAME:VALUE;NAME:VALUE, in which Maui and Moab take requests of their own. */
#pragma once

#include "lib/model/attrs.h"

/* Sets the resources that it names in `job`. Returns the parts that stand for none. */
GStrv extensions_read(const char *text, struct attrs *job);
