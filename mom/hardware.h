/* What the node has, in the names of the `status` attribute that pbsnodes shows. */
#pragma once

#include "mom/config.h"

/* Binds the mom, and so its jobs, to the configured CPUs. Then finds what does not change. */
bool hardware_survey(const struct mom_config *config, struct attrs *fixed, GError **error);
/* That, with the memory and the load as they are now. */
struct attrs hardware_status(const struct attrs *fixed);
