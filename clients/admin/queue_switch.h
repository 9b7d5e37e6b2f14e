/* All of qstart, qstop, qenable and qdisable. */
#pragma once

/* Sets a switch of each queue that is named. `summary` is for --help. */
int queue_switch_command(char **argv, const char *name, const char *summary, const char *attribute,
                         const char *value);
