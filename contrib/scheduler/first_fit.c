/* first-fit: an example of an external scheduler. Whenever the server wakes it, it goes through the
 * queued jobs in order, and starts each one that fits on the nodes' free CPUs.
 *
 *   cc -o first-fit first_fit.c $(pbs-config --cflags --libs)
 *   qmgr -c 'set server scheduler = external'
 *   ./first-fit [PORT]
 *
 * Run it as an operator or a manager, on the server's host. With PORT 0 it takes any free port. It
 * reads only the counts of nodes=N:ppn=M; the server refuses a place that lacks anything else. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <pbs_error.h>
#include <pbs_ifl.h>

static const char *value_of(const struct batch_status *object, const char *name,
                            const char *resource)
{
    for (const struct attrl *each = object->attribs; each; each = each->next)
        if (strcmp(each->name, name) == 0 && (!resource || strcmp(each->resource, resource) == 0))
            return each->value;
    return "";
}

static long number_in(const char *text, long fallback)
{
    return strtol(text, NULL, 10) ?: fallback;
}

/* A node's `jobs` has an entry for each CPU that is taken: 0/ID,1/ID. */
static long free_cpus(const struct batch_status *node)
{
    long count = number_in(value_of(node, ATTR_NODE_np, NULL), 0);

    for (const char *at = value_of(node, ATTR_NODE_jobs, NULL); *at; at++)
        count -= *at == '/';
    return strcmp(value_of(node, ATTR_NODE_state, NULL), ND_free) == 0 ? count : 0;
}

/* A host list such as n1:ppn=2+n3:ppn=1, or NULL if the job does not fit. */
static char *place(const struct batch_status *job, const struct batch_status *nodes)
{
    const char *request = value_of(job, ATTR_l, "nodes");
    const char *ppn = strstr(request, "ppn=");
    long each = number_in(ppn ? ppn + strlen("ppn=") : value_of(job, ATTR_l, "ncpus"), 1);
    long missing = number_in(request, 1);
    char *hosts = NULL;
    size_t size;
    FILE *list = open_memstream(&hosts, &size);

    for (const struct batch_status *node = nodes; node && missing; node = node->next) {
        long held = free_cpus(node) / each;
        long taken = held < missing ? held : missing;

        missing -= taken;
        if (taken)
            fprintf(list, "%s:ppn=%ld%s", node->name, taken * each, missing ? "+" : "");
    }
    fclose(list);
    if (!missing)
        return hosts;
    free(hosts);
    return NULL;
}

static void complain(int server, const char *what)
{
    char *message = pbs_geterrmsg(server);

    fprintf(stderr, "first-fit: %s: %s\n", what, message ?: pbs_strerror(pbs_errno));
    free(message);
}

static void schedule(int server)
{
    struct batch_status *nodes = pbs_statnode(server, NULL, NULL, NULL);
    struct batch_status *jobs = pbs_errno ? NULL : pbs_statjob(server, NULL, NULL, EXECQUEONLY);

    if (pbs_errno)
        complain(server, "cannot list");
    for (struct batch_status *job = jobs; job; job = job->next) {
        char *hosts = strcmp(value_of(job, ATTR_state, NULL), "Q") == 0 ? place(job, nodes) : NULL;

        if (hosts && pbs_runjob(server, job->name, hosts, NULL) != 0) {
            complain(server, job->name);
        } else if (hosts) {
            printf("started %s on %s\n", job->name, hosts);
            pbs_statfree(nodes);
            nodes = pbs_statnode(server, NULL, NULL, NULL);
        }
        free(hosts);
    }
    pbs_statfree(jobs);
    pbs_statfree(nodes);
}

static int listen_on(long port)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);

    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0
        || bind(listener, (struct sockaddr *)&address, size) < 0 || listen(listener, SOMAXCONN) < 0
        || getsockname(listener, (struct sockaddr *)&address, &size) < 0) {
        perror("first-fit: cannot listen");
        exit(EXIT_FAILURE);
    }
    printf("listening on port %d\n", ntohs(address.sin_port));
    return listener;
}

/* The server connects, writes why as four bytes, and closes. */
static void await_summons(int listener)
{
    int caller = accept(listener, NULL, NULL);
    uint32_t cause;

    if (caller >= 0 && recv(caller, &cause, sizeof cause, MSG_WAITALL) == sizeof cause)
        printf("woken with %u\n", ntohl(cause));
    if (caller >= 0)
        close(caller);
}

int main(int argc, char **argv)
{
    int server = pbs_connect(NULL);

    if (server < 0) {
        fprintf(stderr, "first-fit: cannot connect to the server: error %d\n", -server);
        return EXIT_FAILURE;
    }
    setlinebuf(stdout);

    int listener = listen_on(argc > 1 ? strtol(argv[1], NULL, 10) : PBS_SCHEDULER_SERVICE_PORT);

    for (;;) {
        schedule(server);
        await_summons(listener);
    }
}
