#include "clients/admin/queue_switch.h"

int main(int argc, char **argv)
{
    return queue_switch_command(argv, "qstart", "Let the jobs of queues start.", "started", "True");
}
