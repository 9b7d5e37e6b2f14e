#include "lib/model/select.h"

#include <inttypes.h>

#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"
#include "lib/model/fault.h"
#include "lib/model/request_parts.h"

#define NAMES_OF_NODES "host,vnode"
#define WITHOUT_EFFECT "arch"
#define NOT_GIVEN (-1)

enum figure {
    FIGURE_CPUS,
    FIGURE_MEMORY,
    FIGURE_ADDRESS_SPACE,
    FIGURE_GPUS,
    FIGURE_RANKS,
    FIGURE_THREADS,
    FIGURE_COUNT
};

static const struct {
    const char *name;
    int least;
    int unsaid; /* what a chunk that does not name it adds to the total */
    bool is_size;
} figures[FIGURE_COUNT] = {
    [FIGURE_CPUS] = {"ncpus", 1, 1},
    [FIGURE_MEMORY] = {"mem", .is_size = true},
    [FIGURE_ADDRESS_SPACE] = {"vmem", .is_size = true},
    [FIGURE_GPUS] = {"ngpus"},
    [FIGURE_RANKS] = {"mpiprocs", 0, 1},
    [FIGURE_THREADS] = {"ompthreads", 1},
};

struct sums {
    int64_t of[FIGURE_COUNT];
    bool named[FIGURE_COUNT];
};

/* A chunk's values are its figures, and then its amounts of the site's metrics. */
#define VALUE_COUNT (FIGURE_COUNT + MOST_SITE_METRICS)

struct reading {
    const struct metrics *metrics;
    GStrv defaults;
    struct sums *sums;
};

static enum figure figure_named(const char *name)
{
    enum figure figure = 0;

    while (figure < FIGURE_COUNT && !text_equal(figures[figure].name, name))
        figure++;
    return text_equal(name, "gpus") ? FIGURE_GPUS : figure;
}

bool select_takes(const char *resource)
{
    return figure_named(resource) < FIGURE_COUNT
        || list_contains(NAMES_OF_NODES "," WITHOUT_EFFECT, resource);
}

static bool parse_figure(enum figure figure, const char *text, int64_t *value, char **fault)
{
    const char *name = figures[figure].name;

    if (*value != NOT_GIVEN)
        return malformed(fault, "a chunk gives %s twice", name);
    if (figures[figure].is_size)
        return parse_size(text, value)
            || malformed(fault, "'%s=%s' needs a size such as 512mb or 4gb", name, text);
    return parse_integer(text, figures[figure].least, RANGES_MAX_INDEX, value)
        || malformed(fault, "'%s=%s' needs a whole number from %d to %d", name, text,
                     figures[figure].least, RANGES_MAX_INDEX);
}

/* The label that an option asks for. PBS Pro has resources that are true where TORQUE has
 * properties. */
static const char *label_in(const char *name, const char *value)
{
    if (list_contains(NAMES_OF_NODES, name))
        return value;
    return !value || g_ascii_strcasecmp(value, "true") == 0 ? name : NULL;
}

static bool parse_site_amount(struct request *request, const char *name, const char *text,
                              int64_t *values, char **fault)
{
    enum metric metric = site_metric_named(request->metrics, name);

    if (metric == NO_METRIC) {
        request->unknown = request->unknown ?: g_strdup(name);
        return true;
    }

    int64_t *value = &values[FIGURE_COUNT + metric - FIRST_SITE_METRIC];

    if (*value != NOT_GIVEN)
        return malformed(fault, "a chunk gives %s twice", name);
    return amount_parse(request->metrics, metric, text, value)
        || malformed(fault, "'%s=%s' needs %s", name, text,
                     metric_is_size(request->metrics, metric) ? "a size such as 4gb" : "a number");
}

static bool parse_option(struct request *request, struct chunk *chunk, const char *option,
                         int64_t *values, char **fault)
{
    const char *value = strchr(option, '=') ? strchr(option, '=') + 1 : NULL;
    g_autofree char *name = g_strndup(option, strcspn(option, "="));
    enum figure figure = figure_named(name);
    const char *label = label_in(name, value);

    if (figure < FIGURE_COUNT)
        return parse_figure(figure, value ?: "", &values[figure], fault);
    if (!select_takes(name) && !attribute_find(&resource_attributes, name) && value
        && text_is_word(name, "-_") && (g_ascii_isdigit(*value) || *value == '.'))
        return parse_site_amount(request, name, value, values, fault);
    if (list_contains(WITHOUT_EFFECT, name))
        request_pass_over(request, option);
    else if (label && text_is_word(label, "-_."))
        chunk_add_label(chunk, label);
    else
        return malformed(fault,
                         "'%s' cannot be in a chunk; only ncpus=, mem=, vmem=, ngpus=, mpiprocs=, "
                         "ompthreads=, host=, vnode=, PROPERTY=true and the site's own metrics can",
                         option);
    return true;
}

static bool parse_all(struct request *request, struct chunk *chunk, char **options, int64_t *values,
                      char **fault)
{
    for (int i = 0; i < VALUE_COUNT; i++)
        values[i] = NOT_GIVEN;
    for (; *options; options++)
        if (!parse_option(request, chunk, *options, values, fault))
            return false;
    return true;
}

static bool add_to_sums(struct sums *sums, enum figure figure, int64_t value, int64_t count,
                        char **fault)
{
    int64_t most = figures[figure].is_size ? MOST_BYTES : MOST_PIECES;

    if (figure != FIGURE_THREADS && value > (most - sums->of[figure]) / count)
        return malformed(fault, "its %s adds up to more than any cluster has",
                         figures[figure].name);
    sums->of[figure] += value * count;
    return true;
}

