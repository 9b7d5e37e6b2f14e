/* Maui names hosts by regular expressions, and Capstan by lists with wildcards. */
#pragma once

#include <glib.h>

/* Spells out alternatives and brackets. An expression is taken to be for a whole name. */
char *hosts_expand(const char *expressions, GError **error);
