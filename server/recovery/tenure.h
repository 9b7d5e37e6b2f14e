/* The sole right to change the store of a PBS home.
 *
 * It is two locks. server.lock names its holder, but anybody may delete it. So the store's folder
 * is locked as well. The kernel frees both when the process ends or executes a program, and at no
 * other time: a server that is stopped or stalled keeps them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/base/pbs_error.h"

/* The code of the error if another process has it. */
#define TENURE_TAKEN PBSE_BADSTATE

/* For the rest of this process's life. If it fails, nothing is held. */
bool tenure_take(const char *home, GError **error);
/* Extends it to a store that its holder has made. */
bool tenure_extend(const char *home, GError **error);
