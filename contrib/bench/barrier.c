/* One rank of the job that contrib/bench/gang times.
 *
 *   barrier START END FILE
 *
 * It works for 20 microseconds and meets the other rank, over and over, until END. Times are
 * seconds of CLOCK_MONOTONIC. The ranks meet by spinning on FILE, or if built with -DWITH_MPI in an
 * allreduce. Each writes to FILE.RANK how many meetings there were since START, and then when each
 * stop of it began and ended. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#define WORK_S 20e-6
#define SHORTEST_STOP_S 2e-3
#define MOST_STOPS 100000
#define LONGEST_STEP_S 1e-6
/* The ranks' counters are in different cache lines. */
#define APART 32

static double stops[MOST_STOPS][2];
static int stop_count;
static double now;

/* A step of work, or of waiting, is to look at the clock. Says how long it ran, which leaves out
 * whatever interrupted it. */
static double step(void)
{
    struct timespec time;
    double before = now;

    clock_gettime(CLOCK_MONOTONIC, &time);
    now = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    if (before > 0 && now - before > SHORTEST_STOP_S && stop_count < MOST_STOPS) {
        stops[stop_count][0] = before;
        stops[stop_count++][1] = now;
    }
    return now - before < LONGEST_STEP_S ? now - before : 0;
}

#ifdef WITH_MPI
static int join(const char *file)
{
    int rank;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

/* Says whether either rank wants to end. */
static int meet(int rank, int wants_to_end)
{
    int any;

    MPI_Allreduce(&wants_to_end, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    if (any)
        MPI_Finalize();
    return any;
}
#else
static atomic_long *counters;

static int join(const char *file)
{
    int fd = open(file, O_RDWR | O_CREAT, 0600);
    const char *node = getenv("PBS_NODENUM");

    if (fd < 0 || !node || ftruncate(fd, BUFSIZ) < 0
        || (counters = mmap(NULL, BUFSIZ, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0))
               == MAP_FAILED) {
        perror(file);
        exit(EXIT_FAILURE);
    }
    return *node != '0';
}

/* A rank that ends leaves its counter at -1. */
static int meet(int rank, int wants_to_end)
{
    atomic_long *own = &counters[rank ? APART : 0];
    atomic_long *other = &counters[rank ? 0 : APART];
    long count = wants_to_end ? -1 : *own + 1;

    *own = count;
    while (*other >= 0 && *other < count)
        step();
    return wants_to_end || *other < 0;
}
#endif

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: barrier START END FILE\n", stderr);
        return EXIT_FAILURE;
    }

    double start = strtod(argv[1], NULL);
    double end = strtod(argv[2], NULL);
    int rank = join(argv[3]);
    long meetings = 0;
    char *path;

    for (int late = 0; !meet(rank, now > end); late = 1) {
        for (double worked = 0; worked < WORK_S;)
            worked += step();
        if (!late && now > start) {
            fputs("barrier: it began too late\n", stderr);
            return EXIT_FAILURE;
        }
        meetings += now >= start && now <= end;
    }
    if (asprintf(&path, "%s.%d", argv[3], rank) < 0 || !freopen(path, "w", stdout))
        return EXIT_FAILURE;
    printf("%ld\n", meetings);
    for (int i = 0; i < stop_count; i++)
        printf("%.6f %.6f\n", stops[i][0], stops[i][1]);
    free(path);
    return EXIT_SUCCESS;
}
