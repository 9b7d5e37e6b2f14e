/* Capstan's messages, version 1. doc/protocol.md describes the conversation.
 *
 * What is here is kept for good: add types and option names, and change none. Every length is
 * bounded and nothing recurses, because the generated decoders trust what a length claims. */

%#include "lib/wire/xdr_attrs.h"

const PROTOCOL_MAGIC = 0x43505354;
const PROTOCOL_OLDEST = 1;
const PROTOCOL_NEWEST = 1;

const MAX_NAME = 1024;
const MAX_TEXT = 262144;
const MAX_TOKEN = 128;
const MAX_CREDENTIAL = 2048;
const MAX_SCRIPT = 16777216;
const MAX_ENVIRONMENT = 4194304;
const MAX_LIST = 65536;
const MAX_PARCEL_DATA = 65536;
const KEY_SIZE = 32;

enum message_type {
    MSG_REPLY = 1,
    MSG_HELLO = 2,
    MSG_PROOF = 3,
    MSG_PING = 4,
    MSG_PACKET = 5,
    MSG_LOCATION = 6,
    MSG_DETACHED = 7,

    /* From clients. */
    MSG_STATUS = 16,
    MSG_MANAGE = 17,
    MSG_SUBMIT = 18,
    MSG_DELETE = 19,
    MSG_HOLD = 20,
    MSG_RELEASE = 21,
    MSG_ALTER = 22,
    MSG_RUN = 23,
    MSG_SIGNAL = 24,
    MSG_WAIT = 25,
    MSG_RERUN = 26,
    MSG_MESSAGE = 27,
    MSG_ATTACH = 28,
    MSG_MOVE = 29,
    MSG_SWAP = 30,
    MSG_SHUTDOWN = 31,
    MSG_FORECAST = 32,
    MSG_DRY_RUN = 33,
    MSG_OPENINGS = 34,
    MSG_STATISTICS = 35,
    MSG_CHANGES = 36,

    /* From nodes. A keeper sends MSG_RUN_PROGRESS to its mom too. */
    MSG_NODE_REGISTER = 64,
    MSG_NODE_REPORT = 65,
    MSG_RUN_PROGRESS = 66,
    MSG_RUN_END = 67,
    MSG_NODE_RELAY = 68,
    MSG_NODE_CLOCK = 69,

    /* To nodes. A mom passes all but the first on to the run's keeper. */
    MSG_ORDER_START = 96,
    MSG_ORDER_STOP = 97,
    MSG_ORDER_SIGNAL = 98,
    MSG_ORDER_LIMITS = 99,
    MSG_ORDER_PROCEED = 100,
    MSG_ORDER_CONCLUDE = 101,
    MSG_ORDER_MESSAGE = 102,
    MSG_ORDER_TURNS = 103,
    MSG_ORDER_CLOCK = 104, /* this and the next are from a mom to a keeper only */
    MSG_ORDER_LEASE = 105
};

typedef string wire_name<MAX_NAME>;
typedef string wire_text<MAX_TEXT>;

/* Precedes the arguments of a request that changes something. Requests of one user that have the
 * same token act once. An empty token asks for no such care. */
typedef string retry_token<MAX_TOKEN>;

/* Starts every reply. The request's result follows if the code is 0. */
struct outcome {
    int code;
    wire_text message;
    wire_text hint;
    wire_text warnings<256>;
};

/* The handshake. Over a UNIX socket the keys are zeros and the credentials are empty. */

enum peer_kind { PEER_CLIENT = 1, PEER_NODE = 2 };

struct hello {
    unsigned magic;
    unsigned oldest_version;
    unsigned newest_version;
    peer_kind kind;
    opaque key[KEY_SIZE];
};

struct challenge {
    unsigned agreed_version;
    opaque key[KEY_SIZE];
    string credential<MAX_CREDENTIAL>;
};

struct proof {
    string credential<MAX_CREDENTIAL>;
};

struct welcome {
    wire_name server;
};

enum speaker { SPEAKER_SERVER = 1, SPEAKER_CALLER = 2 };

/* The payload of a MUNGE credential. */
struct claim {
    speaker who;
    hello greeting;
    unsigned agreed_version;
    opaque server_key[KEY_SIZE];
};

/* Requests from clients. */

enum object_kind {
    OBJECT_SERVER = 0,
    OBJECT_QUEUE = 1,
    OBJECT_JOB = 2,
    OBJECT_NODE = 3,
    OBJECT_RESOURCE = 4,
    OBJECT_SCHEDULER = 5,
    OBJECT_HOOK = 6,
    OBJECT_USER = 7,
    OBJECT_GROUP = 8,
    OBJECT_ACCOUNT = 9,
    OBJECT_QOS = 10,
    OBJECT_RESERVATION = 11,
    OBJECT_SHARE = 12, /* only listed: usage for fair share, as "total" and as KIND.NAME */
    OBJECT_PE = 13,
    OBJECT_PLAN = 14
};

enum comparison {
    COMPARE_EQ = 0,
    COMPARE_NE = 1,
    COMPARE_GE = 2,
    COMPARE_GT = 3,
    COMPARE_LE = 4,
    COMPARE_LT = 5,
    COMPARE_IN = 6 /* the attribute, or an item of it, is in a comma-separated list */
};

