/* What a request's handler is given, and the handlers. A handler that fails has changed nothing. */
#pragma once

#include "server/jobs/wishes.h"
#include "server/requests/server.h"

struct call {
    struct server *server;
    struct asker asker;
    enum message_type type;
    uint32_t id;
    const void *arguments; /* of the type in the message's form */
    GBytes *reply;         /* from call_answer(); if none is set, the reply has no result */
    bool answered_later;
    bool is_for_members; /* of an array; see targets.h */
    bool has_mailed;
    size_t promised_bytes; /* of reads and messages that the batch will hold for it */
};

void call_answer(struct call *call, const void *result);
/* Has the reply made after the batch's reads. */
void call_answer_later(struct call *call, const struct composer *composer, void *draft);

/* Whether the caller may see jobs of this user. */
bool call_may_see(const struct call *call, const char *user);
/* The refusal for one who may not. */
bool refuse_stranger(GError **error);

bool request_status(struct call *call, GError **error);
bool request_manage(struct call *call, GError **error);
bool request_submit(struct call *call, GError **error);
bool request_delete(struct call *call, GError **error);
bool request_hold_or_release(struct call *call, GError **error);
bool request_alter(struct call *call, GError **error);
bool request_move(struct call *call, GError **error);
bool request_swap(struct call *call, GError **error);
bool request_shutdown(struct call *call, GError **error);
bool request_run(struct call *call, GError **error);
bool request_signal(struct call *call, GError **error);
bool request_rerun(struct call *call, GError **error);
bool request_message(struct call *call, GError **error);
bool request_attach(struct call *call, GError **error);
bool request_wait(struct call *call, GError **error);
bool request_forecast(struct call *call, GError **error);
bool request_dry_run(struct call *call, GError **error);
bool request_openings(struct call *call, GError **error);
bool request_statistics(struct call *call, GError **error);
bool request_changes(struct call *call, GError **error);
bool request_node_register(struct call *call, GError **error);
bool request_node_report(struct call *call, GError **error);
bool request_node_relay(struct call *call, GError **error);
bool request_run_report(struct call *call, GError **error);
