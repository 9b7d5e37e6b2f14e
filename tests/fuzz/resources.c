/* Values and resource requests. Each line is NAME=VALUE. The name is that of a parser, or
 * OBJECT:ATTRIBUTE, or a resource. The resources that are accepted are then read as one request. */
#include <string.h>

#include "lib/base/ranges.h"
#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/cpu_groups.h"
#include "lib/model/depend.h"
#include "lib/model/entity_limits.h"
#include "lib/model/extensions.h"
#include "lib/model/indices.h"
#include "lib/model/job_id.h"
#include "lib/model/layout.h"
#include "lib/model/request.h"
#include "lib/model/select.h"
#include "lib/model/staging.h"
#include "lib/model/turns.h"
#include "lib/model/value.h"
#include "lib/wire/message.h"
#include "tests/fuzz/target.h"

static const struct attribute site_rows[] = {{"scratch", TYPE_SIZE}, {"licence", TYPE_COUNT}};
static const struct attribute_table site_resources = {"resource", site_rows,
                                                      G_N_ELEMENTS(site_rows)};
static const struct metrics metrics = {
    {{"scratch", .is_size = true}, {"licence", .is_shared = true}}, &site_resources};

static void read_size(const char *text)
{
    int64_t bytes;
    int64_t again;

    if (!parse_size(text, &bytes))
        return;

    g_autofree char *canonical = canonical_size(text);
    g_autofree char *formatted = format_size(bytes);

    g_assert_true(bytes >= 0 && parse_size(canonical, &again) && again == bytes);
    g_assert_true(parse_size(formatted, &again) && again == bytes);
}

static void read_duration(const char *text)
{
    int64_t seconds;
    int64_t again;
    g_autofree char *formatted = parse_duration(text, &seconds) ? format_duration(seconds) : NULL;

    g_assert_true(!formatted || (parse_duration(formatted, &again) && again == seconds));
}

static void read_date(const char *text)
{
    int64_t when;

    if (parse_date(text, FUZZ_NOW_S, &when) || parse_iso_date(text, &when)) {
        g_autofree char *shown = format_date(when);

        g_assert_true(when >= 0 && *shown);
    }
}

static void read_ranges(const char *text)
{
    g_autoptr(GArray) set = ranges_parse(text);
    g_autofree char *formatted = set ? ranges_format(set) : NULL;
    g_autoptr(GArray) again = set ? ranges_parse(formatted) : NULL;

    g_assert_true(!set || (again && again->len == set->len));
}

static GArray *read_set(const char *request)
{
    char *fault = NULL;
    g_autofree char *text = indices_split_request(request, &(int64_t){0}, &fault);
    GArray *set = text ? indices_parse(text, &fault) : NULL;

    return judged_by_fault(set != NULL, &fault) ? set : NULL;
}

/* SET/SET: what they have in common and what only the first has must add up to the first. */
static void read_indices(const char *text)
{
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    g_autoptr(GArray) set = read_set(halves[0] ?: "");
    g_autoptr(GArray) other = set && halves[1] ? read_set(halves[1]) : NULL;

    if (!set)
        return;

    g_autofree char *formatted = indices_format(set);
    g_autoptr(GArray) again = indices_parse(formatted, NULL);
    g_autoptr(GArray) common = other ? indices_common(set, other) : NULL;
    g_autoptr(GArray) rest = other ? indices_without(set, other) : NULL;

    g_assert_true(again && indices_count(again) == indices_count(set));
    g_assert_true(indices_have(set, indices_next(set, NO_INDEX)));
    if (common && rest)
        g_assert_cmpint(indices_count(common) + indices_count(rest), ==, indices_count(set));
}

static void read_depend(const char *text)
{
    char *fault = NULL;
    g_autoptr(Depend) depend = depend_parse(text, &fault);
    g_autofree char *formatted =
        judged_by_fault(depend != NULL, &fault) ? depend_format(depend) : NULL;
    g_autoptr(Depend) again = formatted ? depend_parse(formatted, NULL) : NULL;

    g_assert_true(!formatted || (again && again->terms->len == depend->terms->len));
}

static void read_staging(const char *text)
{
    char *fault = NULL;
    g_autoptr(GPtrArray) files = staging_parse(text, &fault);

    judged_by_fault(files != NULL, &fault);
}

static void read_job_id(const char *text)
{
    struct job_key key;
    struct job_key again;

    if (!job_id_parse(text, "head.lab", &key))
        return;

    g_autofree char *id = job_id_format(key, job_id_names_array(text), "head.lab");

    g_assert_true(job_id_parse(id, "head.lab", &again) && job_key_equal(&key, &again));
}

