#include "lib/base/account.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>

#include "lib/base/units.h"

#define FIRST_BUFFER_SIZE 4096

static struct account *look_up(const char *name, uid_t uid)
{
    for (size_t size = FIRST_BUFFER_SIZE;; size *= 4) {
        g_autofree char *buffer = g_malloc(size);
        struct passwd entry;
        struct passwd *found = NULL;
        int result = name ? getpwnam_r(name, &entry, buffer, size, &found)
                          : getpwuid_r(uid, &entry, buffer, size, &found);

        if (result == ERANGE)
            continue;
        errno = result;
        if (!found)
            return NULL;

        struct account account = {g_strdup(entry.pw_name), entry.pw_uid, entry.pw_gid,
                                  g_strdup(entry.pw_dir), g_strdup(entry.pw_shell)};

        return g_memdup2(&account, sizeof account);
    }
}

struct account *account_by_name(const char *name)
{
    return look_up(name, 0);
}

struct account *account_by_uid(uid_t uid)
{
    return look_up(NULL, uid);
}

GArray *account_groups(const struct account *account)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(gid_t));
    int count = 64;

    do
        g_array_set_size(groups, (guint)count);
    while (getgrouplist(account->name, account->gid, (gid_t *)(void *)groups->data, &count) < 0);
    return g_array_set_size(groups, (guint)count);
}

void account_free(struct account *account)
{
    g_free(account->name);
    g_free(account->home);
    g_free(account->shell);
    g_free(account);
}

char *group_name(gid_t gid)
{
    for (size_t size = FIRST_BUFFER_SIZE;; size *= 4) {
        g_autofree char *buffer = g_malloc(size);
        struct group entry;
        struct group *found = NULL;

        if (getgrgid_r(gid, &entry, buffer, size, &found) != ERANGE)
            return found ? g_strdup(entry.gr_name) : g_strdup_printf("%u", gid);
    }
}

bool parse_user(const char *text, uid_t *uid)
{
    int64_t number;

    if (parse_integer(text, 0, G_MAXUINT32 - 1, &number)) {
        *uid = (uid_t)number;
        return true;
    }

    g_autoptr(Account) account = account_by_name(text);

    if (account)
        *uid = account->uid;
    return account != NULL;
}
