#include "clients/web/reply.h"

#include <event2/buffer.h>
#include <string.h>

#include "clients/common/json.h"
#include "clients/web/view.h"
#include "lib/base/error.h"

#define HTTP_BADGATEWAY 502
/* Few enough that 0.1 stays 0.1. */
#define DIGITS 15

struct reply reply_of_text(const char *type, char *text)
{
    return (struct reply){HTTP_OK, type, g_bytes_new_take(text, strlen(text))};
}

struct reply reply_of_json(json_t *document)
{
    g_autofree char *text = json_printable(document, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));

    json_decref(document);
    return reply_of_text("application/json", g_strconcat(text, "\n", NULL));
}

static int status_for(const GError *error)
{
    switch (error->code) {
    case PBSE_IVALREQ:
        return HTTP_BADREQUEST;
    case PBSE_PERM:
        return HTTP_FORBIDDEN;
    case PBSE_UNKJOBID:
    case PBSE_UNKNODE:
    case PBSE_UNKREQ:
        return HTTP_NOTFOUND;
    case PBSE_NOSERVER:
    case PBSE_RESCUNAV:
        return HTTP_SERVUNAVAIL;
    default:
        return HTTP_BADGATEWAY;
    }
}

struct reply reply_of_error(const GError *error)
{
    struct reply reply = reply_of_json(json_pack("{so so}", "error", json_text(error->message),
                                                 "hint", json_text(error_hint(error))));

    reply.status = status_for(error);
    return reply;
}

void reply_add_headers(struct evhttp_request *request, const char *type)
{
    const struct attr headers[] = {
        {"Content-Type", type},
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
         "require-trusted-types-for 'script'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        evhttp_add_header(evhttp_request_get_output_headers(request), headers[i].name,
                          headers[i].value);
}

void reply_send(struct evhttp_request *request, const struct reply *reply)
{
    reply_add_headers(request, reply->type);
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD)
        evbuffer_add(evhttp_request_get_output_buffer(request), g_bytes_get_data(reply->body, NULL),
                     g_bytes_get_size(reply->body));
    evhttp_send_reply(request, reply->status, NULL, NULL);
}

void reply_refuse(struct evhttp_request *request, int status, const GError *error)
{
    struct reply reply = reply_of_error(error);

    reply.status = status ?: reply.status;
    reply_send(request, &reply);
    g_bytes_unref(reply.body);
}
