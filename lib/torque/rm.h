/* The resource monitor: asking about one node. Link with -ltorque. The names are TORQUE's, and
 * rm(3) describes the calls. Moms listen on no port, so the default server answers for them. */
#ifndef RM_H
#define RM_H

#ifdef __cplusplus
extern "C" {
#endif

/* A stream, or -1. */
int openrm(char *node, unsigned int port);
int closerm(int stream);
int addreq(int stream, char *query);
/* Adds it to every stream, and returns how many there are. */
int allreq(char *query);
/* The answer to the oldest query, for the caller to free; NULL if there is none. */
char *getreq(int stream);
/* A stream that has an answer, or -2. */
int activereq(void);
int flushreq(void);
/* Whether answers start with the query and =, as they do at first. */
void fullresp(int on);

int closerm_err(int *code, int stream);
int addreq_err(int stream, int *code, char *query);
char *getreq_err(int *code, int stream);

/* These fail with PBSE_NOSUP. */
int configrm(int stream, int *code, char *file);
int downrm(int *code, int stream);

#ifdef __cplusplus
}
#endif

#endif