struct condition {
    wire_name name;
    comparison test;
    wire_text value;
};

struct status_args {
    object_kind kind;
    wire_name name;            /* empty for all; for jobs it may be a queue's, for nodes ":PROPERTY" */
    wire_name wanted<256>;     /* attributes; empty for all */
    condition conditions<256>;
    wire_name cursor;          /* empty, or the last page's */
    attrs options;
};

struct object_status {
    wire_name name;
    attrs attributes;
};

struct status_page {
    object_status objects<MAX_LIST>;
    wire_name cursor; /* empty on the last page */
};

/* MANAGE_REGISTER sets a queue, and first makes it, and its resource_plan, where they are missing. */
enum manage_verb { MANAGE_CREATE = 0, MANAGE_DELETE = 1, MANAGE_SET = 2, MANAGE_REGISTER = 3 };
enum change_kind { CHANGE_SET = 0, CHANGE_UNSET = 1, CHANGE_ADD = 2, CHANGE_REMOVE = 3 };

struct change {
    wire_name name;
    change_kind kind;
    wire_text value;
};

struct manage_args {
    manage_verb verb;
    object_kind kind;
    wire_name name;
    change changes<1024>;
};

struct submit_args {
    wire_name queue; /* empty for the default */
    attrs attributes;
    attrs environment;
    opaque script<MAX_SCRIPT>;
};

struct submit_result {
    wire_name job_id;
};

struct forecast_args {
    wire_name job_ids<4096>;
};

struct job_args {
    wire_name job_id;
    attrs options;
};

/* A counter only grows, and so does all of a histogram. A gauge says how things are now. */
enum statistic_kind { STATISTIC_COUNTER = 0, STATISTIC_GAUGE = 1, STATISTIC_HISTOGRAM = 2 };

struct bucket {
    unsigned hyper most;  /* the largest value that belongs in it */
    unsigned hyper count; /* without those of the buckets before it */
};

struct statistic {
    wire_name name;
    wire_name label; /* tells those of one name apart; or empty */
    statistic_kind kind;
    unsigned hyper count;
    unsigned hyper sum;   /* of a histogram's values */
    bucket buckets<1024>; /* those that are not empty, the lowest first */
};

struct statistics {
    hyper since_us; /* when the counting began, in microseconds since the epoch */
    statistic list<4096>;
};

/* The change stream. */

struct changes_args {
    object_kind kinds<64>;
    attrs options;
};

struct changed_object {
    object_kind kind;
    wire_name name;
};

struct changes_page {
    changed_object objects<MAX_LIST>;
    attrs details;
};

/* Between the server and nodes. */

struct run_id {
    unsigned hyper incarnation;
    wire_name job_id;
    unsigned number;
};

/* A report on a run, or an order about it. */
struct run_note {
    run_id run;
    attrs details;
};

struct node_report {
    attrs status;
    run_note runs<MAX_LIST>;
};

struct registration {
    wire_name node;
    wire_name boot_id;
    node_report report; /* lists every run in the spool */
};

struct node_terms {
    unsigned report_interval_ms;
    attrs options;
};

/* Answers MSG_NODE_CLOCK, at once: microseconds since the epoch. */
struct clock_reading {
    hyper time_us;
};

struct start_order {
    run_id run;
    wire_name boot_id;
    attrs job;
    attrs environment;
    opaque script<MAX_SCRIPT>;
};

/* The relay. */

/* Makes a node's second connection the one for its packets. */
struct relay_args {
    wire_name node;
    wire_name boot_id;
};

const PLACE_OUTSIDE = -1;

struct place {
    int node;            /* its index among the job's nodes, or PLACE_OUTSIDE for a client */
    unsigned hyper port; /* 0 for the node's keeper, else a program that is connected to it */
};

/* What a keeper first tells a program that connects to it, and what MSG_ATTACH answers. */
struct location {
    run_id run;
    place own;
    attrs details;
};

enum packet_kind {
    PACKET_PARCEL = 1, /* a parcel follows, and `sequence` is its number, from 0 */
    PACKET_ACK = 2,
    PACKET_PROBE = 3,  /* `sequence` parcels have been sent */
    PACKET_ECHO = 4,   /* answers a probe, with its `sequence` */
    PACKET_RESET = 5   /* there is no such conduit, or no longer */
};

struct packet {
    run_id run;
    place from;
    place to;
    unsigned conduit;
    packet_kind kind;
    unsigned hyper sequence;
    unsigned hyper received; /* how many parcels have come the other way */
};

enum parcel_kind {
    PARCEL_OPEN = 1,
    PARCEL_DATA = 2,   /* of one channel; with no data, its end */
    PARCEL_CREDIT = 3, /* `count` more bytes of a channel have been written out */
    PARCEL_SIGNAL = 4,
    PARCEL_RESIZE = 5,
    PARCEL_STARTED = 6,
    PARCEL_RESULT = 7, /* the last */
    PARCEL_TRUNCATED = 8 /* a channel goes on from the start of its file */
};

struct parcel {
    parcel_kind kind;
    unsigned channel;
    unsigned count;
    opaque data<MAX_PARCEL_DATA>;
    attrs details;
};
