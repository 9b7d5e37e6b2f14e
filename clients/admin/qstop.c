#include "clients/admin/queue_switch.h"

int main(int argc, char **argv)
{
    return queue_switch_command(argv, "qstop",
                                "Keep the jobs of queues from starting. Those that run go on.",
                                "started", "False");
}
