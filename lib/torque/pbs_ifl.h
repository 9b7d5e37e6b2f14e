/* The batch interface: submitting, listing and controlling jobs, queues and nodes. Link with
 * -ltorque. The names, numbers and layouts are TORQUE's; pbs_ifl(3) describes the calls.
 *
 * Each call sets pbs_errno. One that returns an int returns that too, and one that returns a
 * pointer returns NULL on an error. None changes the text that it is given. */
#ifndef PBS_IFL_H
#define PBS_IFL_H

#include <sys/socket.h> /* programs count on this */

#include "pbs_names.h"

/* Values of a job's attributes. */
#define CHECKPOINT_UNSPECIFIED "u"
#define DEFAULT_PRIORITY "0"
#define MAIL_AT_ABORT "a"
#define NO_HOLD "n"
#define NO_JOIN "n"
#define NO_KEEP "n"
#define OTHER_HOLD "o"
#define SYSTEM_HOLD "s"
#define USER_HOLD "u"

/* For `extend`. */
#define ARRAY_RANGE "array_range="
#define CHECKPOINTCONT "checkpoint_cont"
#define CHECKPOINTHOLD "checkpoint_hold"
#define DELASYNC "delasync"
#define DELDELAY "deldelay="
#define DELPURGE "delpurge="
#define EXECQUEONLY "exec_queue_only"
#define PURGECOMP "purgecomplete="
#define RERUNFORCE "force"

/* For pbs_manager(). */
#define MGR_CMD_CREATE 0
#define MGR_CMD_DELETE 1
#define MGR_CMD_SET 2
#define MGR_CMD_UNSET 3
#define MGR_CMD_LIST 4
#define MGR_CMD_PRINT 5
#define MGR_CMD_ACTIVE 6
#define MGR_OBJ_NONE (-1)
#define MGR_OBJ_SERVER 0
#define MGR_OBJ_QUEUE 1
#define MGR_OBJ_JOB 2
#define MGR_OBJ_NODE 3

/* For pbs_msgjob(), pbs_sigjob() and pbs_terminate(). */
#define MSG_OUT 1
#define MSG_ERR 2
#define SIG_RESUME "resume"
#define SIG_SUSPEND "suspend"
#define SHUT_SIG (-1)
#define SHUT_IMMEDIATE 0
#define SHUT_DELAY 1
#define SHUT_QUICK 2

/* Sizes for programs' buffers. They are not Capstan's limits. */
#define MAX_ENCODE_BFR 150
#define PBS_MAXCREDENTIAL_LEN 2048
#define PBS_MAXDEST 1024
#define PBS_MAXGPUID 16
#define PBS_MAXGRPN 16
#define PBS_MAXHOSTNAME 1024
#define PBS_MAXJOBARRAY 99999
#define PBS_MAXJOBARRAYLEN 7
#define PBS_MAXPORTNUM 5
#define PBS_MAXQUEUENAME 15
#define PBS_MAXSEQNUM 8
#define PBS_MAXSERVERNAME 1024
#define PBS_MAXUSER 32
#define PBS_MAXSVRJOBID 1046
#define PBS_MAXCLTJOBID 2084
#define PBS_MAXROUTEDEST 1046
#define PBS_TERM_BUF_SZ 80
#define PBS_TERM_CCA 6
#define PBS_INTERACTIVE 1
#define PBS_USE_IFF 1
#ifndef MAXNAMLEN
#define MAXNAMLEN 255
#endif
#ifndef MAXPATHLEN
#define MAXPATHLEN 1024
#endif
#ifndef MAXPORTLEN
#define MAXPORTLEN 5
#endif

/* Capstan listens on the first port, and dials the scheduler's. */
#define PBS_BATCH_SERVICE_NAME "pbs"
#define PBS_BATCH_SERVICE_NAME_DIS "pbs_dis"
#define PBS_BATCH_SERVICE_PORT 15001
#define PBS_MOM_SERVICE_NAME "pbs_mom"
#define PBS_MOM_SERVICE_PORT 15002
#define PBS_MANAGER_SERVICE_NAME "pbs_resmon"
#define PBS_MANAGER_SERVICE_PORT 15003
#define PBS_SCHEDULER_SERVICE_NAME "pbs_sched"
#define PBS_SCHEDULER_SERVICE_PORT 15004
#define TRQ_AUTHD_SERVICE_PORT 15005

