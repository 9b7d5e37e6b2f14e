#include "lib/model/value.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/policy.h"
#include "lib/model/request.h"
#include "lib/model/select.h"
#include "lib/model/slots.h"

#define LONGEST_VALUE 65536
#define LONGEST_CONSUMER 200
#define LAST_TIME INT64_C(253402300799) /* the end of the year 9999 */

static bool is_word(const char *text)
{
    return *text && !text_has_controls(text) && !strchr(text, ' ');
}

static bool is_label(const char *text)
{
    return text_is_word(text, "-_.") && text[strspn(text, "0123456789")];
}

static bool is_shell(const char *text)
{
    return *text == '/' && is_word(text);
}

static char *parse_text(const struct attribute *row, const char *text)
{
    return *text && !text_has_controls(text) ? g_strdup(text) : NULL;
}

static char *parse_bytes(const struct attribute *row, const char *text)
{
    return g_strdup(text);
}

static char *parse_word(const struct attribute *row, const char *text)
{
    return is_word(text) ? g_strdup(text) : NULL;
}

static char *parse_truth(const struct attribute *row, const char *text)
{
    bool value;

    return parse_boolean(text, &value) ? g_strdup(value ? "True" : "False") : NULL;
}

static char *parse_number(const struct attribute *row, const char *text)
{
    int64_t max = row->max || row->type == TYPE_INTEGER ? row->max
                : row->type == TYPE_COUNT               ? G_MAXINT32
                                                        : LAST_TIME;
    int64_t number;

    if (!value_magnitude(row, text, &number) || number < row->min || number > max)
        return NULL;
    return row->type == TYPE_DECIMAL  ? format_decimal(number)
         : row->type == TYPE_DURATION ? format_duration(number)
                                      : g_strdup_printf("%" PRId64, number);
}

static char *parse_byte_count(const struct attribute *row, const char *text)
{
    return canonical_size(text);
}

/* Takes a choice in any case. One that is a word may be cut short while it stays unambiguous. */
static char *parse_choice(const struct attribute *row, const char *text)
{
    g_auto(GStrv) choices = g_strsplit(row->choices, ",", -1);
    const char *match = NULL;
    int matches = 0;

    for (char **choice = choices; *choice && *text; choice++) {
        if (g_ascii_strcasecmp(*choice, text) == 0)
            return g_strdup(*choice);
        if (strlen(*choice) > 2 && g_ascii_strncasecmp(*choice, text, strlen(text)) == 0) {
            match = *choice;
            matches++;
        }
    }
    return matches == 1 ? g_strdup(match) : NULL;
}

static char *parse_letters(const struct attribute *row, const char *text)
{
    if (text_equal(text, "n"))
        return g_strdup(text);
    if (!*text || text[strspn(text, row->choices)])
        return NULL;

    GString *letters = g_string_new(NULL);

    for (const char *letter = row->choices; *letter; letter++)
        if (strchr(text, *letter))
            g_string_append_c(letters, *letter);
    return g_string_free(letters, FALSE);
}

static void list_add(GString *list, const char *item)
{
    g_string_append_printf(list, "%s%s", list->len ? "," : "", item);
}

static char *parse_list(const struct attribute *row, const char *text)
{
    bool (*is_item)(const char *) = row->type == TYPE_LABELS ? is_label
                                  : row->type == TYPE_SHELLS ? is_shell
                                                             : is_word;
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) list = g_string_new(NULL);

    for (char **item = items; *item; item++) {
        if (!*g_strstrip(*item))
            continue;
        if (!is_item(*item) || (row->choices && !list_contains(row->choices, *item)))
            return NULL;
        if (g_hash_table_add(seen, *item))
            list_add(list, *item);
    }
    return list->len ? g_strdup(list->str) : NULL;
}

static char *parse_path(const struct attribute *row, const char *text)
{
    const char *slash = strchr(text, '/');

    if (!slash || slash == text)
        return g_strdup(slash);

    g_autofree char *host = g_strndup(text, (gsize)(slash - text - 1));

    return slash[-1] == ':' && g_ascii_isalnum(*host) && text_is_word(host, "-_.") ? g_strdup(text)
                                                                                   : NULL;
}

static char *parse_file(const struct attribute *row, const char *text)
{
    return *text == '/' ? parse_text(row, text) : NULL;
}

static char *parse_umask(const struct attribute *row, const char *text)
{
    guint64 mask;

    return g_ascii_string_to_unsigned(text, 8, 0, 0777, &mask, NULL)
             ? g_strdup_printf("%04o", (unsigned)mask)
             : NULL;
}

static char *parse_limit(const struct attribute *row, const char *text)
{
    struct limit limit;

    return !limit_parse(text, &limit) ? NULL
         : limit.soft == limit.hard
             ? g_strdup_printf("%" PRId64, limit.hard)
             : g_strdup_printf("%" PRId64 ",%" PRId64, limit.soft, limit.hard);
}

