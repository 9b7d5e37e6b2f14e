/* The mom's warnings as it starts. They go to whoever starts it, and later to the log. */
#pragma once

#include <glib.h>

typedef GPtrArray Warnings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warnings, g_ptr_array_unref)

Warnings *warnings_new(void);
void warnings_add(Warnings *warnings, const char *format, ...) G_GNUC_PRINTF(2, 3);
void warnings_log(const Warnings *warnings);
