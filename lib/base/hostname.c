#include "lib/base/hostname.h"

#include <glib.h>
#include <string.h>

#include "lib/base/text.h"

bool hostname_is_valid(const char *name)
{
    return g_ascii_isalnum(*name) && text_is_word(name, "-_.") && strlen(name) <= 160;
}

char *hostname_short(const char *name)
{
    return g_hostname_is_ip_address(name) ? g_strdup(name) : g_strndup(name, strcspn(name, "."));
}

bool hostname_equal(const char *a, const char *b)
{
    g_autofree char *short_a = hostname_short(a);
    g_autofree char *short_b = hostname_short(b);

    return g_ascii_strcasecmp(a, b) == 0 || g_ascii_strcasecmp(a, short_b) == 0
        || g_ascii_strcasecmp(short_a, b) == 0;
}

bool hostname_is_local(const char *name)
{
    return hostname_equal(name, "localhost") || hostname_equal(name, g_get_host_name());
}
