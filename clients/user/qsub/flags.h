/* qsub's flags, which are those of #PBS lines too. */
#pragma once

#include "lib/base/cli.h"

extern const struct program qsub_program;
