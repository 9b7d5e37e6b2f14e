/* Conversations with the server's core. They are text, since a changed length spoils the rest of a
 * frame, and so few changes to frames would get past the decoder. A line is one of:
 *
 *   PLAYER VERB SUBJECT [NAME=VALUE | WORD]...     a request; the subject - is the empty one
 *   PLAYER qmgr STATEMENT                          where active stands for MANAGE_REGISTER
 *   PLAYER hangs-up
 *   wait SECONDS
 *   restart
 */
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/qmgr/statement.h"
#include "tests/fuzz/cluster.h"
#include "tests/fuzz/target.h"

#define LONGEST_WAIT_S 10000000

struct line {
    struct cluster *cluster;
    enum player player;
    enum message_type type;
    char *subject;
    const char *token;  /* from token=, which is then no pair */
    struct attrs pairs; /* as given, so a name may repeat */
    GPtrArray *words;
};

static void ask(const struct line *line, const void *arguments)
{
    cluster_ask(line->cluster, line->player, line->type, line->token, arguments);
}

static void send_for_job(struct line *line)
{
    ask(line, &(struct job_args){line->subject, line->pairs});
}

static void send_pairs(struct line *line)
{
    ask(line, &line->pairs);
}

/* A name that starts with $ is a variable, and .NAME is a resource. */
static void send_submission(struct line *line)
{
    g_auto(Attrs) attributes = {0};
    g_auto(Attrs) environment = {0};

    ATTRS_FOREACH (each, &line->pairs) {
        g_autofree char *resource =
            *each.name == '.' ? g_strconcat("Resource_List", each.name, NULL) : NULL;

        attrs_append(*each.name == '$' ? &environment : &attributes,
                     resource ?: each.name + (*each.name == '$'), each.value);
    }
    ask(line, &(struct submit_args){line->subject, attributes, environment, {4, "true"}});
}

/* The subject is KIND[/NAME[/CURSOR]], and the words are wanted. A pair whose name starts with a
 * comparison's digit is a condition. */
static void send_status(struct line *line)
{
    char *rest = line->subject;
    enum object_kind kind = g_ascii_strtoll(strsep(&rest, "/"), NULL, 10);
    char *name = strsep(&rest, "/") ?: "";
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(struct condition));
    g_auto(Attrs) options = {0};

    ATTRS_FOREACH (each, &line->pairs)
        if (g_ascii_isdigit(*each.name))
            g_array_append_vals(
                conditions,
                &(struct condition){(char *)each.name + 1, *each.name - '0', (char *)each.value},
                1);
        else
            attrs_append(&options, each.name, each.value);
    ask(line, &(struct status_args){kind,
                                    name,
                                    {line->words->len, (char **)line->words->pdata},
                                    {conditions->len, (void *)conditions->data},
                                    rest ?: "",
                                    options});
}

static void send_forecast(struct line *line)
{
    g_ptr_array_add(line->words, line->subject);
    ask(line, &(struct forecast_args){{line->words->len, (char **)line->words->pdata}});
}

/* JOB#NUMBER, where the number is 1 unless it is given. */
static struct run_id run_named(char *word)
{
    char *job_id = strsep(&word, "#");

    return (struct run_id){CLUSTER_INCARNATION, job_id,
                           word ? g_ascii_strtoull(word, NULL, 10) : 1};
}

static void send_note(struct line *line)
{
    ask(line, &(struct run_note){run_named(line->subject), line->pairs});
}

/* The subject is the boot id, and the words are runs. The pairs are their details too. */
static void send_report(struct line *line)
{
    g_autofree struct run_note *runs = g_new(struct run_note, line->words->len);
    struct registration arrival = {
        (char *)player_name(line->player), line->subject, {line->pairs, {line->words->len, runs}}};

    for (guint i = 0; i < line->words->len; i++)
        runs[i] = (struct run_note){run_named(line->words->pdata[i]), line->pairs};
    ask(line, line->type == MSG_NODE_REGISTER ? (void *)&arrival : &arrival.report);
}

