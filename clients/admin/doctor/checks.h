/* The checks. Each runs in a process of its own, may block, and changes nothing. One that has
 * nothing to look at on this host reports nothing. */
#pragma once

#include "clients/admin/doctor/site.h"

void check_host(const struct site *site, struct report *report);
void check_permissions(const struct site *site, struct report *report);
void check_disks(const struct site *site, struct report *report);
void check_munge(const struct site *site, struct report *report);
/* It finds a fault only if the server cannot be asked anything. */
void check_server(const struct site *site, struct report *report);
void check_moms(const struct site *site, struct report *report);
void check_cgroups(const struct site *site, struct report *report);
void check_nodes(const struct site *site, struct report *report);
void check_clocks(const struct site *site, struct report *report);
void check_queues(const struct site *site, struct report *report);
void check_scheduling(const struct site *site, struct report *report);
void check_output(const struct site *site, struct report *report);

/* Remedies that more than one check gives. */

/* The command that starts the system's munged, or restarts it. */
const char *munge_restart(void);
/* For clocks that differ on the hosts described. */
void advise_on_clocks(struct report *report, const char *hosts);
/* The command that has this host's programs trust a server that runs as the uid. */
char *trust_command(const struct site *site, uid_t uid);
/* The first value that a mom's configuration gives a key, or NULL. */
char *mom_setting(const struct resident *mom, const char *key);
