#include "clients/admin/from_maui/hosts.h"

#include "lib/base/error.h"
#include "lib/base/text.h"

#define LONGEST_HOST 253
#define LONGEST_EXPRESSION 2000
#define MOST_HOSTS 20000
#define NUMBERS "^(?=.*(\\d\\d-|-\\d\\d+(,|$)|,))\\d{1,6}(-\\d{1,6})?(,\\d{1,6}(-\\d{1,6})?)*$"

static bool expand(const char *start, const char *rest, GPtrArray *hosts);

static bool expand_with(const char *start, const char *middle, const char *rest, GPtrArray *hosts)
{
    g_autofree char *longer = g_strconcat(start, middle, NULL);

    return expand(longer, rest, hosts);
}

/* [01-16,20] is no class of characters, but people write it, and mean numbers. */
static bool expand_numbers(const char *start, const char *ranges, const char *rest,
                           GPtrArray *hosts)
{
    g_auto(GStrv) items = g_strsplit(ranges, ",", -1);

    for (char **item = items; *item; item++) {
        char *end;
        long first = strtol(*item, &end, 10);
        long last = *end ? strtol(end + 1, NULL, 10) : first;

        if (last < first)
            return false;
        for (long number = first; number <= last; number++) {
            g_autofree char *digits = g_strdup_printf("%0*ld", (int)(end - *item), number);

            if (!expand_with(start, digits, rest, hosts))
                return false;
        }
    }
    return true;
}

static bool expand_class(const char *start, const char *class, const char *rest, GPtrArray *hosts)
{
    if (!text_is_word(class, "-"))
        return false;
    for (const char *at = class; *at; at++) {
        char first = *at;

        at += at[1] == '-' && at[2] ? 2 : 0;
        if (*at < first)
            return false;
        for (char each = first; each <= *at; each++)
            if (!expand_with(start, (char[]){each, 0}, rest, hosts))
                return false;
    }
    return true;
}

static bool expand_alternatives(const char *start, const char *inside, const char *rest,
                                GPtrArray *hosts)
{
    g_auto(GStrv) alternatives = g_strsplit(inside, "|", -1);

    for (char **each = alternatives; *each; each++) {
        g_autofree char *remainder = g_strconcat(*each, rest, NULL);

        if (!expand(start, remainder, hosts))
            return false;
    }
    return *alternatives != NULL;
}

static bool expand_enclosed(const char *start, const char *rest, GPtrArray *hosts)
{
    const char *close = strchr(rest, *rest == '[' ? ']' : ')');
    g_autofree char *inside = close ? g_strndup(rest + 1, (gsize)(close - rest - 1)) : NULL;

    if (!inside || (close[1] && strchr("*+?{", close[1])))
        return false;
    return (*rest == '(' ? expand_alternatives
            : g_regex_match_simple(NUMBERS, inside, 0, 0)
                ? expand_numbers
                : expand_class)(start, inside, close + 1, hosts);
}

static bool expand(const char *start, const char *rest, GPtrArray *hosts)
{
    g_autoptr(GString) name = g_string_new(start);

    for (; *rest && !strchr("[(", *rest); rest++) {
        rest += g_str_has_prefix(rest, ".*") || g_str_has_prefix(rest, "\\.");
        if (g_ascii_isalnum(*rest) || strchr("-_.*", *rest))
            g_string_append_c(name, *rest);
        else if (!strchr("^$", *rest))
            return false;
    }
    if (name->len > LONGEST_HOST || hosts->len == MOST_HOSTS)
        return false;
    if (*rest)
        return expand_enclosed(name->str, rest, hosts);
    if (name->len)
        g_ptr_array_add(hosts, g_strdup(name->str));
    return name->len > 0;
}

/* At the separators that are not in brackets. */
static GStrv split_expressions(const char *text)
{
    g_autofree char *blanked = g_strdup(text);
    int depth = 0;

    for (char *at = blanked; *at; at++) {
        depth += (*at == '[' || *at == '(') - (*at == ']' || *at == ')');
        if (!depth && strchr(",|", *at))
            *at = ' ';
    }
    return text_words(blanked);
}

char *hosts_expand(const char *expressions, GError **error)
{
    g_auto(GStrv) items = split_expressions(expressions);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);

    for (char **item = items; *item; item++)
        if (strlen(*item) > LONGEST_EXPRESSION
            || !expand("", text_equal(*item, "ALL") ? "*" : *item, hosts)) {
            fail(error, PBSE_IVALREQ, "%s cannot be spelt out as names and * wildcards", *item);
            return NULL;
        }
    g_ptr_array_add(hosts, NULL);
    return g_strjoinv(",", (char **)hosts->pdata);
}
