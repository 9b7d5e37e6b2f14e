#include "server/requests/query.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/value.h"

/* These bound the time that it takes to test one object. */
#define MOST_CONDITIONS 64
#define LONGEST_COMPARED 4096

#define CACHE_LINE_BYTES 64
#define PREFETCHED_BYTES 1024

struct test {
    struct field field;
    enum comparison comparison;
    char *value;
    GHashTable *items; /* of the value, for COMPARE_IN */
};

/* Finds the values of all the wanted fields in one walk through an object's attributes. */
struct picker {
    uint64_t lengths[UCHAR_MAX + 1]; /* of the wanted names, as bits, by first character */
    GHashTable *places;              /* from each such name to its place in `values` */
    GString *shown;
    const char *values[];
};

static void clear_field(void *field)
{
    field_clear(field);
}

static void clear_test(void *data)
{
    struct test *test = data;

    field_clear(&test->field);
    g_clear_pointer(&test->items, g_hash_table_unref);
    g_free(test->value);
}

static bool is_shown_to(const struct field *field, enum role role)
{
    return role >= ROLE_OPERATOR || !(field->attribute->flags & ATTRIBUTE_FOR_OPERATORS);
}

/* A condition would give away a value that is not shown. */
static bool add_test(struct query *query, const struct condition *condition, enum role role,
                     GError **error)
{
    g_array_set_size(query->tests, query->tests->len + 1);

    struct test *test = &g_array_index(query->tests, struct test, query->tests->len - 1);

    if (!field_find(query->table, condition->name, &test->field, error))
        return false;
    if (query->tests->len > MOST_CONDITIONS
        || (condition->test != COMPARE_IN && strlen(condition->value) > LONGEST_COMPARED))
        return refuse(error, PBSE_IVALREQ,
                      "A listing may have %d conditions, and compare with values of %d bytes",
                      MOST_CONDITIONS, LONGEST_COMPARED);
    if ((unsigned)condition->test > COMPARE_IN || !is_shown_to(&test->field, role)
        || test->field.attribute->flags & ATTRIBUTE_FOR_OWNER)
        return refuse(error, PBSE_IVALREQ, "%s cannot be compared in that way", test->field.name);
    test->comparison = condition->test;
    test->value = condition->test == COMPARE_IN
                    ? g_strdup(condition->value)
                    : field_parse(&test->field, condition->value, error);
    if (condition->test == COMPARE_IN) {
        test->items = g_hash_table_new(g_str_hash, g_str_equal);
        for (char *rest = test->value; rest;)
            g_hash_table_add(test->items, strsep(&rest, ","));
    }
    return test->value != NULL;
}

static void want(struct query *query, struct field field, enum role role)
{
    if (is_shown_to(&field, role))
        g_array_append_val(query->fields, field);
    else
        field_clear(&field);
}

/* Such as Resource_List.walltime, if all of Resource_List is wanted too. */
static void drop_covered_members(struct query *query)
{
    for (guint i = query->fields->len; i-- > 0;) {
        const struct field *field = &g_array_index(query->fields, struct field, i);

        if (!text_equal(field->name, field->attribute->name)
            && query_wants(query, field->attribute->name))
            g_array_remove_index(query->fields, i);
    }
}

static int compare_rows(const void *a, const void *b)
{
    const struct attribute *x = ((const struct field *)a)->attribute;
    const struct attribute *y = ((const struct field *)b)->attribute;

    return (x > y) - (x < y);
}

static uint64_t length_bit(size_t length)
{
    return UINT64_C(1) << length % 64;
}

static struct picker *picker_new(const GArray *fields)
{
    struct picker *picker = g_malloc0(sizeof *picker + fields->len * sizeof *picker->values);

    picker->places = g_hash_table_new(g_str_hash, g_str_equal);
    picker->shown = g_string_new(NULL);
    for (guint i = 0; i < fields->len; i++) {
        char *name = g_array_index(fields, struct field, i).name;

        picker->lengths[(guchar)*name] |= length_bit(strlen(name));
        g_hash_table_insert(picker->places, name, &picker->values[i]);
    }
    return picker;
}

static void picker_free(struct picker *picker)
{
    g_hash_table_unref(picker->places);
    g_string_free(picker->shown, TRUE);
    g_free(picker);
}

static void pick_from(const struct picker *picker, const struct attrs *list)
{
    /* A listing finds few of them in the cache, and would wait for one line after another. */
    for (size_t at = 0; at < MIN(list->size, PREFETCHED_BYTES); at += CACHE_LINE_BYTES)
        __builtin_prefetch(list->data + at);
    ATTRS_FOREACH (each, list) {
        size_t length = (size_t)(each.value - each.name) - 1;
        const char **place = picker->lengths[(guchar)*each.name] & length_bit(length)
                               ? g_hash_table_lookup(picker->places, each.name)
                               : NULL;

        if (place && !*place)
            *place = each.value;
    }
}

struct query *query_new(const struct attribute_table *table, const struct status_args *arguments,
                        enum role role, GError **error)
{
    g_autoptr(Query) query = g_new(struct query, 1);

