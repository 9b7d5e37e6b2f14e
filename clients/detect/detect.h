/* Which component is in force. Nothing is probed: a resource manager's package puts its component
 * in the folder. */
#pragma once

#include "clients/detect/component.h"

#define COMPONENTS_HELP "the folder of components, instead of $PBS_DETECT_DIR or the installed one"

/* The folder's one real component, else its None. Fails if it has neither, several real ones, or
 * one that is malformed. `given` is the folder from the command line, or NULL. */
struct component *detect_component(const char *given, GError **error);
