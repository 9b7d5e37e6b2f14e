/* Answering an HTTP request. Every answer has the headers that keep a browser from running or
 * fetching anything that is not pbs_web's own, and other sites from reading it. */
#pragma once

#include <event2/http.h>
#include <glib.h>
#include <jansson.h>

#define HTTP_FORBIDDEN 403

struct reply {
    int status;
    const char *type;
    GBytes *body;
};

/* These take over the text and the document. */
struct reply reply_of_text(const char *type, char *text);
struct reply reply_of_json(json_t *document);
/* With the status that suits its code. */
struct reply reply_of_error(const GError *error);

void reply_send(struct evhttp_request *request, const struct reply *reply);
/* Sends an error. A status of 0 is the one that suits its code. */
void reply_refuse(struct evhttp_request *request, int status, const GError *error);
/* For an answer that is sent in another way. */
void reply_add_headers(struct evhttp_request *request, const char *type);
