/* The named policies. Each is only qmgr statements, which a live server takes too. */
#pragma once

#include <glib.h>

/* It has no statements, and so leaves a site's settings as they are. */
#define POLICY_OF_CONFIG "config"

/* The statements, one a line, or NULL if there is no such policy. */
const char *policy_statements(const char *name, GError **error);