static char *parse_target(const struct attribute *row, const char *text)
{
    struct target target;

    return target_parse(text, &target) ? g_strdup_printf("%g%s", target.percent,
                                                         !target.lowers   ? "+"
                                                         : !target.raises ? "-"
                                                                          : "")
                                       : NULL;
}

static char *parse_days(const struct attribute *row, const char *text)
{
    unsigned days;

    return days_parse(text, &days) ? days_format(days) : NULL;
}

static char *parse_amount(const struct attribute *row, const char *text)
{
    int64_t hundredths;

    return slot_value_parse(text, &hundredths) ? amount_format(NULL, METRIC_CPUS, hundredths)
                                               : NULL;
}

static char *parse_slot_name(const struct attribute *row, const char *text)
{
    return slot_name_is_valid(text) ? g_strdup(text) : NULL;
}

static char *parse_slots(const struct attribute *row, const char *text)
{
    return slots_parse(text, &(int64_t){0}, &(const char *){NULL}) ? g_strdup(text) : NULL;
}

/* Symphony starts a path with a slash. */
static char *parse_consumer(const struct attribute *row, const char *text)
{
    const char *path = text + (*text == '/');

    return text_is_word(path, "/-_.") && strlen(path) <= LONGEST_CONSUMER && !strstr(text, "//")
                && !g_str_has_suffix(path, "/")
             ? g_strdup(path)
             : NULL;
}

static const struct {
    char *(*parse)(const struct attribute *row, const char *text);
    const char *rule;
} types[] = {
    [TYPE_TEXT] = {parse_text, "one line of text"},
    [TYPE_BYTES] = {parse_bytes, "text"},
    [TYPE_WORD] = {parse_word, "a word without blanks"},
    [TYPE_BOOLEAN] = {parse_truth, "true or false"},
    [TYPE_COUNT] = {parse_number, "a whole number"},
    [TYPE_INTEGER] = {parse_number, "a whole number"},
    [TYPE_DECIMAL] = {parse_number, "a number"},
    [TYPE_SECONDS] = {parse_number, "a number of seconds"},
    [TYPE_DURATION] = {parse_number, "a duration such as 1:30:00, 5400 or 90m"},
    [TYPE_SIZE] = {parse_byte_count, "a size such as 512mb or 4gb"},
    [TYPE_TIME] = {parse_number, "a time such as 2027-01-05T08:00, or seconds since the epoch"},
    [TYPE_CHOICE] = {parse_choice, "one of"},
    [TYPE_LETTERS] = {parse_letters, "n, or any of the letters"},
    [TYPE_LIST] = {parse_list, "a list of words, separated by commas"},
    [TYPE_LABELS] = {parse_list, "a list of names made of letters, digits, '-', '_' and '.'"},
    [TYPE_PATH] = {parse_path, "an absolute path, with or without HOST: before it"},
    [TYPE_FILE] = {parse_file, "an absolute path"},
    [TYPE_SHELLS] = {parse_list, "an absolute path, or a list of PATH@HOST"},
    [TYPE_UMASK] = {parse_umask, "an octal mask such as 022"},
    [TYPE_NODES] = {parse_word, "a count or a name, then options, as in 2:ppn=4:fast+n7"},
    [TYPE_SELECT] = {parse_word, "a count, then resources, as in 2:ncpus=4:mem=8gb"},
    [TYPE_PLACE] = {parse_word, "an arrangement, a sharing or both, as in scatter:excl"},
    [TYPE_LIMIT] = {parse_limit,
                    "a count, or a soft one and a hard one that is no lower, as in 2,4"},
    [TYPE_TARGET] = {parse_target, "a percentage such as 25, or 25+ for a floor or 25- for a cap"},
    [TYPE_DAYS] = {parse_days, "days such as Mon,Wed or Mon-Fri, or all"},
    [TYPE_AMOUNT] = {parse_amount, SLOT_VALUE_RULE},
    [TYPE_SLOT_NAME] = {parse_slot_name, SLOT_NAME_RULE},
    [TYPE_SLOT] = {NULL, "metrics such as ncpus=0.5:maxmem=4000"},
    [TYPE_SLOTS] = {parse_slots, "a count, or COUNT:NAME with a name of " SLOT_NAME_RULE},
    [TYPE_VECTOR] = {NULL, "metrics such as ncpus=16:maxmem=32000"},
    [TYPE_CONSUMER] = {parse_consumer,
                       "a path such as finance/risk, of letters, digits, '-', '_' and '.'"},
    [TYPE_MAP] = {NULL, "a value for each name, as ATTRIBUTE.NAME = VALUE"},
    [TYPE_RESOURCES] = {NULL, "a value for each resource, as NAME.RESOURCE = VALUE"},
    [TYPE_VARIABLES] = {NULL, "variables, given with qsub -v or -V"},
};

