/* A maui.cfg, as a list of what it sets. */
#pragma once

#include "lib/base/error.h"

#define MALFORMED "-"

/* A line PARAMETER[INDEX] VALUE, or one KEY=VALUE of a line such as USERCFG[INDEX]. Older forms
 * such as SRDAYS[INDEX] VALUE are given as the newer ones. Parameters and keys are in upper case.
 */
struct setting {
    char *place;     /* its file and line */
    char *text;      /* as it was written */
    char *parameter; /* or MALFORMED */
    char *index;     /* empty if it has none */
    char *key;       /* NULL unless it is a part of a line */
    char *value;
    GString *losses; /* lines about what was not carried over */
};

/* With those of the files that it includes, which count as its end. - is standard input. */
GPtrArray *settings_read(const char *path, GError **error);

bool setting_is(const struct setting *setting, const char *value);
/* The words of its value, between blanks and any of the separators. */
GStrv setting_items(const struct setting *setting, const char *separators);

/* These record why all or some of it is lost. The first evaluates to false. */
#define setting_omit(setting, ...)                                                                 \
    (setting_lose(setting, "not carried over", __VA_ARGS__), error_false())
#define setting_qualify(setting, ...) setting_lose(setting, "carried over in part", __VA_ARGS__)
void setting_lose(struct setting *setting, const char *verdict, const char *reason, ...)
    G_GNUC_PRINTF(3, 4);