static bool parse_chunk(struct request *request, struct chunk *chunk, char **options,
                        const void *context, char **fault)
{
    const struct reading *reading = context;
    int64_t values[VALUE_COUNT];
    int64_t defaults[VALUE_COUNT];

    request->metrics = reading->metrics;
    if (!parse_all(request, chunk, options, values, fault)
        || !parse_all(request, chunk, reading->defaults, defaults, fault))
        return false;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        int64_t value = values[figure] != NOT_GIVEN ? values[figure] : defaults[figure];

        reading->sums->named[figure] |= value != NOT_GIVEN;
        values[figure] = value != NOT_GIVEN ? value : figures[figure].unsaid;
        if (!add_to_sums(reading->sums, figure, values[figure], chunk->count, fault))
            return false;
    }
    chunk->each.of[METRIC_CPUS] = amount_from(METRIC_CPUS, values[FIGURE_CPUS]);
    chunk->each.of[METRIC_MEMORY] = amount_from(METRIC_MEMORY, values[FIGURE_MEMORY]);
    chunk->each.of[METRIC_GPUS] = amount_from(METRIC_GPUS, values[FIGURE_GPUS]);
    for (int i = FIGURE_COUNT; i < VALUE_COUNT; i++)
        chunk->each.of[FIRST_SITE_METRIC + i - FIGURE_COUNT] =
            values[i] != NOT_GIVEN ? values[i] : MAX(defaults[i], 0);
    chunk->ranks = values[FIGURE_RANKS];
    chunk->threads = values[FIGURE_THREADS] ?: MAX(values[FIGURE_CPUS] / MAX(chunk->ranks, 1), 1);
    return true;
}

static void write_totals(const struct sums *sums, struct attrs *totals)
{
    for (enum figure figure = 0; figure < FIGURE_THREADS; figure++) {
        if (!sums->named[figure] && figure != FIGURE_CPUS)
            continue;
        if (figures[figure].is_size)
            attrs_take(totals, figures[figure].name, format_size(sums->of[figure]));
        else
            attrs_set_number(totals, figures[figure].name, sums->of[figure]);
    }
}

struct request *request_from_select(const struct metrics *metrics, const char *text,
                                    const char *defaults, struct attrs *totals, char **fault)
{
    g_auto(GStrv) default_options = g_strsplit(defaults ?: "", ":", -1);
    struct sums sums = {0};
    struct request *request = request_from_chunks(
        text, parse_chunk, &(struct reading){metrics, default_options, &sums}, fault);

    if (!request)
        return NULL;
    request->in_chunks = true;
    request->arrangement = ARRANGE_FREELY;
    if (totals)
        write_totals(&sums, totals);
    return request;
}

static void set_totals(struct attrs *job, bool present)
{
    const char *select = resource_asked(job, "select");
    g_auto(Attrs) totals = {0};
    g_autoptr(Request) request =
        select
            ? request_from_select(NULL, select, resource_asked(job, "default_chunk"), &totals, NULL)
            : NULL;

    ATTRS_FOREACH (each, &totals)
        attrs_set_member(job, "Resource_List", each.name, present ? each.value : NULL);
}

void select_add_totals(struct attrs *job)
{
    set_totals(job, true);
}

void select_remove_totals(struct attrs *job)
{
    set_totals(job, false);
}

static const struct place_word {
    const char *name;
    enum {
        ASPECT_ARRANGEMENT,
        ASPECT_SHARING,
        ASPECT_GROUP,
        ASPECT_COUNT
    } aspect;
    struct place_rule meaning;
} place_words[] = {
    {"free", ASPECT_ARRANGEMENT, {ARRANGE_FREELY}},
    {"pack", ASPECT_ARRANGEMENT, {ARRANGE_FREELY, .on_one_node = true}},
    {"scatter", ASPECT_ARRANGEMENT, {ARRANGE_APART}},
    {"vscatter", ASPECT_ARRANGEMENT, {ARRANGE_APART}},
    {"shared", ASPECT_SHARING},
    {"excl", ASPECT_SHARING, {.exclusive = true}},
    {"exclhost", ASPECT_SHARING, {.exclusive = true}},
    {"group=host", ASPECT_GROUP, {.on_one_node = true}},
};

static const struct place_word *find_place_word(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(place_words); i++)
        if (g_ascii_strcasecmp(place_words[i].name, name) == 0)
            return &place_words[i];
    return NULL;
}

bool place_parse(const char *text, struct place_rule *place, char **fault)
{
    g_auto(GStrv) names = g_strsplit(text, ":", -1);
    const char *said[ASPECT_COUNT] = {0};

    for (char **name = names; *name; name++) {
        const struct place_word *word = find_place_word(*name);

        if (!word)
            return malformed(fault,
                             "'%s' is none of free, pack, scatter, vscatter, shared, excl, "
                             "exclhost and group=host",
                             *name);
        if (said[word->aspect])
            return malformed(fault, "it cannot be both %s and %s", said[word->aspect], *name);
        said[word->aspect] = *name;
        place->arrangement = word->meaning.arrangement ?: place->arrangement;
        place->on_one_node |= word->meaning.on_one_node;
        place->exclusive |= word->meaning.exclusive;
    }
    return true;
}
