#include "lib/wire/message.h"

#include <inttypes.h>

#include "lib/base/error.h"

#define MOST_WARNINGS 256

static const struct message_form forms[] = {
    {MSG_HELLO, "hello", CODEC_OF(hello), CODEC_OF(challenge)},
    {MSG_PROOF, "proof", CODEC_OF(proof), CODEC_OF(welcome)},
    {MSG_PING, "ping", CODEC_OF(attrs)},
    {MSG_LOCATION, "location", CODEC_OF(location)},
    {MSG_DETACHED, "detachment", CODEC_OF(attrs)},
    {MSG_STATUS, "status", CODEC_OF(status_args), CODEC_OF(status_page)},
    {MSG_MANAGE, "manage", CODEC_OF(manage_args), .has_token = true},
    {MSG_SUBMIT, "submit", CODEC_OF(submit_args), CODEC_OF(submit_result), .has_token = true},
    {MSG_DELETE, "delete", CODEC_OF(job_args), .has_token = true},
    {MSG_HOLD, "hold", CODEC_OF(job_args), .has_token = true},
    {MSG_RELEASE, "release", CODEC_OF(job_args), .has_token = true},
    {MSG_ALTER, "alter", CODEC_OF(job_args), .has_token = true},
    {MSG_RUN, "run", CODEC_OF(job_args), .has_token = true},
    {MSG_SIGNAL, "signal", CODEC_OF(job_args), .has_token = true},
    {MSG_WAIT, "wait", CODEC_OF(job_args), CODEC_OF(object_status)},
    {MSG_RERUN, "rerun", CODEC_OF(job_args), .has_token = true},
    {MSG_MESSAGE, "message", CODEC_OF(job_args), .has_token = true},
    {MSG_ATTACH, "attach", CODEC_OF(job_args), CODEC_OF(location)},
    {MSG_MOVE, "move", CODEC_OF(job_args), .has_token = true},
    {MSG_SWAP, "swap", CODEC_OF(job_args), .has_token = true},
    {MSG_SHUTDOWN, "shutdown", CODEC_OF(attrs), .has_token = true},
    {MSG_FORECAST, "forecast", CODEC_OF(forecast_args), CODEC_OF(status_page)},
    {MSG_DRY_RUN, "dry run", CODEC_OF(submit_args), CODEC_OF(object_status)},
    {MSG_OPENINGS, "openings", CODEC_OF(attrs), CODEC_OF(status_page)},
    {MSG_STATISTICS, "statistics", CODEC_OF(attrs), CODEC_OF(statistics)},
    {MSG_CHANGES, "changes", CODEC_OF(changes_args), CODEC_OF(changes_page)},
    {MSG_NODE_REGISTER, "node registration", CODEC_OF(registration), CODEC_OF(node_terms)},
    {MSG_NODE_REPORT, "node report", CODEC_OF(node_report), CODEC_OF(node_terms)},
    {MSG_RUN_PROGRESS, "run progress", CODEC_OF(run_note)},
    {MSG_RUN_END, "run end", CODEC_OF(run_note)},
    {MSG_NODE_RELAY, "node relay", CODEC_OF(relay_args)},
    {MSG_NODE_CLOCK, "clock", CODEC_OF(attrs), CODEC_OF(clock_reading)},
    {MSG_ORDER_START, "start order", CODEC_OF(start_order)},
    {MSG_ORDER_STOP, "stop order", CODEC_OF(run_note)},
    {MSG_ORDER_SIGNAL, "signal order", CODEC_OF(run_note)},
    {MSG_ORDER_LIMITS, "limits order", CODEC_OF(run_note)},
    {MSG_ORDER_PROCEED, "proceed order", CODEC_OF(run_note)},
    {MSG_ORDER_CONCLUDE, "conclude order", CODEC_OF(run_note)},
    {MSG_ORDER_MESSAGE, "message order", CODEC_OF(run_note)},
    {MSG_ORDER_TURNS, "turns order", CODEC_OF(run_note)},
    {MSG_ORDER_CLOCK, "clock order", CODEC_OF(run_note)},
    {MSG_ORDER_LEASE, "lease order", CODEC_OF(run_note)},
};

const struct message_form *message_form(uint32_t type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (forms[i].type == type)
            return &forms[i];
    return NULL;
}