static void read_layout(const char *text)
{
    GError *error = NULL;
    g_autoptr(Layout) layout = layout_parse(text, &error);

    if (judged(layout != NULL, &error) && layout_slot_count(layout))
        g_assert_cmpuint(layout_node_of(layout, layout_slot_count(layout) - 1), <,
                         layout->node_count);
}

static void read_turns(const char *text)
{
    struct turns turns = turns_parse(text);

    if (turns.period)
        g_assert_cmpint(turns_next_switch_us(&turns, FUZZ_NOW_S * 1000000), >,
                        FUZZ_NOW_S * 1000000);
}

static void read_cpu_groups(const char *text)
{
    bool busy[8] = {[1] = true};
    int count = 0;

    cpu_groups_choose(text, busy, G_N_ELEMENTS(busy), 3);
    for (size_t i = 0; i < G_N_ELEMENTS(busy); i++)
        count += busy[i];
    g_assert_cmpint(count, ==, 4);
}

static void read_extensions(const char *text)
{
    g_auto(Attrs) job = {0};

    g_strfreev(extensions_read(text, &job));
}

static void read_signal(const char *text)
{
    int number = signal_number(text);
    g_autofree char *name = number ? signal_name(number) : NULL;

    g_assert_true(!name || signal_number(name) == number);
}

static const struct {
    const char *name;
    void (*read)(const char *text);
} parsers[] = {
    {"size", read_size},
    {"duration", read_duration},
    {"date", read_date},
    {"ranges", read_ranges},
    {"indices", read_indices},
    {"depend", read_depend},
    {"stage", read_staging},
    {"id", read_job_id},
    {"layout", read_layout},
    {"turns", read_turns},
    {"cpu_groups", read_cpu_groups},
    {"extensions", read_extensions},
    {"signal", read_signal},
};

/* A canonical spelling must be its own. */
static void read_attribute(struct attribute_table table, const char *name, const char *text,
                           struct attrs *values)
{
    GError *error = NULL;
    g_auto(Field) field = {0};

    table.site_resources = &site_resources;
    if (!judged(field_find(&table, name, &field, &error), &error))
        return;

    g_autofree char *value = field_parse(&field, text, &error);

    if (!judged(value != NULL, &error))
        return;

    g_autofree char *again = field_parse(&field, value, NULL);

    g_assert_cmpstr(again, ==, value);
    g_free(value_combine(field.typed, attrs_get(values, field.name), value, true));
    if (field.attribute->flags & ATTRIBUTE_BY_ENTITY) {
        g_free(entity_limit(value, 'u', "ann"));
        g_free(entity_limits_without(value, text));
    }
    attrs_set(values, field.name, value);
}

static void read_line(char *line, struct attrs *job, struct attrs *others)
{
    char *name = strsep(&line, "=");
    char *attribute = name;
    const char *object = strsep(&attribute, ":");

    if (!line)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++)
        if (strcmp(name, parsers[i].name) == 0) {
            parsers[i].read(line);
            return;
        }
    for (enum object_kind kind = 0; attribute && attributes_of(kind); kind++)
        if (strcmp(object, attributes_of(kind)->object) == 0)
            read_attribute(*attributes_of(kind), attribute, line,
                           kind == OBJECT_JOB ? job : others);
    if (!attribute) {
        g_autofree char *resource = g_strconcat("Resource_List.", name, NULL);

        read_attribute(job_attributes, resource, line, job);
    }
}

static void read_request(struct attrs *job)
{
    GError *error = NULL;
    g_autoptr(Request) request = request_at_site(&metrics, job, &error);

    if (!judged(request != NULL, &error))
        return;

    g_autoptr(Request) copy = request_copy(request);
    g_autofree char *key = request_key(request);
    g_autofree char *copy_key = request_key(copy);
    struct amounts all = request_all(request);

    g_assert_cmpstr(key, ==, copy_key);
    g_assert_cmpint(request_pieces(request), >, 0);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        g_assert_cmpint(all.of[metric], >=, 0);
    select_add_totals(job);
}

void fuzz(const char *input, size_t size)
{
    g_auto(GStrv) lines = g_strsplit(input, "\n", -1);
    g_auto(Attrs) job = {0};
    g_auto(Attrs) others = {0};

    for (char **line = lines; *line; line++)
        read_line(*line, &job, &others);
    read_request(&job);
}
