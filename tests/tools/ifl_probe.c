/* ifl-probe: makes the calls of libtorque that its arguments name, on one connection, and prints
 * what comes of them. It is built from the installed headers alone.
 *
 *   ifl-probe CALL [ARGUMENT]... [, CALL [ARGUMENT]...]...
 *
 * "-" stands for NULL, and "%" for the last id that was submitted. The arguments after a call's own
 * are its attributes: NAME[.RESOURCE], then any of =, +=, -=, ==, != or >=, and a value. */
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <log.h>
#include <pbs_error.h>
#include <pbs_ifl.h>
#include <rm.h>
#include <tm.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MOST_WORDS 64
#define THREADS 4
#define ROUNDS 25

extern int rpp_fd;
extern unsigned get_svrport(char *service, char *protocol, unsigned fallback);

static int handle;
static char *last_id;

struct call {
    char *word[MOST_WORDS]; /* NULL past the last */
    struct attrl *list;
    struct attropl *oplist; /* the same */
};

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static void print_list(struct batch_status *list)
{
    for (const struct batch_status *object = list; object; object = object->next) {
        printf("%s", object->name);
        for (const struct attrl *each = object->attribs; each; each = each->next)
            printf(" %s%s%s=%s", each->name, each->resource ? "/" : "", each->resource ?: "",
                   each->value);
        putchar('\n');
    }
    if (!list && !pbs_errno)
        puts("none");
    pbs_statfree(list);
}

static void print_text(char *text)
{
    if (text)
        puts(text);
    free(text);
}

static void check(int returned)
{
    if (returned != pbs_errno)
        printf("it returned %d, and pbs_errno is %d\n", returned, pbs_errno);
}

static void do_select(struct call *call)
{
    char **ids = pbs_selectjob(handle, call->oplist, call->word[0]);

    for (char **id = ids; id && *id; id++)
        puts(*id);
    free(ids);
}

static void do_submit(struct call *call)
{
    char *id = pbs_submit(handle, call->oplist, call->word[0], call->word[1], NULL);

    if (!id)
        return;
    puts(id);
    free(last_id);
    last_id = id;
}

static void do_servers(struct call *call)
{
    printf("default %s, fallback %s, list %s\n", pbs_default(), pbs_fbserver(),
           pbs_get_server_list());
}

static void do_connect(struct call *call)
{
    pbs_disconnect(handle);
    handle = pbs_connect(call->word[0] && *call->word[0] == '*' ? pbs_default() : call->word[0]);
    printf("handle %d, server = %s\n", handle, pbs_server);
}

static void do_disconnect(struct call *call)
{
    printf("%d\n", pbs_disconnect(handle));
}

static void do_count(struct call *call)
{
    int counts[4];

    if (pbs_rescquery(handle, call->word, 1, counts, counts + 1, counts + 2, counts + 3) == 0)
        printf("%d available, %d allocated, %d reserved, %d down: %s; %d of %d in use\n", counts[0],
               counts[1], counts[2], counts[3], avail(handle, call->word[0]), usepool(handle, 1),
               totpool(handle, 1));
}

static void do_monitor(struct call *call)
{
    int stream = openrm(call->word[0], 0);

    if (stream < 0)
        return;
    addreq(stream, call->word[1]);
    fullresp(0);
    allreq(call->word[1]);
    fullresp(1);
    while (activereq() == stream)
        print_text(getreq(stream));
    closerm(stream);
}

static void do_log(struct call *call)
{
    long mask = PBSEVENT_JOB;

    msg_daemonname = "probe";
    log_event_mask = &mask;
    printf("%d\n", log_open(call->word[0], "."));
    log_event(PBSEVENT_JOB, PBS_EVENTCLASS_JOB, "1.head", "before the roll");
    log_roll(2);
    log_event(PBSEVENT_DEBUG, PBS_EVENTCLASS_JOB, "1.head", "masked");
    log_err(PBSE_UNKQUE, "main", "two\nlines");
    log_close(1);
    log_event_mask = NULL;
}

static void do_safe(struct call *call)
{
    chk_file_sec_stderr = 1;
    printf("%d\n", chk_file_sec(call->word[0], 0, 0, S_IWGRP | S_IWOTH, 1, NULL));
}