const char *message_limits(const struct message_form *form)
{
#define NAMES "A name may have 1024 bytes, "
#define PAIRS "131072 items in 8 MiB"
    G_STATIC_ASSERT(MAX_NAME == 1024 && MAX_TEXT == 256 << 10 && MAX_SCRIPT == 16 << 20);
    G_STATIC_ASSERT(ATTRS_MOST_PAIRS == 131072 && ATTRS_MOST_BYTES == 8 << 20);
    G_STATIC_ASSERT(MAX_ENVIRONMENT == 4 << 20);

    switch (form->type) {
    case MSG_STATUS:
        return NAMES "a value 256 KiB, a listing 256 attributes, and a list " PAIRS;
    case MSG_MANAGE:
        return NAMES "a value 256 KiB, and a request may make 1024 changes";
    case MSG_SUBMIT:
    case MSG_DRY_RUN:
        return NAMES "a script 16 MiB, the environment 4 MiB, and a list " PAIRS;
    case MSG_FORECAST:
        return NAMES "and a forecast may be for 4096 jobs";
    default:
        return NAMES "and a list " PAIRS;
    }
}

GBytes *message_encode(enum message_type type, const char *token, const void *arguments,
                       GError **error)
{
    const struct message_form *form = message_form(type);
    g_autoptr(GByteArray) out = g_byte_array_new();

    if ((!form->has_token || codec_append(out, CODEC(retry_token), &token))
        && codec_append(out, &form->arguments, arguments))
        return g_byte_array_free_to_bytes(g_steal_pointer(&out));
    refuse(error, PBSE_IVALREQ, "A part of the %s request is too long. %s", form->name,
           message_limits(form));
    return NULL;
}

GBytes *reply_encode(enum message_type type, const GPtrArray *warnings, const void *result)
{
    struct outcome outcome = {.message = "", .hint = ""};
    GByteArray *out = g_byte_array_new();

    if (warnings) {
        outcome.warnings.warnings_len = MIN(warnings->len, MOST_WARNINGS);
        outcome.warnings.warnings_val = (char **)warnings->pdata;
    }
    if (!codec_append(out, CODEC(outcome), &outcome)
        || (result && !codec_append(out, &message_form(type)->result, result))) {
        g_autoptr(GError) error = NULL;

        g_byte_array_unref(out);
        refuse(&error, PBSE_PROTOCOL, "The reply is too large for the protocol");
        return reply_encode_error(error);
    }
    return g_byte_array_free_to_bytes(out);
}

GBytes *reply_encode_error(const GError *error)
{
    g_autofree char *message = g_strdup_printf("%.*s", MAX_TEXT, error->message);
    g_autofree char *hint = g_strdup_printf("%.*s", MAX_TEXT, error_hint(error) ?: "");
    struct outcome outcome = {error->code >= PBSE_UNKJOBID ? error->code : PBSE_SYSTEM, message,
                              hint};

    return codec_encode(CODEC(outcome), &outcome);
}

static bool refuse_reply(GError **error)
{
    return refuse(error, PBSE_PROTOCOL, "The reply cannot be decoded. Is that a Capstan server?");
}

bool reply_decode(enum message_type type, struct reader payload, GPtrArray *warnings, void *result,
                  GError **error)
{
    const struct message_form *form = message_form(type);
    g_auto(outcome) said = {0};

    if (!codec_read(&payload, CODEC(outcome), &said))
        return refuse_reply(error);
    for (u_int i = 0; warnings && i < said.warnings.warnings_len; i++)
        g_ptr_array_add(warnings, g_strdup(said.warnings.warnings_val[i]));
    if (said.code) {
        fail(error, said.code, "%s", said.message);
        return *said.hint && explain(error, "%s", said.hint);
    }
    return !form || !form->result.routine || codec_read(&payload, &form->result, result)
        || refuse_reply(error);
}

bool run_id_equal(const struct run_id *a, const struct run_id *b)
{
    return a->incarnation == b->incarnation && a->number == b->number
        && g_str_equal(a->job_id, b->job_id);
}

char *run_id_format(const struct run_id *run)
{
    return g_strdup_printf("%s-%u-%016" PRIx64, run->job_id, run->number,
                           (uint64_t)run->incarnation);
}
