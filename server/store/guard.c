#include "server/store/guard.h"

#include <glib.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>

static const int faults[] = {SIGBUS, SIGSEGV, SIGFPE};
static struct sigaction earlier[NSIG];
static _Thread_local sigjmp_buf *volatile landing;

static void on_fault(int signal, siginfo_t *info, void *unused)
{
    bool was_sent = info->si_code <= 0;

    if (landing && !was_sent)
        siglongjmp(*landing, 1);
    /* The instruction that faulted is tried again on return. */
    sigaction(signal, &earlier[signal], NULL);
    if (was_sent)
        raise(signal);
}

static void on_assertion(MDB_env *env, const char *message)
{
    if (landing)
        siglongjmp(*landing, 1);
}

int guard_install(MDB_env *env)
{
    /* With no signal blocked in the handler, there is no mask to save for each call. */
    const struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};

    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        struct sigaction before;

        if (sigaction(faults[i], &ours, &before) == 0 && before.sa_sigaction != on_fault)
            earlier[faults[i]] = before;
    }
    return mdb_env_set_assert(env, on_assertion);
}

int guarded(int (*work)(void *context), void *context)
{
    sigjmp_buf here;

    if (sigsetjmp(here, 0)) {
        landing = NULL;
        return CODE_FAULT;
    }
    landing = &here;

    int code = work(context);

    landing = NULL;
    return code;
}
