/* Where Capstan's programs and state are. */
#pragma once

#include <stdbool.h>

/* Inside a PBS home. */
#define SERVER_SOCKET "server.socket"
#define SERVER_LOCK "server_priv/server.lock"
#define SERVER_STORE "server_priv/store"
#define SERVER_ACCOUNTING "server_priv/accounting"
#define SERVER_LOG "server_logs/pbs_server.log"
#define MOM_LOG "mom_logs/pbs_mom.log"
#define MOM_LOCK "mom_priv/mom.lock"
#define MOM_CONFIG "mom_priv/config"
#define MOM_PRIVATE "mom_priv"
#define MOM_SPOOL "mom_priv/jobs"
#define MOM_ENVIRONMENT "pbs_environment"
#define MOM_UNDELIVERED "undelivered"

/* In MOM_SPOOL: the name of the node whose runs it has. */
#define SPOOL_NODE "node"

/* In a run's folder under MOM_SPOOL. mom/spool/spool.h says what they mean. */
#define SPOOL_ORDER "order"
#define SPOOL_STARTED "started"
#define SPOOL_LEDGER "ledger"
#define SPOOL_LAUNCHED "launched"
#define SPOOL_RESULT "result"
#define SPOOL_CLEANED "cleaned"
#define SPOOL_END "end"
#define SPOOL_SOCKET "keeper.socket"

/* For the programs that a daemon starts. */
#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/* In the home of a cluster that pbs_local made. */
#define LOCAL_CLUSTER_FILE "cluster.conf"

enum program_kind {
    PROGRAM_COMMAND,
    PROGRAM_DAEMON,
    PROGRAM_HELPER
};

/* The folder of a kind of program, in the installation or build tree that this program runs from.
 */
char *program_folder(enum program_kind kind);
char *program_path(enum program_kind kind, const char *name);
/* Likewise a file or folder among the installed data. The name may be NULL. */
char *data_path(const char *name);

/* The site's PBS home: $PBS_HOME, else the one chosen by configure. */
const char *site_home(void);
/* The home of the caller's personal cluster. */
char *personal_home(void);
/* Whether pbs_local has made a cluster there. */
bool home_has_local_cluster(const char *home);