static const struct request_form {
    const char *name;
    enum message_type type;
    void (*send)(struct line *line);
} verbs[] = {
    {"status", MSG_STATUS, send_status},       {"submit", MSG_SUBMIT, send_submission},
    {"dry-run", MSG_DRY_RUN, send_submission}, {"delete", MSG_DELETE, send_for_job},
    {"hold", MSG_HOLD, send_for_job},          {"release", MSG_RELEASE, send_for_job},
    {"alter", MSG_ALTER, send_for_job},        {"run", MSG_RUN, send_for_job},
    {"signal", MSG_SIGNAL, send_for_job},      {"await", MSG_WAIT, send_for_job},
    {"rerun", MSG_RERUN, send_for_job},        {"message", MSG_MESSAGE, send_for_job},
    {"attach", MSG_ATTACH, send_for_job},      {"move", MSG_MOVE, send_for_job},
    {"swap", MSG_SWAP, send_for_job},          {"shutdown", MSG_SHUTDOWN, send_pairs},
    {"openings", MSG_OPENINGS, send_pairs},    {"forecast", MSG_FORECAST, send_forecast},
    {"progress", MSG_RUN_PROGRESS, send_note}, {"end", MSG_RUN_END, send_note},
    {"report", MSG_NODE_REPORT, send_report},  {"register", MSG_NODE_REGISTER, send_report},
};

static void send_request(struct cluster *cluster, enum player player,
                         const struct request_form *verb, char *rest)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    struct line line = {cluster, player, verb->type, strsep(&rest, " "), "", .words = words};

    line.subject += text_equal(line.subject, "-");
    for (char *value; (value = strsep(&rest, " "));) {
        char *name = strsep(&value, "=");

        if (!value)
            g_ptr_array_add(words, name);
        else if (text_equal(name, "token"))
            line.token = value;
        else
            attrs_append(&line.pairs, name, value);
    }
    verb->send(&line);
    attrs_clear(&line.pairs);
}

static void send_statement(struct cluster *cluster, enum player player, const char *text)
{
    g_auto(Statement) statement = {0};

    if (!statement_parse(text, &statement, NULL))
        return;
    for (guint i = 0; i < MAX(statement.names->len, 1); i++) {
        struct manage_args request =
            statement_request(&statement, statement.names->len ? statement.names->pdata[i] : "");

        if (statement.verb == VERB_ACTIVE)
            request.verb = MANAGE_REGISTER;
        cluster_ask(cluster, player, MSG_MANAGE, "", &request);
    }
}

static void play(struct cluster *cluster, enum player player, char *rest)
{
    const char *verb = strsep(&rest, " ");

    if (text_equal(verb, "hangs-up"))
        cluster_hang_up(cluster, player);
    if (rest && text_equal(verb, "qmgr"))
        send_statement(cluster, player, rest);
    for (size_t i = 0; rest && i < G_N_ELEMENTS(verbs); i++)
        if (text_equal(verb, verbs[i].name))
            send_request(cluster, player, &verbs[i], rest);
}

/* Whatever the server was told, it must be able to start again. */
static void restart(struct cluster *cluster)
{
    GError *error = NULL;

    cluster_restart(cluster, &error);
    g_assert_no_error(error);
}

void fuzz(const char *input, size_t size)
{
    g_auto(GStrv) lines = g_strsplit(input, "\n", -1);
    g_autoptr(Cluster) cluster = cluster_new();

    for (char **line = lines; *line; line++) {
        char *rest = *line;
        const char *first = strsep(&rest, " ");
        int64_t seconds;

        if (text_equal(first, "restart"))
            restart(cluster);
        if (rest && text_equal(first, "wait") && parse_integer(rest, 0, LONGEST_WAIT_S, &seconds))
            cluster_wait(cluster, seconds);
        for (enum player player = PLAYER_N1; rest && player < PLAYER_END; player++)
            if (text_equal(first, player_name(player)))
                play(cluster, player, rest);
    }
    restart(cluster);
}
