#include "lib/base/error.h"

#include <errno.h>

static const struct {
    int code;
    const char *text;
} messages[] = {
    {PBSE_UNKJOBID, "Unknown Job Id Error"},
    {PBSE_NOATTR, "Undefined attribute "},
    {PBSE_ATTRRO, "Cannot set attribute, read only or insufficient permission "},
    {PBSE_IVALREQ, "Invalid request"},
    {PBSE_UNKREQ, "Unknown request"},
    {PBSE_PERM, "Unauthorized Request "},
    {PBSE_BADHOST, "Access from host not allowed, or unknown host"},
    {PBSE_SYSTEM, "System error: "},
    {PBSE_UNKSIG, "Unknown/illegal signal name"},
    {PBSE_BADATVAL, "Illegal attribute or resource value for "},
    {PBSE_MODATRRUN, "Cannot modify attribute while job running "},
    {PBSE_BADSTATE, "Request invalid for state of job"},
    {PBSE_UNKQUE, "Unknown queue"},
    {PBSE_BADCRED, "Invalid credential"},
    {PBSE_QUNOENB, "Queue is not enabled"},
    {PBSE_QACESS, "Access to queue is denied"},
    {PBSE_BADUSER, "Bad UID for job execution"},
    {PBSE_QUEEXIST, "Queue already exists"},
    {PBSE_QUEBUSY, "Cannot delete busy queue"},
    {PBSE_NOSUP, "No support for requested service"},
    {PBSE_QUENOEN, "Cannot enable queue, incomplete definition"},
    {PBSE_PROTOCOL, "Batch protocol error"},
    {PBSE_NOSERVER, "No server specified"},
    {PBSE_UNKRESC, "Unknown resource type "},
    {PBSE_EXCQRESC, "Job exceeds queue resource limits"},
    {PBSE_QUENODFLT, "No default queue specified"},
    {PBSE_NORERUN, "job is not rerunnable"},
    {PBSE_RESCUNAV, "Resource temporarily unavailable"},
    {PBSE_BADGRP, "Bad GID for job execution"},
    {PBSE_MAXQUED, "Maximum number of jobs already in queue"},
    {PBSE_UNKNODE, "Unknown node "},
    {PBSE_NODEEXIST, "Node name already exists"},
    {PBSE_MAXUSERQUED, "Maximum number of jobs already in queue for user"},
    {PBSE_ROUTEREJ,
     "Job rejected by all possible destinations (check syntax, queue resources, ...)"},
    {PBSE_BADDEPEND, "Invalid Job Dependency"},
    {PBSE_BAD_ARRAY_REQ, "Bad Job Array Request"},
    {PBSE_BADSCRIPT, "(qsub) cannot access script file"},
    {PBSE_NOCONNECTS, "No free connections"},
    {PBSE_RMUNKNOWN, "resource unknown"},
    {PBSE_RMBADPARAM, "parameter could not be used"},
    {PBSE_NOJOBARRAYS, "Queue does not allow job arrays"},
};

typedef struct {
    char *hint;
} PbsErrorPrivate;

static void pbs_error_private_init(PbsErrorPrivate *private)
{
    private->hint = NULL;
}

static void pbs_error_private_copy(const PbsErrorPrivate *from, PbsErrorPrivate *to)
{
    to->hint = g_strdup(from->hint);
}

static void pbs_error_private_clear(PbsErrorPrivate *private)
{
    g_free(private->hint);
}

GQuark pbs_error_quark(void);
G_DEFINE_EXTENDED_ERROR(PbsError, pbs_error)

const char *error_standard_message(int code)
{
    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++)
        if (messages[i].code == code)
            return messages[i].text;
    return NULL;
}

void error_set(GError **error, int code, const char *format, ...)
{
    g_autofree char *message = FORMAT_ARGUMENTS(format);

    g_set_error_literal(error, pbs_error_quark(), code, message);
}

void error_set_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    g_autofree char *message = FORMAT_ARGUMENTS(format);

    error_set(error, PBSE_SYSTEM, "%s: %s", message, g_strerror(cause));
    errno = cause;
}

void error_refuse(GError **error, int code, const char *hint, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(hint);
    const char *message = error_standard_message(code);

    g_assert(message);
    error_set(error, code, "%s", message);
    error_set_hint(error, "%s", text);
}

void error_append(GError **error, const char *format, ...)
{
    if (!error)
        return;

    g_autofree char *start = (*error)->message;
    g_autofree char *rest = FORMAT_ARGUMENTS(format);

    (*error)->message = g_strconcat(start, rest, NULL);
}

void error_set_hint(GError **error, const char *format, ...)
{
    if (!error)
        return;

    char *hint = FORMAT_ARGUMENTS(format);

    /* GLib's own errors have no room for a hint. */
    if ((*error)->domain != pbs_error_quark()) {
        g_autoptr(GError) foreign = g_steal_pointer(error);

        error_set(error, PBSE_SYSTEM, "%s", foreign->message);
    }
    g_free(pbs_error_get_private(*error)->hint);
    pbs_error_get_private(*error)->hint = hint;
}

const char *error_hint(const GError *error)
{
    return error->domain == pbs_error_quark() ? pbs_error_get_private(error)->hint : NULL;
}

char *error_describe(const GError *error)
{
    g_autofree char *message = g_strchomp(g_strdup(error->message));
    const char *hint = error_hint(error);

    return hint ? g_strdup_printf("%s (%s)", message, hint) : g_steal_pointer(&message);
}
