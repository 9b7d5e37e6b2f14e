/* Preloaded into Open MPI's mpirun, to settle a race of its own. It and its child both put the
 * child into a new process group, and it prints a warning if the child has got as far as exec. Here
 * the call succeeds if the child is in that group already. Any other failure stays one. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What mpirun starts is left as it is. */
__attribute__((constructor)) static void keep_to_this_process(void)
{
    unsetenv("LD_PRELOAD");
}

int setpgid(pid_t pid, pid_t pgid)
{
    if (syscall(SYS_setpgid, pid, pgid) == 0)
        return 0;
    return errno == EACCES && getpgid(pid) == pgid ? 0 : -1;
}
