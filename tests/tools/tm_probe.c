/* tm-probe [child | adopt JOB PID]: calls all of tm.h as another project's program would, in a job
 * of two nodes with two CPUs each, and prints what comes of it. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tm.h>
#include <unistd.h>

static tm_event_t event;

/* The code of the call that has just set `event`, or else of that event. */
static int outcome(int code)
{
    tm_event_t got;
    int own_code;

    if (code != TM_SUCCESS
        || (code = tm_poll(TM_NULL_EVENT, &got, TM_POLL_WAIT, &own_code)) != TM_SUCCESS)
        return code;
    return got == event ? own_code : -1;
}

static int start(const char *command, tm_node_id where, tm_task_id *task)
{
    return outcome(tm_spawn(3, (char *[]){"sh", "-c", (char *)command},
                            (char *[]){"GIVEN=yes", "PBS_NODENUM=9", NULL}, where, task, &event));
}

static int status_of(tm_task_id task)
{
    int status;

    return outcome(tm_obit(task, &status, &event)) ?: status;
}

static int be_child(const struct tm_roots *roots)
{
    char text[16] = "";
    int size = 0;

    if (outcome(tm_subscribe(roots->tm_parent, "greeting", text, sizeof text, &size, &event))
        != TM_SUCCESS)
        return EXIT_FAILURE;
    printf("child of %u reads %s, %d bytes\n", roots->tm_parent, text, size);
    return outcome(tm_publish("answer", "0123456789", 10, &event));
}

static void try_tasks(void)
{
    tm_task_id task;
    tm_task_id listed[4];
    tm_node_id node;
    tm_event_t none;
    int count;
    int status;

    start("echo $GIVEN on node $PBS_NODENUM slot $PBS_VNODENUM; exit 7", 3, &task);
    printf("status %d, ", status_of(task));
    printf("and again %d\n", status_of(task));
    start("exec sleep 300", 3, &task);
    tm_atnode(task, &node);
    outcome(tm_taskinfo(2, listed, 4, &count, &event));
    printf("at %d, listed %d, %s\n", node, count, listed[0] == task ? "the same" : "another");

    tm_event_t obit;

    tm_obit(task, &status, &obit);
    tm_poll(TM_NULL_EVENT, &none, TM_POLL_NOWAIT, &count);
    printf("nothing yet: %d\n", none);
    tm_kill(task, SIGKILL, &event);
    for (int i = 0; i < 2; i++)
        tm_poll(TM_NULL_EVENT, &none, TM_POLL_WAIT, &count);
    printf("killed: %d\n", status);
}

static void try_notices(void)
{
    tm_task_id task;
    char text[4096] = "";
    int size;

    outcome(tm_publish("greeting", "hello", 6, &event));
    start("exec tm-probe child", 2, &task);
    printf("child's status %d\n", status_of(task));
    outcome(tm_subscribe(task, "answer", text, 4, &size, &event));
    printf("%s of %d\n", text, size);
    printf("unpublished: %d\n", outcome(tm_subscribe(task, "other", text, 4, &size, &event)));
    outcome(tm_rescinfo(3, text, sizeof text, &event));
    printf("%.5s, %s\n", text, strstr(text, "walltime="));
}

static void try_mistakes(void)
{
    tm_task_id task;
    int code;

    printf("no such slot: %d\n", start("true", 4, &task));
    printf("no such program: %d\n",
           outcome(tm_spawn(1, (char *[]){"/no/such"}, NULL, 2, &task, &event)));
    printf("no such task: %d\n", status_of(9999));
    printf("no event: %d\n", tm_poll(TM_NULL_EVENT, &event, TM_POLL_WAIT, &code));
    printf("not implemented: %d\n", tm_alloc("nodes=1", &event));
}

int main(int argc, char **argv)
{
    struct tm_roots roots;
    tm_node_id *nodes;
    int count;

    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc == 4)
        return printf("%d\n", tm_adopt(argv[2], TM_ADOPT_JOBID, (pid_t)strtol(argv[3], NULL, 10)))
             < 0;

    int code = tm_init(NULL, &roots);

    if (code != TM_SUCCESS)
        return printf("tm_init: %d\n", code) > 0;
    if (argc == 2)
        return be_child(&roots) || tm_finalize();
    tm_nodeinfo(&nodes, &count);
    printf("task %u of parent %u, %d slots, the last %d; %zu bytes\n", roots.tm_me, roots.tm_parent,
           roots.tm_nnodes, nodes[count - 1], sizeof roots);
    free(nodes);
    try_tasks();
    try_notices();
    try_mistakes();
    printf("twice: %d, ", tm_init(NULL, &roots));
    printf("finalize: %d, ", tm_finalize());
    printf("afterwards: %d\n", tm_nodeinfo(&nodes, &count));
    return EXIT_SUCCESS;
}