static void do_environment(struct call *call)
{
    printf("%d\n", setup_env(call->word[0]));
    for (char **each = __environ; each && *each; each++)
        puts(*each);
}

static void do_layouts(struct call *call)
{
    printf("attrl %zu: %zu %zu %zu %zu %zu\n", sizeof(struct attrl), offsetof(struct attrl, next),
           offsetof(struct attrl, name), offsetof(struct attrl, resource),
           offsetof(struct attrl, value), offsetof(struct attrl, op));
    printf("attropl %zu: %zu\n", sizeof(struct attropl), offsetof(struct attropl, op));
    printf("batch_status %zu: %zu %zu %zu %zu\n", sizeof(struct batch_status),
           offsetof(struct batch_status, next), offsetof(struct batch_status, name),
           offsetof(struct batch_status, attribs), offsetof(struct batch_status, text));
    printf("tm_roots %zu\n", sizeof(struct tm_roots));
    printf("EQ %d, MERGE %d, MGR_CMD_UNSET %d, MGR_OBJ_NODE %d\n", EQ, MERGE, MGR_CMD_UNSET,
           MGR_OBJ_NODE);
    printf("%d %d %d %d %d %d\n", PBSE_UNKJOBID, PBSE_PERM, PBSE_BADSTATE, PBSE_UNKQUE,
           PBSE_NOSERVER, PBSE_EXCQRESC);
    printf("rpp_fd %d, port %u\n", rpp_fd, get_svrport("no-such-service", "tcp", 15004));
    printf("%s; %s; %s\n", pbse_to_txt(PBSE_UNKQUE), pbs_strerror(2), pbse_to_txt(16000) ?: "NULL");
}

static void *list_often(void *name)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct batch_status *node = pbs_statnode(handle, name, NULL, NULL);

        if (!node || strcmp(node->name, name) != 0)
            printf("%s got another's answer\n", (char *)name);
        pbs_statfree(node);
    }
    return NULL;
}

/* A child and threads all use the one handle at once. */
static void do_share(struct call *call)
{
    static char *const names[THREADS] = {"n1", "n2", "n3", "n4"};
    pthread_t threads[THREADS];
    pid_t child = fork();
    int status;

    if (child == 0) {
        list_often("n1");
        _exit(pbs_disconnect(handle));
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, list_often, names[i]);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    waitpid(child, &status, 0);
    printf("the child ended with %d\n", status);
}

#define CALL(name, expression)                                                                     \
    static void do_##name(struct call *call)                                                       \
    {                                                                                              \
        char **w = call->word;                                                                     \
                                                                                                   \
        expression;                                                                                \
    }

CALL(jobs, print_list(pbs_statjob(handle, w[0], call->list, w[1])))
CALL(nodes, print_list(pbs_statnode(handle, w[0], call->list, NULL)))
CALL(queues, print_list(pbs_statque(handle, w[0], call->list, NULL)))
CALL(server, print_list(pbs_statserver(handle, call->list, w[0])))
CALL(selstat, print_list(pbs_selstat(handle, call->oplist, w[0])))
CALL(locate, print_text(pbs_locjob(handle, w[0], NULL)))
CALL(alter, check(pbs_alterjob(handle, w[0], call->list, w[1])))
CALL(delete, check(pbs_deljob(handle, w[0], w[1])))
CALL(hold, check(pbs_holdjob(handle, w[0], w[1], w[2])))
CALL(release, check(pbs_rlsjob(handle, w[0], w[1], w[2])))
CALL(move, check(pbs_movejob(handle, w[0], w[1], NULL)))
CALL(order, check(pbs_orderjob(handle, w[0], w[1], NULL)))
CALL(message, check(pbs_msgjob(handle, w[0], number(w[1]), w[2], NULL)))
CALL(signal, check(pbs_sigjob(handle, w[0], w[1], NULL)))
CALL(run, check(pbs_runjob(handle, w[0], w[1], NULL)))
CALL(rerun, check(pbs_rerunjob(handle, w[0], NULL)))
CALL(checkpoint, check(pbs_checkpointjob(handle, w[0], NULL)))
CALL(manage, check(pbs_manager(handle, number(w[0]), number(w[1]), w[2], call->oplist, NULL)))
CALL(terminate, check(pbs_terminate(handle, number(w[0]), NULL)))
CALL(shell, printf("%s", system(w[0]) ? "the command has failed\n" : ""))

