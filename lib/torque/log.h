/* A log in TORQUE's format, and two precautions, for daemons such as schedulers. Link with
 * -ltorque. The names and numbers are TORQUE's; pbs_log(3) describes the calls. */
#ifndef LOG_H
#define LOG_H

#define LOG_BUF_SIZE 16384
#define LOCAL_LOG_BUF_SIZE 5096
#define LOG_EVENT log_event
#define SECS_PER_DAY 86400

/* Types of event, as bits. */
#define PBSEVENT_ERROR 0x0001
#define PBSEVENT_SYSTEM 0x0002
#define PBSEVENT_ADMIN 0x0004
#define PBSEVENT_JOB 0x0008
#define PBSEVENT_JOB_USAGE 0x0010
#define PBSEVENT_SECURITY 0x0020
#define PBSEVENT_SCHED 0x0040
#define PBSEVENT_DEBUG 0x0080
#define PBSEVENT_DEBUG2 0x0100
#define PBSEVENT_CLIENTAUTH 0x0200
#define PBSEVENT_SYSLOG 0x0400
#define PBSEVENT_MASK 0x07ff
#define PBSEVENT_FORCE 0x8000

/* What an event is about. */
#define PBS_EVENTCLASS_SERVER 1
#define PBS_EVENTCLASS_QUEUE 2
#define PBS_EVENTCLASS_JOB 3
#define PBS_EVENTCLASS_REQUEST 4
#define PBS_EVENTCLASS_FILE 5
#define PBS_EVENTCLASS_ACCT 6
#define PBS_EVENTCLASS_NODE 7
#define PBS_EVENTCLASS_TRQAUTHD 8
#define PBS_EVENTCLASS_MOM 9

#ifdef __cplusplus
extern "C" {
#endif

extern char *msg_daemonname;          /* the name in each line */
extern long *log_event_mask;          /* the types that log_event() writes */
extern char log_buffer[LOG_BUF_SIZE]; /* for the program to compose lines in */
extern int chk_file_sec_stderr;       /* whether chk_file_sec() reports there, and not in the log */

int log_init(const char *suffix, const char *host);
int log_open(char *file, char *folder);
void log_close(int say_so);
void log_record(int type, int about, const char *name, const char *text);
void log_event(int type, int about, const char *name, const char *text);
void log_err(int code, const char *routine, const char *text);
void log_ext(int code, const char *routine, const char *text, int severity);
long log_size(void);
void log_roll(int depth);
int log_remove_old(char *folder, unsigned long age_s);

int chk_file_sec(const char *path, int is_folder, int sticky, int forbidden, int whole_path,
                 char *message);
int setup_env(char *file);

#ifdef __cplusplus
}
#endif

#endif
