/* An application profile of IBM Spectrum Symphony, as the settings of a queue. */
#pragma once

#include "lib/model/attrs.h"

struct application {
    char *name;
    int line;              /* that gives the name */
    struct attrs settings; /* resource_plan, comment, and all that is of slots */
    struct attrs metrics;  /* the names of the site's own, each with the line that first has it */
    GPtrArray *warnings;
};

/* An error's message, and each warning, starts with PATH:LINE. */
bool application_read(const char *path, struct application *application, GError **error);

void application_clear(struct application *application);
typedef struct application Application;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Application, application_clear)
