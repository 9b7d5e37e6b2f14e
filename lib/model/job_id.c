#include "lib/model/job_id.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "lib/base/hostname.h"
#include "lib/base/text.h"

/* Where qstat -a cuts an id. */
#define NARROWEST_COLUMN 23

bool job_id_is_valid(const char *text)
{
    g_autofree char *id = g_strndup(text, strcspn(text, "@"));
    const char *rest = id + strspn(id, "0123456789");

    if (rest == id)
        return false;
    /* An array's id is well formed, although it names no job here. */
    if (*rest == '[' && rest[1 + strspn(rest + 1, "0123456789")] == ']')
        rest = strchr(rest, ']') + 1;
    return !*rest || (*rest == '.' && text_is_word(rest, "-_.:"));
}

bool job_id_number(const char *id, const char *server, uint64_t *number)
{
    char *rest;

    *number = g_ascii_strtoull(id, &rest, 10);
    if (!g_ascii_isdigit(*id) || *number > INT64_MAX)
        return false;
    if (*rest != '.')
        return !*rest;
    return hostname_equal(server, rest + 1)
        || (strlen(id) >= NARROWEST_COLUMN && g_str_has_prefix(server, rest + 1));
}

char *job_id_format(uint64_t number, const char *server)
{
    return g_strdup_printf("%" PRIu64 ".%s", number, server);
}
