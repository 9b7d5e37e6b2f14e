/* What a keeper does for those who open conduits to it: see lib/relay/purposes.h. */
#pragma once

#include "lib/relay/flow.h"
#include "mom/job/streams.h"
#include "mom/tasks/exchange.h"

struct services {
    struct event_base *loop;
    struct job *job;
    struct stream *streams;
    /* Set by the keeper. */
    void (*send_out)(void *context, struct reader packet);
    void (*on_new_process)(void *context);
    void *context;
    bool takes_tasks;

    struct exchange *exchange; /* NULL unless they are open */
    struct tasks *tasks;
    struct notices *notices;
    struct forwarder *forwarder; /* on a sister */
    struct terminal *terminal;   /* of an interactive job */
    GList *feeds;                /* of the sisters' output, and to qpeek */
    bool output_is_final;
};

/* Also opens those of the job's streams that are relayed. */
bool services_open(struct services *services, GError **error);
/* No process of the job will write any more. What is still on its way is sent off. */
void services_finish(struct services *services);
/* Whether all of that has arrived. */
bool services_are_idle(const struct services *services);
void services_close(struct services *services);

/* Each of these either takes over the conduit or sets the error. */
typedef bool service(struct services *services, struct conduit *conduit,
                     const struct parcel *request, GError **error);

/* tasks.c */
service serve_spawn, serve_wait, serve_signal, serve_parent, serve_list;
struct tasks *tasks_new(void);
void tasks_free(struct tasks *tasks);
void tasks_add_script(struct services *services, pid_t pid);
/* A child has ended, which may or may not have been a task. */
void tasks_reap(struct services *services, pid_t pid, int wait_status);
/* More of the job's output has reached its first node. */
void tasks_note_progress(struct services *services);

/* notices.c */
service serve_publish, serve_subscribe;
struct notices *notices_new(void);
void notices_free(struct notices *notices);

/* forwarder.c: on a sister, carries what tasks write to the job's streams to the first node. */
struct forwarder *forwarder_open(struct services *services, GError **error);
void forwarder_free(struct forwarder *forwarder);
/* What has been written so far, and whether that is now in the job's streams. */
struct flow_mark forwarder_mark(struct forwarder *forwarder);
bool forwarder_has_reached(const struct forwarder *forwarder, const struct flow_mark *mark);
void forwarder_finish(struct forwarder *forwarder);
bool forwarder_is_idle(const struct forwarder *forwarder);

/* feeds.c: on the first node, takes the sisters' output, and shows the job's to qpeek. */
service serve_output, serve_peek;
void feeds_finish(struct services *services);
bool feeds_have_readers(const struct services *services);
void feeds_free(struct services *services);

/* terminal.c */
service serve_terminal;
struct terminal *terminal_open(struct services *services, GError **error);
void terminal_free(struct terminal *terminal);
bool terminal_is_attached(const struct terminal *terminal);

/* Tells its user that the job has started, and will take input. */
void terminal_announce(const struct terminal *terminal);
void terminal_finish(struct terminal *terminal);
