/* Changes to a conversation that changes to its bytes would seldom make: a setting or a wish from
 * the attribute tables, a number at the edge of its range, and a line that comes again elsewhere.
 */
#include <string.h>

#include "lib/model/value.h"
#include "lib/wire/message.h"

#define DIGITS "0123456789"
#define TRIES_FOR_A_VALUE 30
#define PICK(random, array) ((array)[below(random, G_N_ELEMENTS(array))])

/* libFuzzer has the first, and calls the second. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static const char *const numbers[] = {
    "0",
    "1",
    "2",
    "3",
    "-1",
    "64",
    "1000",
    "65535",
    "1000000",
    "9999998",
    "999999999",
    "1800000100",
    "2147483647",
    "-2147483647",
    "4294967296",
    "253402300799",
    "1152921504606846976",
    "9223372036854775807",
    "-9223372036854775808",
};
static const char *const words[] = {
    "true", "false", "0.01", "1024pb", "1gb", "ann",     "bob@*", "staff",   "n1",
    "n*",   "batch", "top",  "all",    "/a",  "1:ppn=2", "n1:/a", "ncpus=1", "afterany:0",
};

static size_t below(GRand *random, size_t bound)
{
    return (size_t)g_rand_int_range(random, 0, (gint32)bound);
}

static const struct attribute *any_row(GRand *random, const struct attribute_table *table)
{
    const struct attribute *row = &table->rows[below(random, table->count)];

    for (int tries = 0; tries < 5 && (row->flags & ATTRIBUTE_INERT || row->setter == ROLE_NOBODY);
         tries++)
        row = &table->rows[below(random, table->count)];
    return row;
}

/* One that the row takes, if one is soon found. */
static char *any_value(GRand *random, const struct attribute *row)
{
    g_auto(GStrv) choices = g_strsplit(row->choices ?: "", ",", -1);
    char *value = NULL;

    for (int tries = 0; !value && tries < TRIES_FOR_A_VALUE; tries++) {
        g_autofree char *fault = NULL;

        value = value_parse(row,
                            *choices           ? choices[below(random, g_strv_length(choices))]
                            : below(random, 2) ? PICK(random, numbers)
                                               : PICK(random, words),
                            &fault);
    }
    return value ?: g_strdup("1");
}

static char *any_pair(GRand *random, const struct attribute_table *table, bool is_resource)
{
    const struct attribute *row =
        is_resource ? attribute_find(table, "Resource_List") : any_row(random, table);
    const struct attribute *member =
        row->type == TYPE_RESOURCES ? any_row(random, &resource_attributes) : NULL;
    g_autofree char *value = any_value(random, member ?: row);

    return g_strdup_printf("%s%s%s=%s", row->name, member ? "." : "", member ? member->name : "",
                           value);
}

static size_t any_line(GRand *random, const GString *text)
{
    const char *end = memrchr(text->str, '\n', below(random, text->len + 1));

    return end ? (size_t)(end + 1 - text->str) : 0;
}

static void add_setting(GRand *random, GString *text)
{
    static const struct {
        enum object_kind kind;
        const char *name;
    } objects[] = {
        {OBJECT_SERVER, ""},   {OBJECT_SERVER, ""},         {OBJECT_QUEUE, "batch"},
        {OBJECT_NODE, "n1"},   {OBJECT_USER, "ann"},        {OBJECT_GROUP, "staff"},
        {OBJECT_QOS, "top"},   {OBJECT_PE, "mpi"},          {OBJECT_RESERVATION, "once"},
        {OBJECT_PLAN, "fair"}, {OBJECT_RESERVATION, "dev"},
    };
    size_t i = below(random, G_N_ELEMENTS(objects));
    const struct attribute_table *table = attributes_of(objects[i].kind);
    g_autofree char *pair = any_pair(random, table, false);
    g_autofree char *line =
        g_strdup_printf("root qmgr set %s %s %s\n", table->object, objects[i].name, pair);

    g_string_insert(text, (gssize)any_line(random, text), line);
}

static void add_wish(GRand *random, GString *text)
{
    const char *line = text->str + any_line(random, text);
    const char *verb = strstr(line, below(random, 4) ? " submit " : " alter ") ?: line;
    g_autofree char *pair = any_pair(random, &job_attributes, below(random, 2));
    g_autofree char *word = g_strconcat(" ", pair, NULL);

    g_string_insert(text, strchrnul(verb, '\n') - text->str, word);
}

static void change_number(GRand *random, GString *text)
{
    size_t start = below(random, text->len + 1);

    start += strcspn(text->str + start, DIGITS);
    g_string_erase(text, (gssize)start, (gssize)strspn(text->str + start, DIGITS));
    g_string_insert(text, (gssize)start, PICK(random, numbers));
}

static void repeat_line(GRand *random, GString *text)
{
    const char *start = text->str + any_line(random, text);
    g_autofree char *line = g_strndup(start, strcspn(start, "\n") + 1);

    g_string_insert(text, (gssize)any_line(random, text), line);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static void (*const changes[])(GRand *, GString *) = {add_setting,   add_setting, add_wish,
                                                          change_number, repeat_line, NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    void (*change)(GRand *, GString *) = PICK(random, changes);

    if (change)
        change(random, text);
    if (!change || text->len > room)
        return LLVMFuzzerMutate(data, size, room);
    memcpy(data, text->str, text->len);
    return text->len;
}
