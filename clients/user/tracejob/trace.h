/* A job's life as lines of TORQUE's logs, made from its attributes and its events. */
#pragma once

#include <glib.h>

#include "lib/model/attrs.h"

/* What a trace is made from. */
#define TRACE_ATTRIBUTES                                                                           \
    "Job_Name,Job_Owner,euser,egroup,Account_Name,project,queue,ctime,qtime,etime,start_time,"     \
    "comp_time,exec_host,exec_gpus,start_count,session_id,Resource_List,resources_used,"           \
    "exit_status,comment,events"

enum source {
    SOURCE_SERVER = 'S',
    SOURCE_SCHEDULER = 'L',
    SOURCE_MOM = 'M',
    SOURCE_ACCOUNTING = 'A',
};

/* TORQUE's numbers for the classes of log events. */
enum event_class {
    CLASS_NONE = 0,
    CLASS_JOB = 0x08,
    CLASS_JOB_USAGE = 0x10,
    CLASS_SCHED = 0x40,
};

struct trace_line {
    int64_t time_ms;
    enum source source;
    enum event_class class;
    char *text;
};

/* The lines, as struct trace_line, the oldest first. */
GArray *trace_of(const struct attrs *job, int64_t now_ms);
