/* Passes a count around all the ranks, each of which adds one. The first prints what comes back. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    int size;
    int count = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank > 0)
        MPI_Recv(&count, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    count++;
    if (size > 1)
        MPI_Send(&count, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    if (size > 1 && rank == 0)
        MPI_Recv(&count, 1, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0)
        printf("%d\n", count);
    MPI_Finalize();
    return 0;
}
