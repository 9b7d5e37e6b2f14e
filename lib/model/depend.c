#include "lib/model/depend.h"

#include <glib.h>

#include "lib/base/text.h"
#include "lib/base/units.h"

#define KINDS                                                                                      \
    "after,afterok,afternotok,afterany,before,beforeok,beforenotok,beforeany,afterstartarray,"     \
    "afterokarray,afternotokarray,afteranyarray,beforestartarray,beforeokarray,"                   \
    "beforenotokarray,beforeanyarray,on"

/* After an array's brackets, before or after its server, may come a count of its tasks. */
#define JOB_PATTERN "^\\d+(\\[\\d*\\](\\[\\d+\\])?)?(\\.[\\w.-]+(\\[\\d+\\])?)?(@[\\w.-]+)?$"

static char *fault_of_kind(const char *kind)
{
    g_auto(GStrv) kinds = g_strsplit(KINDS, ",", -1);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();

    for (char **each = kinds; *each; each++)
        g_ptr_array_add(candidates, *each);

    const char *nearest = text_nearest(kind, candidates);

    return nearest
             ? g_strdup_printf("'%s' is no kind of dependency. Did you mean %s?", kind, nearest)
             : g_strdup_printf("'%s' is no kind of dependency, such as afterok or afterany", kind);
}

static char *fault_of_clause(const char *clause)
{
    g_auto(GStrv) words = g_strsplit(clause, ":", -1);
    int64_t count;

    if (!words[0] || !*words[0])
        return g_strdup("A dependency is empty. Is a shell variable unset?");
    if (!list_contains(KINDS, words[0]))
        return fault_of_kind(words[0]);
    if (text_equal(words[0], "on"))
        return g_strv_length(words) == 2 && parse_integer(words[1], 1, G_MAXINT32, &count)
                 ? NULL
                 : g_strdup_printf("'%s' needs a count from 1 up, as in on:2", clause);
    if (!words[1])
        return g_strdup_printf("'%s' names no job, as %s:12 would", clause, clause);
    for (char **id = words + 1; *id; id++) {
        if (!**id)
            return g_strdup_printf("A job's id is missing in '%s'. Is a shell variable unset?",
                                   clause);
        if (!g_regex_match_simple(JOB_PATTERN, *id, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
            return g_strdup_printf("'%s' is not a job's id", *id);
    }
    return NULL;
}

bool depend_is_well_formed(const char *text, char **fault)
{
    g_auto(GStrv) clauses = g_strsplit(text, ",", -1);

    *fault = *clauses ? NULL : fault_of_clause("");
    for (char **clause = clauses; *clause && !*fault; clause++)
        *fault = fault_of_clause(*clause);
    return !*fault;
}
