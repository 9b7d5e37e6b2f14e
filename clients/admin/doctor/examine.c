#include "clients/admin/doctor/examine.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/process.h"

/* A process that hangs in the kernel outlives SIGKILL, and must not hold our caller's pipe open. */
static void run_check(const struct check *check, struct history history, struct report *report)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    fd_fill_standard();

    g_autoptr(Site) site = site_survey(history);

    check->run(site, report);
}

static char *read_report(const struct report *report)
{
    g_autoptr(GBytes) text =
        lseek(report->file, 0, SEEK_SET) == 0 ? read_all(report->file, G_MAXSIZE) : NULL;

    return g_strdup(text && g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "");
}

static void give_up(pid_t child, int limit_s, struct report *report)
{
    kill(child, SIGKILL);

    g_autofree char *foreseen = read_report(report->if_stuck);

    dprintf(report->file, "%s", foreseen);
    if (*foreseen)
        return;
    report_fault(report, "this check did not end within %d s", limit_s);
    report_advice(report, "A disk, the name service or the server hangs, or is slow. Try longer:");
    report_command(report, "pbs_doctor -t %d", 6 * limit_s);
}

/* The child holds the other end of the lifeline. */
static void await_check(pid_t child, int lifeline, int limit_s, struct report *report)
{
    int status = 0;

    if (TEMP_FAILURE_RETRY(poll(&(struct pollfd){lifeline, POLLIN}, 1, limit_s * 1000)) <= 0)
        give_up(child, limit_s, report);
    else if (waitpid(child, &status, 0) > 0 && status != 0)
        report_fault(report, "this check broke off, with status %d", process_shell_status(status));
}

char *examine(const struct check *check, struct history history)
{
    fd_fill_standard();
    fflush(stdout);

    g_auto(Fd) findings = memfd_create("findings", MFD_CLOEXEC);
    g_auto(Fd) foreseen = memfd_create("foreseen", MFD_CLOEXEC);
    struct report if_stuck = {check->name, foreseen};
    struct report report = {check->name, findings, .if_stuck = &if_stuck};
    int ends[2] = {-1, -1};
    pid_t child = findings >= 0 && foreseen >= 0 && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    int cause = errno;
    g_auto(Fd) lifeline = ends[0];

    if (child == 0) {
        run_check(check, history, &report);
        exit(EXIT_SUCCESS);
    }
    fd_close(ends[1]);
    errno = cause;
    if (child < 0)
        return NULL;
    await_check(child, lifeline, history.limit_s, &report);
    return read_report(&report);
}
