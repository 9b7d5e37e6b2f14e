#include "clients/admin/queue_switch.h"

int main(int argc, char **argv)
{
    return queue_switch_command(argv, "qdisable",
                                "Make queues refuse new jobs. Those that they have still run.",
                                "enabled", "False");
}
