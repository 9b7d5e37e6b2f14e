#include "lib/model/extensions.h"

#include "lib/base/text.h"

/* FLAGS:NAME:NAME..., of which only ADVRES acts, and takes the next as its value. */
static void read_flags(const char *list, struct attrs *job, GPtrArray *others)
{
    g_auto(GStrv) flags = g_strsplit_set(list, ":,=", -1);

    for (char **flag = flags; *flag; flag++)
        if (g_ascii_strcasecmp(*flag, "advres") == 0 && flag[1])
            attrs_set_member(job, "Resource_List", "advres", *++flag);
        else
            g_ptr_array_add(others, g_strconcat("FLAGS:", *flag, NULL));
}

static void read_one(const char *extension, struct attrs *job, GPtrArray *others)
{
    g_auto(GStrv) pair = g_strsplit_set(extension, ":=", 2);
    g_autofree char *resource = g_ascii_strdown(pair[0], -1);

    if (pair[1] && list_contains("naccesspolicy,hostlist,qos,advres", resource))
        attrs_set_member(job, "Resource_List", resource, g_strdelimit(pair[1], ",:", '+'));
    else if (pair[1] && *pair[1] && text_equal(resource, "flags"))
        read_flags(pair[1], job, others);
    else
        g_ptr_array_add(others, g_strdup(extension));
}

GStrv extensions_read(const char *text, struct attrs *job)
{
    g_auto(GStrv) extensions = g_strsplit(text, ";", -1);
    GPtrArray *others = g_ptr_array_new();

    for (char **extension = extensions; *extension; extension++)
        if (*g_strstrip(*extension))
            read_one(*extension, job, others);
    g_ptr_array_add(others, NULL);
    return (GStrv)g_ptr_array_free(others, FALSE);
}