char *value_parse(const struct attribute *row, const char *text, char **fault)
{
    if (strlen(text) > LONGEST_VALUE) {
        *fault = g_strdup_printf("it is longer than %d bytes", LONGEST_VALUE);
        return NULL;
    }
    if (row->type == TYPE_SLOT || row->type == TYPE_VECTOR)
        return (row->type == TYPE_SLOT ? slot_canonical : vector_canonical)(text, fault);
    if (row->type == TYPE_PLACE && !place_parse(text, &(struct place_rule){0}, fault))
        return NULL;
    if (row->type == TYPE_NODES || row->type == TYPE_SELECT) {
        g_autoptr(Request) request = row->type == TYPE_NODES
                                       ? request_from_nodes(text, fault)
                                       : request_from_select(NULL, text, NULL, NULL, fault);

        if (!request)
            return NULL;
    }
    return types[row->type].parse ? types[row->type].parse(row, text) : NULL;
}

char *value_rule(const struct attribute *row)
{
    const char *rule = types[row->type].rule;

    if (row->flags & ATTRIBUTE_BY_ENTITY)
        return g_strdup("limits such as [o:PBS_ALL=90],[u:PBS_GENERIC=8],[u:ann=20],[g:chem=40]");
    if (row->type == TYPE_LIST && row->choices)
        return g_strdup_printf("any of %s", row->choices);
    if (row->type == TYPE_DECIMAL)
        return g_strdup_printf("%s from %g to %g", rule, (double)row->min / 1e6,
                               (double)row->max / 1e6);
    if (row->type == TYPE_DURATION && row->max)
        return g_strdup_printf("HH:MM:SS, up to %" PRId64 " hours", (row->max + 1) / 3600);
    if (row->type == TYPE_INTEGER)
        return g_strdup_printf("%s from %" PRId64 " to %" PRId64, rule, row->min, row->max);
    if (row->type == TYPE_COUNT || (row->type == TYPE_SECONDS && row->min))
        return g_strdup_printf("%s from %" PRId64 " up", rule, row->min);
    if (row->type == TYPE_CHOICE || row->type == TYPE_LETTERS)
        return g_strdup_printf("%s %s", rule, row->choices);
    return g_strdup(rule);
}

bool value_magnitude(const struct attribute *row, const char *text, int64_t *number)
{
    g_autoptr(Request) request = NULL;

    switch (row->type) {
    case TYPE_COUNT:
    case TYPE_INTEGER:
        return parse_integer(text, INT64_MIN / 2, INT64_MAX / 2, number);
    case TYPE_TIME:
        return parse_integer(text, INT64_MIN / 2, INT64_MAX / 2, number)
            || parse_iso_date(text, number);
    case TYPE_DECIMAL:
    case TYPE_AMOUNT:
        return parse_decimal(text, number);
    case TYPE_SECONDS:
    case TYPE_DURATION:
        return parse_duration(text, number);
    case TYPE_SIZE:
        return parse_size(text, number);
    case TYPE_SLOTS:
        return slots_parse(text, number, &(const char *){NULL});
    case TYPE_NODES:
        if ((request = request_from_nodes(text, NULL)))
            *number = request->node_count;
        return request != NULL;
    default:
        return false;
    }
}

int value_compare(const struct attribute *row, const char *a, const char *b)
{
    int64_t x;
    int64_t y;

    if (value_magnitude(row, a, &x) && value_magnitude(row, b, &y))
        return (x > y) - (x < y);
    return strcmp(a, b);
}

bool value_is_list(const struct attribute *row)
{
    return row->type == TYPE_LIST || row->type == TYPE_LABELS;
}

static char *list_without(const char *list, const char *unwanted)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    GString *rest = g_string_new(NULL);

    for (char **item = items; *item; item++)
        if (!list_contains(unwanted, *item))
            list_add(rest, *item);
    return g_string_free(rest, FALSE);
}

char *value_combine(const struct attribute *row, const char *current, const char *operand, bool add)
{
    int64_t start = 0;
    int64_t step;

    if (value_is_list(row))
        return add ? g_strjoin(",", current ?: operand, current ? operand : NULL, NULL)
                   : list_without(current ?: "", operand);
    if (row->type == TYPE_NODES || !value_magnitude(row, operand, &step)
        || (current && !value_magnitude(row, current, &start)))
        return NULL;

    int64_t result = add ? start + step : start - step;

    return row->type == TYPE_DECIMAL || row->type == TYPE_AMOUNT ? format_decimal(result)
         : row->type == TYPE_SIZE                                ? format_size(result)
                                  : g_strdup_printf("%" PRId64, result);
}
