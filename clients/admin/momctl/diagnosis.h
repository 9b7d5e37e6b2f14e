/* momctl -d: facts first, and then what is wrong and what to do about it. */
#pragma once

#include "clients/common/subject.h"

enum level {
    LEVEL_BRIEF,
    LEVEL_STATUS,
    LEVEL_CONFIGURATION,
    LEVEL_LOG
};

/* Says whether it found no problem. */
bool diagnose(const struct subject *subject, enum level level);

/* One line, made printable. A NULL label continues the one above. */
void show_fact(const char *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* home.c: for a subject that has a home. Says whether the spool has room. */
bool show_home(const struct subject *subject, enum level level);
void show_log(const struct subject *subject);
