/* Running a program with all the environment that a job may have. It needs only the C library. */
#pragma once

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

/* The kernel lets a program's environment have a quarter of its stack, up to 6 MiB. */
#define ROOMY_STACK_BYTES (24 << 20)

/* As execvp(), but it raises the limit on the stack if the environment needs that. */
static inline void roomy_exec(const char *program, char *const *arguments)
{
    struct rlimit stack;

    execvp(program, arguments);
    if (errno != E2BIG || getrlimit(RLIMIT_STACK, &stack) < 0)
        return;
    stack.rlim_cur = stack.rlim_max < ROOMY_STACK_BYTES ? stack.rlim_max : ROOMY_STACK_BYTES;
    setrlimit(RLIMIT_STACK, &stack);
    execvp(program, arguments);
}
