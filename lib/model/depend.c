#include "lib/model/depend.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/fault.h"
#include "lib/model/job_id.h"

static void clear_term(void *term)
{
    g_free(((struct dependency *)term)->job_id);
}

struct depend *depend_new(void)
{
    struct depend depend = {g_array_new(FALSE, FALSE, sizeof(struct dependency))};

    g_array_set_clear_func(depend.terms, clear_term);
    return g_memdup2(&depend, sizeof depend);
}

void depend_free(struct depend *depend)
{
    g_array_unref(depend->terms);
    g_free(depend);
}

void depend_add(struct depend *depend, struct dependency term)
{
    term.job_id = g_strdup(term.job_id);
    g_array_append_val(depend->terms, term);
}

static unsigned kind_bit(const struct dependency *term)
{
    return 1U << (term->before * KINDS_OF_ONE_DIRECTION + term->milestone * 2 + term->by_tasks);
}

bool depend_drop(struct depend *depend, unsigned kinds)
{
    guint before = depend->terms->len;

    for (guint i = before; i-- > 0;)
        if (kind_bit(depend_term(depend, i)) & kinds)
            g_array_remove_index(depend->terms, i);
    return depend->terms->len < before;
}

static char *kind_of(const struct dependency *term)
{
    static const char *const words[] = {"start", "ok", "notok", "any"};

    return g_strconcat(
        term->before ? "before" : "after",
        term->milestone == MILESTONE_START && !term->by_tasks ? "" : words[term->milestone],
        term->by_tasks ? "array" : "", NULL);
}

static bool parse_kind(const char *word, struct dependency *term)
{
    for (int i = 0; i < 2 * KINDS_OF_ONE_DIRECTION; i++) {
        *term =
            (struct dependency){i % KINDS_OF_ONE_DIRECTION / 2, i >= KINDS_OF_ONE_DIRECTION, i % 2};

        g_autofree char *kind = kind_of(term);

        if (g_ascii_strcasecmp(word, kind) == 0)
            return true;
    }
    return false;
}

/* The count follows the empty brackets, or the whole id. */
static bool parse_job(struct depend *depend, struct dependency term, const char *text, char **fault)
{
    g_autoptr(GString) id = g_string_new(text);
    const char *count = job_id_names_array(text) ? strchr(strstr(text, "[]") + 2, '[') : NULL;
    size_t digits = count ? strspn(count + 1, "0123456789") : 0;

    if (!*text)
        return malformed(fault, "a job's id is missing; is a shell variable empty?");
    if (digits && digits < 10 && count[digits + 1] == ']') {
        term.task_count = g_ascii_strtoll(count + 1, NULL, 10);
        g_string_erase(id, count - text, (gssize)digits + 2);
    }
    if (!job_id_is_valid(id->str))
        return malformed(fault, "'%.100s' is not a job's id", text);
    term.job_id = id->str;
    depend_add(depend, term);
    return true;
}

static bool parse_item(struct depend *depend, const char *item, struct dependency *kind,
                       char **fault)
{
    g_auto(GStrv) words = g_strsplit(item, ":", -1);
    /* In afterok:1,2 the second goes on with the first's kind. */
    bool goes_on = depend->terms->len && g_ascii_isdigit(*item);
    int64_t count;

    if (!words[0])
        return malformed(fault,
                         "there is nothing on one side of a comma; is a shell variable empty?");
    if (text_equal(words[0], "on")) {
        if (!words[1] || words[2] || !parse_integer(words[1], 1, G_MAXINT32, &count))
            return malformed(fault, "on: takes a number of jobs, from 1 up");
        depend->on += count;
        return true;
    }
    if (list_contains("syncwith,synccount,runone", words[0]))
        return malformed(fault, "Capstan has no %s", words[0]);
    if (!goes_on && !parse_kind(words[0], kind))
        return malformed(fault,
                         "'%.100s' is not after, afterok, afternotok, afterany, the same with "
                         "before, one of those for arrays such as afterokarray, or on",
                         words[0]);
    if (!goes_on && !words[1])
        depend->dropped |= kind_bit(kind);
    for (char **word = words + !goes_on; *word; word++)
        if (!parse_job(depend, *kind, *word, fault))
            return false;
    return true;
}

struct depend *depend_parse(const char *text, char **fault)
{
    g_autoptr(Depend) depend = depend_new();
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    struct dependency kind = {0};

    for (char **item = items; *item; item++)
        if (!parse_item(depend, *item, &kind, fault))
            return NULL;
    if (depend->dropped && (depend->terms->len || depend->on || depend->dropped & BEFORE_KINDS)) {
        malformed(fault, "each kind needs a colon and a job's id");
        return NULL;
    }
    return g_steal_pointer(&depend);
}

bool depend_is_well_formed(const char *text, char **fault)
{
    g_autoptr(Depend) depend = depend_parse(text, fault);

    return depend && (*text || malformed(fault, "it is empty; is a shell variable?"));
}

static void add_job(GString *text, const struct dependency *term)
{
    int stem = (int)(term->task_count ? strcspn(term->job_id, "]") + 1 : strlen(term->job_id));

    g_string_append_printf(text, ":%.*s", stem, term->job_id);
    if (term->task_count)
        g_string_append_printf(text, "[%" PRId64 "]%s", term->task_count, term->job_id + stem);
}

char *dependency_format(const struct dependency *term)
{
    g_autofree char *kind = kind_of(term);
    GString *text = g_string_new(kind);

    add_job(text, term);
    return g_string_free(text, FALSE);
}

char *depend_format(const struct depend *depend)
{
    GString *text = g_string_new(NULL);
    g_autofree char *last_kind = NULL;

    for (guint i = 0; i < depend->terms->len; i++) {
        char *kind = kind_of(depend_term(depend, i));

        if (!text_equal(kind, last_kind))
            g_string_append_printf(text, "%s%s", i ? "," : "", kind);
        add_job(text, depend_term(depend, i));
        g_free(last_kind);
        last_kind = kind;
    }
    if (depend->on)
        g_string_append_printf(text, "%son:%" PRId64, text->len ? "," : "", depend->on);
    return g_string_free(text, !text->len);
}
