#include "lib/base/ranges.h"
#include "lib/model/attribute.h"

#define RECORDED(name)                                                                             \
    {                                                                                              \
        name, TYPE_TEXT, ROLE_USER, "it is recorded, but Capstan does not act on it",              \
            .flags = ATTRIBUTE_INERT                                                               \
    }
#define MOST_CPUS 10000000

static const struct attribute rows[] = {
    {"nodes", TYPE_NODES, ROLE_USER,
     "Chunks joined by +. Each is a count or a node's name, then any of :ppn=CPUS, :gpus=GPUS and "
     ":PROPERTY. #excl at the end keeps other jobs off the nodes"},
    {"select", TYPE_SELECT, ROLE_USER,
     "PBS Pro's chunks, joined by +. Each is a count, then any of :ncpus=, :mem=, :vmem=, :ngpus=, "
     ":mpiprocs=, :ompthreads=, :host=, :vnode= and :PROPERTY=true. The server adds them up"},
    {"place", TYPE_PLACE, ROLE_USER,
     "How the chunks lie: free (as select does by itself), pack (on one node), or scatter or "
     "vscatter (each on its own). Then :excl or :exclhost for nodes that no other job runs on, or "
     ":shared"},
    {"slots", TYPE_SLOTS, ROLE_USER,
     "So many of the queue's slots: those named after the colon, else those of its session_type, "
     "else the default ones. Each lies on one node"},
    {"session_type", TYPE_WORD, ROLE_USER, "Chooses the slot, by the queue's session_type"},
    {"slot", TYPE_SLOT, ROLE_NOBODY, "Set by the server: what each of its slots takes"},
    {"nodect", TYPE_COUNT, ROLE_USER,
     "The number of nodes in nodes=, or of chunks in select=; worked out by the server, and used "
     "in limits"},
    {"ncpus", TYPE_INTEGER, ROLE_USER,
     "CPUs on one node. With select and in a limit, all the CPUs of a job", .min = 1,
     .max = MOST_CPUS},
    {"procs", TYPE_INTEGER, ROLE_USER, "CPUs in any arrangement, which do not count as nodes",
     .min = 1, .max = MOST_CPUS},
    {"procct", TYPE_COUNT, ROLE_USER, "All the CPUs of a job; used in limits"},
    {"gpus", TYPE_INTEGER, ROLE_USER,
     "GPUs, for a job on one node. In a limit, all the GPUs of a job", .max = RANGES_MAX_INDEX},
    {"ngpus", TYPE_INTEGER, ROLE_USER,
     "PBS Pro's name for gpus. With select, all the GPUs of a job", .max = G_MAXINT32},
    {"mpiprocs", TYPE_INTEGER, ROLE_USER,
     "The lines of its node file, for a job on one node. With select, of all its chunks",
     .max = MOST_CPUS},
    {"ompthreads", TYPE_INTEGER, ROLE_USER, "Its OMP_NUM_THREADS", .min = 1,
     .max = RANGES_MAX_INDEX},
    {"mem", TYPE_SIZE, ROLE_USER,
     "Memory for the whole job, divided among its nodes by their share of its CPUs, or as select "
     "says. The job is "
     "killed if it needs more on any of them"},
    {"pmem", TYPE_SIZE, ROLE_USER, "Memory for each CPU. With mem, the larger counts"},
    {"walltime", TYPE_DURATION, ROLE_USER, "The time after which the job is killed; 0 is no limit",
     .flags = ATTRIBUTE_WHILE_RUNNING},
    {"cput", TYPE_DURATION, ROLE_USER, "The CPU time after which the job is killed; 0 is no limit",
     .flags = ATTRIBUTE_WHILE_RUNNING},
    {"vmem", TYPE_SIZE, ROLE_USER,
     "The address space of all its processes, past which the job is killed"},
    {"pcput", TYPE_DURATION, ROLE_USER, "The CPU time of each process (RLIMIT_CPU)"},
    {"pvmem", TYPE_SIZE, ROLE_USER, "The address space of each process (RLIMIT_AS)"},
    {"file", TYPE_SIZE, ROLE_USER, "The largest file that a process may write (RLIMIT_FSIZE)"},
    {"nice", TYPE_INTEGER, ROLE_USER, "The niceness of its processes", .max = 19},
    {"prologue", TYPE_FILE, ROLE_USER,
     "A program to run as the user before the script; see pbs_mom(8)", .flags = ATTRIBUTE_AS_OWNER},
    {"epilogue", TYPE_FILE, ROLE_USER, "A program to run as the user after the script",
     .flags = ATTRIBUTE_AS_OWNER},
    {"host", TYPE_WORD, ROLE_USER, "The one node that the job must run on"},
    {"hostlist", TYPE_WORD, ROLE_USER,
     "Nodes, joined by +, of which it may use any, and no others"},
    {"naccesspolicy", TYPE_WORD, ROLE_USER,
     "singlejob or singletask: no other job runs on its nodes. Or shared"},
    {"feature", TYPE_WORD, ROLE_USER,
     "Properties, joined by colons, that all of its nodes must have. a|b is either"},
    {"neednodes", TYPE_WORD, ROLE_OPERATOR,
     "Like feature; as a queue's default, it ties the queue to those nodes"},
    {"queue_nodes", TYPE_WORD, ROLE_NOBODY,
     "Like feature, and set by the server: the nodes that the queue is tied to by its hostlist, "
     "its "
     "features_required, the names in its resources_default.nodes, or its acl_hosts while "
     "acl_host_enable is false"},
    {"default_chunk", TYPE_WORD, ROLE_NOBODY,
     "Set by the server: what the chunks of select have where they do not say"},
    {"pe", TYPE_WORD, ROLE_USER,
     "The parallel environment that lays its CPUs out; see qconf(1). * is a wildcard"},
    {"pe_slots", TYPE_WORD, ROLE_USER,
     "Its CPUs in that environment: N, N-M, -M or N-, or several of those. It gets the most that "
     "fit when it starts"},
    {"pe_rule", TYPE_WORD, ROLE_NOBODY, "Set by the server: the environment's allocation_rule"},
    {"pe_granted", TYPE_COUNT, ROLE_NOBODY, "Set by the server: the slots that it started with"},
    {"h_vmem", TYPE_SIZE, ROLE_USER,
     "The address space of each process (RLIMIT_AS), for each CPU that the job has on the node"},
    {"advres", TYPE_WORD, ROLE_USER, "The reservation that it must run in"},
    {"qos", TYPE_WORD, ROLE_USER, "Its level of service, which must be granted to it"},
    RECORDED("arch"),
    RECORDED("deadline"),
    RECORDED("flags"),
    RECORDED("gres"),
    RECORDED("nodeset"),
    RECORDED("opsys"),
    RECORDED("other"),
    RECORDED("partition"),
    RECORDED("signal"),
    RECORDED("software"),
    RECORDED("size"),
    RECORDED("tpn"),
    RECORDED("max_walltime"),
    RECORDED("min_walltime"),
    RECORDED("soft_walltime"),
    RECORDED("preempt_targets"),
};

const struct attribute_table resource_attributes = {"resource", rows, G_N_ELEMENTS(rows)};
