/* torque.cfg in the site's PBS home: a KEY and its VALUE on each line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/attrs.h"

/* Zeroed, it is that of a site without the file. */
struct site_config {
    char *filter;
    struct attrs defaults; /* job attributes */
    int patience_s;        /* as in struct servers */
    bool trusts_folders;   /* those of -d and -w need not exist on this host */
};

/* A line that has no effect gets a warning. */
bool site_config_read(struct site_config *config, GError **error);

void site_config_clear(struct site_config *config);
typedef struct site_config SiteConfig;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteConfig, site_config_clear)
