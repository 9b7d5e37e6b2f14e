/* Errors: a GError whose code is a PBS error number, whose message is the line that tools parse,
 * and which may carry a hint for people. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The numbers are TORQUE's. Commands exit with them modulo 256, so they are interface. */
enum pbs_error {
    PBSE_UNKJOBID = 15001,
    PBSE_NOATTR = 15002,
    PBSE_ATTRRO = 15003,
    PBSE_IVALREQ = 15004,
    PBSE_UNKREQ = 15005,
    PBSE_PERM = 15007,
    PBSE_BADHOST = 15010,
    PBSE_SYSTEM = 15012,
    PBSE_UNKSIG = 15015,
    PBSE_BADATVAL = 15016,
    PBSE_MODATRRUN = 15017,
    PBSE_BADSTATE = 15018,
    PBSE_UNKQUE = 15020,
    PBSE_BADCRED = 15021,
    PBSE_QUNOENB = 15023,
    PBSE_QACESS = 15024,
    PBSE_BADUSER = 15025,
    PBSE_QUEEXIST = 15027,
    PBSE_QUEBUSY = 15029,
    PBSE_NOSUP = 15031,
    PBSE_QUENOEN = 15032,
    PBSE_PROTOCOL = 15033,
    PBSE_NOSERVER = 15036,
    PBSE_UNKRESC = 15037,
    PBSE_EXCQRESC = 15038,
    PBSE_QUENODFLT = 15039,
    PBSE_NORERUN = 15040,
    PBSE_ROUTEREJ = 15041,
    PBSE_RESCUNAV = 15046,
    PBSE_BADGRP = 15047,
    PBSE_MAXQUED = 15048,
    PBSE_BADDEPEND = 15056,
    PBSE_UNKNODE = 15064,
    PBSE_NODEEXIST = 15068,
    PBSE_MAXUSERQUED = 15076,
    PBSE_BAD_ARRAY_REQ = 15083,
    PBSE_NOJOBARRAYS = 15089,
};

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

/* The error's hint, or NULL. */
const char *error_hint(const GError *error);
/* The message and the hint on one line, for a log or a job's comment. */
char *error_describe(const GError *error);

void error_set(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void error_refuse(GError **error, enum pbs_error code, const char *hint, ...) G_GNUC_PRINTF(3, 4);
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
