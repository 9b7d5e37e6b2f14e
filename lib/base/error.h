/* Errors: a GError whose code is a PBS error number, whose message is the line that tools parse,
 * and which may carry a hint for people. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/base/pbs_error.h"

/* These five evaluate to false, so that a function can `return fail(...)`. */

/* Sets an error with a message of its own: fail(error, code, format, ...). */
#define fail(...) (error_set(__VA_ARGS__), error_false())
/* Sets PBSE_SYSTEM, with errno's text after the message: fail_errno(error, format, ...). */
#define fail_errno(...) (error_set_errno(__VA_ARGS__), error_false())
/* Sets TORQUE's message for a code, and a hint: refuse(error, code, hint_format, ...). */
#define refuse(...) (error_refuse(__VA_ARGS__), error_false())
/* Appends to the message of an error that is set: elaborate(error, format, ...). */
#define elaborate(...) (error_append(__VA_ARGS__), error_false())
/* Gives an error that is set its hint: explain(error, hint_format, ...). */
#define explain(...) (error_set_hint(__VA_ARGS__), error_false())

/* TORQUE's message for a code that Capstan gives, else NULL. */
const char *error_standard_message(int code);
/* The error's hint, or NULL. */
const char *error_hint(const GError *error);
/* The message and the hint on one line, for a log or a job's comment. */
char *error_describe(const GError *error);

void error_set(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void error_refuse(GError **error, int code, const char *hint, ...) G_GNUC_PRINTF(3, 4);
void error_append(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void error_set_hint(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool error_false(void)
{
    return false;
}

/* In a variadic function, the text that its last named parameter and the arguments format to. */
#define FORMAT_ARGUMENTS(format)                                                                   \
    ({                                                                                             \
        va_list arguments_;                                                                        \
        va_start(arguments_, format);                                                              \
        char *text_ = g_strdup_vprintf(format, arguments_);                                        \
        va_end(arguments_);                                                                        \
        text_;                                                                                     \
    })
