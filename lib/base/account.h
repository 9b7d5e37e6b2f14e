/* A user, as the system's name service knows them. Looking one up may block. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct account {
    char *name;
    uid_t uid;
    gid_t gid;
    char *home;
    char *shell;
};

/* NULL, with errno set if the look-up itself has failed. */
struct account *account_by_name(const char *name);
struct account *account_by_uid(uid_t uid);
/* All of the user's groups, as gid_t, the primary one first. */
GArray *account_groups(const struct account *account);
void account_free(struct account *account);

/* The group's name, or its number if it has none. */
char *group_name(gid_t gid);
/* The uid for a user's name or number. */
bool parse_user(const char *text, uid_t *uid);

typedef struct account Account;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Account, account_free)
