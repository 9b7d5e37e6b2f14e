#include "clients/web/routes.h"

#include <arpa/inet.h>
#include <event2/keyvalq_struct.h>
#include <string.h>

#include "clients/web/files.h"
#include "clients/web/metrics.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/tcp.h"

#define API "/api/v1/"
#define PAGING "offset,limit"

/* A name follows a path that ends in a slash. The one without a maker is the stream of events. */
static const struct route {
    const char *path;
    const char *parameters;
    struct maker maker;
} routes[] = {
    {API "summary", NULL, {view_summary}},
    {API "map", PAGING ",cells", {view_map}},
    {API "nodes", PAGING, {view_nodes}},
    {API "nodes/", NULL, {view_node}},
    {API "jobs", PAGING ",phase,user,queue,name", {view_jobs}},
    {API "jobs/", NULL, {view_job}},
    {API "gang", PAGING, {view_gang}},
    {API "reservations", PAGING, {view_reservations}},
    {API "shares", PAGING ",kind", {view_shares}},
    {API "events"},
    {"/metrics", NULL, {.text = metrics_take, .text_type = METRICS_TYPE}},
};

/* Another site can have its own name resolve to this address, and so read what is here through a
 * browser that can reach it. It cannot do that with an address in digits. */
static bool check_host(const struct site *site, struct evhttp_request *request, GError **error)
{
    const char *header = evhttp_find_header(evhttp_request_get_input_headers(request), "Host");
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;
    struct in6_addr address;

    if (!header || !tcp_split(header, &host, &port, NULL))
        return fail(error, PBSE_IVALREQ, "The request needs a Host header, as HOST or HOST:PORT");
    if (inet_pton(AF_INET, host, &address) == 1 || inet_pton(AF_INET6, host, &address) == 1)
        return true;
    for (guint i = 0; i < site->host_names->len; i++)
        if (g_ascii_strcasecmp(host, site->host_names->pdata[i]) == 0)
            return true;
    fail(error, PBSE_PERM, "pbs_web does not answer to the name '%s'", host);
    return explain(error, "If that is its name, start it with --host and that name");
}

static bool check_method(struct evhttp_request *request, GError **error)
{
    if (evhttp_request_get_command(request) & (EVHTTP_REQ_GET | EVHTTP_REQ_HEAD))
        return true;
    evhttp_add_header(evhttp_request_get_output_headers(request), "Allow", "GET, HEAD");
    return fail(error, PBSE_IVALREQ, "pbs_web changes nothing, and takes only GET and HEAD");
}

static char *path_of(struct evhttp_request *request, GError **error)
{
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    char *decoded = path && !strstr(evhttp_request_get_uri(request), "%00")
                      ? g_uri_unescape_string(path, NULL)
                      : NULL;

    if (!decoded)
        fail(error, PBSE_IVALREQ, "The URL has a %% that stands for no character");
    return decoded;
}

static bool read_parameters(const struct route *route, struct evhttp_request *request,
                            struct attrs *parameters, GError **error)
{
    const char *query = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request));
    struct evkeyvalq pairs;
    bool is_good = evhttp_parse_query_str(query ?: "", &pairs) == 0
                || fail(error, PBSE_IVALREQ, "Parameters are written NAME=VALUE&NAME=VALUE");

    for (const struct evkeyval *pair = pairs.tqh_first; is_good && pair;
         pair = pair->next.tqe_next) {
        if (!list_contains(route->parameters, pair->key))
            is_good = fail(error, PBSE_IVALREQ, "There is no parameter '%s' here", pair->key)
                   || explain(error, "This path takes %s", route->parameters ?: "none");
        else if (attrs_get(parameters, pair->key))
            is_good = fail(error, PBSE_IVALREQ, "%s is given twice", pair->key);
        else
            attrs_set(parameters, pair->key, pair->value);
    }
    evhttp_clear_headers(&pairs);
    return is_good;
}

static const struct route *find_route(const char *path, const char **name)
{
    for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        bool has_name = g_str_has_suffix(route->path, "/");

        if (has_name ? g_str_has_prefix(path, route->path) : text_equal(path, route->path)) {
            *name = has_name ? path + strlen(route->path) : NULL;
            return route;
        }
    }
    return NULL;
}

static const char *type_of_file(const char *name)
{
    static const struct attr types[] = {{".html", "text/html; charset=utf-8"},
                                        {".css", "text/css; charset=utf-8"},
                                        {".js", "text/javascript; charset=utf-8"},
                                        {".svg", "image/svg+xml"}};

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_suffix(name, types[i].name))
            return types[i].value;
    return "application/octet-stream";
}

static bool serve_file(struct evhttp_request *request, const char *path, GError **error)
{
    const char *name = text_equal(path, "/") ? "index.html" : path + (*path == '/');

    for (const struct page_file *file = page_files; file->name; file++)
        if (text_equal(name, file->name)) {
            g_autoptr(GBytes) body = g_bytes_new_static(file->bytes, file->size);

            reply_send(request, &(struct reply){HTTP_OK, type_of_file(name), body});
            return true;
        }
    fail(error, PBSE_UNKREQ, "There is nothing at %s", path);
    return explain(error, "man pbs_web lists the paths");
}

/* A scrape is to succeed, and to say that the server is away. */
static void serve_outage_metrics(struct evhttp_request *request)
{
    struct reply reply = reply_of_text(METRICS_TYPE, metrics_of_outage());

    reply_send(request, &reply);
    g_bytes_unref(reply.body);
}

static bool serve_path(const struct site *site, struct evhttp_request *request, GError **error)
{
    g_autofree char *path = path_of(request, error);
    const char *name = NULL;
    const struct route *route = path ? find_route(path, &name) : NULL;
    g_auto(Attrs) parameters = {0};

    if (!route)
        return path && serve_file(request, path, error);
    if (!read_parameters(route, request, &parameters, error)
        || (route->maker.document && !feed_is_current(site->feed, error)))
        return false;
    if (route->maker.text && !feed_is_current(site->feed, NULL))
        serve_outage_metrics(request);
    else if (route->maker.document || route->maker.text)
        desk_serve(site->desk, request, &route->maker, name, &parameters);
    else
        events_subscribe(site->events, request);
    return true;
}

void routes_serve(struct evhttp_request *request, void *context)
{
    g_autoptr(GError) error = NULL;

    if (!check_method(request, &error))
        reply_refuse(request, HTTP_BADMETHOD, error);
    else if (!check_host(context, request, &error) || !serve_path(context, request, &error))
        reply_refuse(request, 0, error);
}
