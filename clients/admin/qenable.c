#include "clients/admin/queue_switch.h"

int main(int argc, char **argv)
{
    return queue_switch_command(argv, "qenable", "Let queues accept jobs.", "enabled", "True");
}
