#include "lib/model/job_id.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/model/indices.h"

/* Where qstat -a cuts an id. */
#define NARROWEST_COLUMN 23

int job_key_compare(struct job_key a, struct job_key b)
{
    return (a.number > b.number) - (a.number < b.number) ?: (a.part > b.part) - (a.part < b.part);
}

guint job_key_hash(const void *key)
{
    return (guint)(((const struct job_key *)key)->number * 65599
                   + ((const struct job_key *)key)->part);
}

gboolean job_key_equal(const void *a, const void *b)
{
    return job_key_compare(*(const struct job_key *)a, *(const struct job_key *)b) == 0;
}

/* What follows the number and its brackets; or NULL if there is no number. */
static const char *skip_number(const char *id)
{
    const char *rest = id + strspn(id, "0123456789");

    if (rest == id)
        return NULL;
    return *rest == '[' && rest[1 + strspn(rest + 1, "0123456789")] == ']' ? strchr(rest, ']') + 1
                                                                           : rest;
}

bool job_id_is_valid(const char *text)
{
    g_autofree char *id = g_strndup(text, strcspn(text, "@"));
    const char *rest = skip_number(id);

    return rest && (!*rest || (*rest == '.' && text_is_word(rest, "-_.:")));
}

static bool names_server(const char *id, const char *rest, const char *server)
{
    return !*rest
        || (*rest == '.'
            && (hostname_equal(server, rest + 1)
                || (strlen(id) >= NARROWEST_COLUMN && g_str_has_prefix(server, rest + 1))));
}

bool job_id_parse(const char *id, const char *server, struct job_key *key)
{
    const char *rest = skip_number(id);
    char *brackets;

    *key = (struct job_key){g_ascii_strtoull(id, &brackets, 10)};
    if (!rest || key->number > INT64_MAX || !names_server(id, rest, server))
        return false;
    if (rest == brackets || job_id_names_array(id))
        return true;

    uint64_t index = g_ascii_strtoull(brackets + 1, NULL, 10);

    key->part = index + 1;
    return index <= LAST_INDEX;
}

bool job_id_names_array(const char *id)
{
    return strstr(id, "[]") != NULL;
}

char *job_id_number(const char *id)
{
    return g_strndup(id, strspn(id, "0123456789"));
}

char *job_id_format(struct job_key key, bool is_array, const char *server)
{
    if (key.part && !is_array)
        return g_strdup_printf("%" PRIu64 "[%" PRId64 "].%s", key.number, job_key_index(key),
                               server);

    /* A listing makes one for each job, and printf is slow. */
    char digits[sizeof "18446744073709551615"] = "";
    char *first = digits + sizeof digits - 1;

    for (uint64_t rest = key.number; rest || !*first; rest /= 10)
        *--first = (char)('0' + rest % 10);
    return g_strconcat(first, is_array ? "[]." : ".", server, NULL);
}
