/* A server with a caller in each role, for the tests of rights. */
#pragma once

#include "tests/unit/rig.h"

/* It is in the script, the variables and the arguments of the owner's jobs. */
#define SECRET "hush"

enum who {
    STRANGER,   /* whom acl_users keeps out */
    FALSE_NODE, /* a user who says that they are a node */
    OTHER,
    OWNER,
    OPERATOR,
    MANAGER,
    OTHER_NODE,
    NODE, /* which has job 0 */
    WHO_COUNT
};

extern const struct caller callers[WHO_COUNT];
extern struct rig scene;
extern guint last_writes; /* that the last request made */

/* The owner has job 0 running on n1, and the jobs 1 and 2 waiting. */
void set_scene(void);
void clear_scene(void);
struct run_id the_run(void);
/* A list of one, or with NULL of none. It lasts until the next is made. */
struct attrs pair(const char *name, const char *value);

/* Each is a request and a commit. It returns the reply's code, or 0 if that has yet to come. */
int ask(enum who who, enum message_type type, const void *arguments);
int ask_as(const struct caller *caller, enum message_type type, const char *token,
           const void *arguments);
int set_as(enum who who, enum object_kind kind, char *object, const char *name, const char *value);
