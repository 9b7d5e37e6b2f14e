/* ranks [FILE]: an MPI program. Each rank says where it runs, and the sum of all the ranks. With a
 * file it first says that it is waiting, and waits until the file is there. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The name of the node whose keeper is our ancestor, from that keeper's argument. */
static void print_keepers_node(void)
{
    fflush(stdout);
    if (system(
            "p=$PPID; until [ $p -le 1 ] || [ $(cat /proc/$p/comm) = pbs_keeper ]; do " /* NOLINT */
            "p=$(sed -n 's/^PPid:\\t//p' /proc/$p/status); done; "
            "echo $RANK_LINE under $(tr '\\0' '\\n' </proc/$p/cmdline | "
            "sed -n 's,.*/\\([^/.]*\\)[^/]*/mom_priv/.*,\\1,p') "
            "$(grep -q capstan- /proc/self/cgroup && echo confined)")
        != 0)
        exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    char host[64] = "";
    char line[256];
    int rank;
    int size;
    int sum = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1) {
        fputs("waiting\n", stdout);
        fflush(stdout);
    }
    while (argc > 1 && access(argv[1], F_OK) < 0)
        usleep(20000);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    gethostname(host, sizeof host - 1);
    snprintf(line, sizeof line, "rank %d of %d sums %d on %s", rank, size, sum, host);
    setenv("RANK_LINE", line, 1);
    print_keepers_node();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