static const struct {
    const char *name;
    void (*make)(struct call *call);
    int own_words;
    int has_outcome;
} calls[] = {
    {"jobs", do_jobs, 2, 1},
    {"nodes", do_nodes, 1, 1},
    {"queues", do_queues, 1, 1},
    {"server", do_server, 1, 1},
    {"selstat", do_selstat, 1, 1},
    {"select", do_select, 1, 1},
    {"locate", do_locate, 1, 1},
    {"submit", do_submit, 2, 1},
    {"alter", do_alter, 2, 1},
    {"delete", do_delete, 2, 1},
    {"hold", do_hold, 3, 1},
    {"release", do_release, 3, 1},
    {"move", do_move, 2, 1},
    {"order", do_order, 2, 1},
    {"message", do_message, 3, 1},
    {"signal", do_signal, 2, 1},
    {"run", do_run, 2, 1},
    {"rerun", do_rerun, 1, 1},
    {"checkpoint", do_checkpoint, 1, 1},
    {"manage", do_manage, 3, 1},
    {"terminate", do_terminate, 1, 1},
    {"count", do_count, 1, 1},
    {"connect", do_connect, 1, 1},
    {"servers", do_servers, 0, 0},
    {"disconnect", do_disconnect, 0, 1},
    {"monitor", do_monitor, 2, 1},
    {"log", do_log, 1, 0},
    {"safe", do_safe, 1, 0},
    {"environment", do_environment, 1, 0},
    {"layouts", do_layouts, 0, 0},
    {"share", do_share, 0, 0},
    {"shell", do_shell, 1, 0},
};

static void read_item(char *word, struct attrl *item)
{
    static const struct {
        const char *sign;
        enum batch_op op;
    } operators[] = {{"+=", INCR}, {"-=", DECR}, {"==", EQ}, {"!=", NE}, {">=", GE}, {"=", SET}};
    char *end = word + strcspn(word, "+-=!>");

    *item = (struct attrl){.name = word};
    for (size_t i = 0; i < COUNT(operators) && !item->value; i++)
        if (strncmp(end, operators[i].sign, strlen(operators[i].sign)) == 0)
            *item =
                (struct attrl){NULL, word, NULL, end + strlen(operators[i].sign), operators[i].op};
    *end = '\0';
    if ((item->resource = strchr(word, '.')))
        *item->resource++ = '\0';
}

static void make_call(const char *name, struct call *call)
{
    struct attrl items[MOST_WORDS];
    struct attrl **end = &call->list;
    size_t i = 0;

    while (i < COUNT(calls) && strcmp(calls[i].name, name) != 0)
        i++;
    if (i == COUNT(calls))
        abort();
    for (int j = calls[i].own_words; call->word[j]; end = &items[j++].next)
        read_item(call->word[j], *end = &items[j]);
    call->oplist = (struct attropl *)call->list;
    calls[i].make(call);
    call->list = NULL;
    call->oplist = NULL;

    char *message = calls[i].has_outcome ? pbs_geterrmsg(handle) : NULL;

    if (calls[i].has_outcome && pbs_errno)
        printf("%s: %d%s%s\n", name, pbs_errno, message ? " " : "", message ?: "");
    else if (message)
        printf("%s: %s\n", name, message);
    free(message);
}

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    handle = pbs_connect(NULL);
    for (int at = 1; at < argc; at++) {
        struct call call = {0};
        const char *name = argv[at++];

        for (int i = 0; at < argc && strcmp(argv[at], ",") != 0; at++, i++)
            call.word[i] = strcmp(argv[at], "-") == 0 ? NULL
                         : strcmp(argv[at], "%") == 0 ? last_id
                                                      : argv[at];
        make_call(name, &call);
    }
    pbs_disconnect(handle);
    free(last_id);
    return 0;
}