    /* A default of the server or of a queue is shown only when asked for by name, so that qmgr
     * prints what was set and no more. */
    *query = (struct query){table, g_array_new(FALSE, TRUE, sizeof(struct field)),
                            g_array_new(FALSE, TRUE, sizeof(struct test)),
                            arguments->wanted.wanted_len || table == &job_attributes
                                || table->rows == node_attributes.rows};
    g_array_set_clear_func(query->fields, clear_field);
    g_array_set_clear_func(query->tests, clear_test);
    for (size_t i = 0; !arguments->wanted.wanted_len && i < table->count; i++)
        if (!(table->rows[i].flags & ATTRIBUTE_ON_REQUEST))
            want(query,
                 (struct field){&table->rows[i], &table->rows[i], g_strdup(table->rows[i].name)},
                 role);
    for (u_int i = 0; i < arguments->wanted.wanted_len; i++) {
        struct field field;

        if (!field_find(table, arguments->wanted.wanted_val[i], &field, error))
            return NULL;
        if (query_wants(query, field.name))
            field_clear(&field);
        else
            want(query, field, role);
    }
    drop_covered_members(query);
    g_array_sort(query->fields, compare_rows);
    query->picker = picker_new(query->fields);
    for (u_int i = 0; i < arguments->conditions.conditions_len; i++)
        if (!add_test(query, &arguments->conditions.conditions_val[i], role, error))
            return NULL;
    return g_steal_pointer(&query);
}

void query_free(struct query *query)
{
    g_clear_pointer(&query->picker, picker_free);
    g_array_unref(query->fields);
    g_array_unref(query->tests);
    g_free(query);
}

bool query_wants(const struct query *query, const char *name)
{
    for (guint i = 0; i < query->fields->len; i++)
        if (text_equal(g_array_index(query->fields, struct field, i).name, name))
            return true;
    return false;
}

bool query_keeps_to(const struct query *query, const char *names)
{
    for (guint i = 0; i < query->fields->len; i++)
        if (!list_contains(names, g_array_index(query->fields, struct field, i).attribute->name))
            return false;
    for (guint i = 0; i < query->tests->len; i++)
        if (!list_contains(names,
                           g_array_index(query->tests, struct test, i).field.attribute->name))
            return false;
    return true;
}

static const char *value_of(struct facts facts, const char *name)
{
    return attrs_get(facts.derived, name) ?: attrs_get(facts.stored, name);
}

static bool has_any_of(const char *value, GHashTable *wanted)
{
    g_autofree char *items = g_strdup(value);

    for (char *rest = *items ? items : NULL; rest;)
        if (g_hash_table_contains(wanted, strsep(&rest, ",")))
            return true;
    return false;
}

/* In a list of owners, a name with no host stands for that user on any. */
static bool has_user_of(const struct test *test, const char *value)
{
    g_autofree char *user =
        text_equal(test->field.name, "Job_Owner") ? g_strndup(value, strcspn(value, "@")) : NULL;

    return user && g_hash_table_contains(test->items, user);
}

static bool passes(const struct test *test, const char *value)
{
    if (!value)
        return test->comparison == COMPARE_NE;

    if (test->comparison == COMPARE_IN)
        return has_any_of(value, test->items) || has_user_of(test, value);

    int order = value_compare(test->field.typed, value, test->value);
    const bool outcomes[] = {
        [COMPARE_EQ] = order == 0, [COMPARE_NE] = order != 0, [COMPARE_GE] = order >= 0,
        [COMPARE_GT] = order > 0,  [COMPARE_LE] = order <= 0, [COMPARE_LT] = order < 0,
    };

    return outcomes[test->comparison];
}

bool query_matches(const struct query *query, struct facts facts)
{
    for (guint i = 0; i < query->tests->len; i++) {
        const struct test *test = &g_array_index(query->tests, struct test, i);

        if (!passes(test, value_of(facts, test->field.name) ?: test->field.typed->fallback))
            return false;
    }
    return true;
}

bool query_admits(const struct query *query, const char *name, const char *value)
{
    for (guint i = 0; i < query->tests->len; i++) {
        const struct test *test = &g_array_index(query->tests, struct test, i);

        if (text_equal(test->field.name, name) && !passes(test, value))
            return false;
    }
    return true;
}

static void show(GString *shown, const char *name, const char *value)
{
    g_string_append_len(shown, name, (gssize)strlen(name) + 1);
    g_string_append_len(shown, value, (gssize)strlen(value) + 1);
}

static void show_members(GString *shown, const char *name, struct facts facts)
{
    ATTRS_FOREACH (each, facts.stored)
        if (*each.name == *name && attrs_member_of(each.name, name)
            && !attrs_get(facts.derived, each.name))
            show(shown, each.name, each.value);
    ATTRS_FOREACH (each, facts.derived)
        if (attrs_member_of(each.name, name))
            show(shown, each.name, each.value);
}

struct attrs query_show(const struct query *query, struct facts facts, bool to_owner)
{
    struct picker *picker = query->picker;
    GString *shown = g_string_truncate(picker->shown, 0);

    pick_from(picker, facts.derived);
    pick_from(picker, facts.stored);
    for (guint i = 0; i < query->fields->len; i++) {
        const struct field *field = &g_array_index(query->fields, struct field, i);
        const char *fallback = query->with_defaults ? field->typed->fallback : NULL;
        const char *value = g_steal_pointer(&picker->values[i]) ?: fallback;

        if (field->attribute->flags & ATTRIBUTE_FOR_OWNER && !to_owner)
            continue;
        if (attribute_has_members(field->typed))
            show_members(shown, field->name, facts);
        else if (value)
            show(shown, field->name, value);
    }
    return (struct attrs){g_memdup2(shown->str, shown->len), shown->len};
}
