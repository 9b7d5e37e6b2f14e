/* Signals by name. Names, not numbers, cross the wire: the numbers differ between architectures. */
#pragma once

/* The number for USR1, SIGUSR1, usr1 or 10; 0 if there is no such signal. */
int signal_number(const char *text);
/* The name without SIG, or the number for a signal that has none. */
char *signal_name(int number);