enum batch_op {
    SET,
    UNSET,
    INCR,
    DECR,
    EQ,
    NE,
    GE,
    GT,
    LE,
    LT,
    DFLT,
    MERGE,
    INCR_OLD,
    SET_PLUGIN
};

/* Resource_List.nodes has the name Resource_List and the resource nodes. */
struct attrl {
    struct attrl *next;
    char *name;
    char *resource; /* or NULL */
    char *value;
    enum batch_op op;
};

struct attropl {
    struct attropl *next;
    char *name;
    char *resource;
    char *value;
    enum batch_op op;
};

struct batch_status {
    struct batch_status *next;
    char *name;
    struct attrl *attribs;
    char *text;
};

typedef int resource_t;
#define RESOURCE_T_NULL ((resource_t)0)
#define RESOURCE_T_ALL ((resource_t)-1)

#ifdef __cplusplus
extern "C" {
#endif

/* The name of the server that was last connected to. */
extern char *pbs_server;

/* A handle above 0, or an error's number negated. NULL or "" is the default server. */
int pbs_connect(char *server);
/* It leaves pbs_errno as it is, unless the handle is bad. */
int pbs_disconnect(int handle);
/* The last call's error or warnings, for the caller to free; or NULL. */
char *pbs_geterrmsg(int handle);
/* These three return the library's own memory. */
char *pbs_default(void);
char *pbs_fbserver(void);
char *pbs_get_server_list(void);
int pbs_query_max_connections(void);

/* An empty list is NULL, with pbs_errno 0. */
struct batch_status *pbs_statjob(int handle, char *id, struct attrl *wanted, char *extend);
struct batch_status *pbs_statnode(int handle, char *name, struct attrl *wanted, char *extend);
struct batch_status *pbs_statque(int handle, char *name, struct attrl *wanted, char *extend);
struct batch_status *pbs_statserver(int handle, struct attrl *wanted, char *extend);
struct batch_status *pbs_selstat(int handle, struct attropl *selection, char *extend);
void pbs_statfree(struct batch_status *list);
/* The results of these three are each freed with one free(). */
char **pbs_selectjob(int handle, struct attropl *selection, char *extend);
char *pbs_locjob(int handle, char *id, char *extend);
char *pbs_submit(int handle, struct attropl *attributes, char *script, char *destination,
                 char *extend);

int pbs_alterjob(int handle, char *id, struct attrl *attributes, char *extend);
int pbs_alterjob_async(int handle, char *id, struct attrl *attributes, char *extend);
int pbs_deljob(int handle, char *id, char *extend);
int pbs_holdjob(int handle, char *id, char *holds, char *extend);
int pbs_rlsjob(int handle, char *id, char *holds, char *extend);
int pbs_movejob(int handle, char *id, char *destination, char *extend);
int pbs_orderjob(int handle, char *id, char *other_id, char *extend);
int pbs_msgjob(int handle, char *id, int streams, char *message, char *extend);
int pbs_sigjob(int handle, char *id, char *signal, char *extend);
int pbs_sigjobasync(int handle, char *id, char *signal, char *extend);
int pbs_runjob(int handle, char *id, char *hosts, char *extend);
int pbs_asyrunjob(int handle, char *id, char *hosts, char *extend);
int pbs_rerunjob(int handle, char *id, char *extend);

int pbs_manager(int handle, int command, int kind, char *name, struct attropl *changes,
                char *extend);
int pbs_terminate(int handle, int manner, char *extend);

int pbs_rescquery(int handle, char **queries, int count, int *available, int *allocated,
                  int *reserved, int *down);
char *avail(int handle, char *query);
int totpool(int handle, int update);
int usepool(int handle, int update);

/* These give PBSE_NOSUP. */
int pbs_checkpointjob(int handle, char *id, char *extend);
int pbs_gpumode(int handle, char *node, char *gpu, int mode);
int pbs_rescreserve(int handle, char **queries, int count, resource_t *reservation);
int pbs_rescrelease(int handle, resource_t reservation);
int pbs_stagein(int handle, char *id, char *hosts, char *extend);

#ifdef __cplusplus
}
#endif

#endif
