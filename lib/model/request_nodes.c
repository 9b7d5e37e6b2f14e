/* TORQUE's nodes=. */
#include <string.h>

#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/fault.h"
#include "lib/model/request_parts.h"

/* TORQUE's words for how a chunk's GPUs are to be set up. */
static bool is_gpu_mode(const char *word)
{
    return list_contains("default,shared,exclusive,exclusive_thread,exclusive_process,reseterr",
                         word);
}

static bool parse_option(struct chunk *chunk, const char *option, char **fault)
{
    static const struct {
        const char *prefix;
        enum metric metric;
        int least;
    } counted[] = {{"ppn=", METRIC_CPUS, 1}, {"gpus=", METRIC_GPUS, 0}};

    for (size_t i = 0; i < G_N_ELEMENTS(counted); i++) {
        int64_t count;

        if (!g_str_has_prefix(option, counted[i].prefix))
            continue;
        if (!parse_integer(option + strlen(counted[i].prefix), counted[i].least, RANGES_MAX_INDEX,
                           &count))
            return malformed(fault, "'%s' needs a whole number from %d to %d", option,
                             counted[i].least, RANGES_MAX_INDEX);
        chunk->each.of[counted[i].metric] = count * AMOUNT_ONE;
        return true;
    }
    if (strchr(option, '='))
        return malformed(fault,
                         "'%s' cannot follow a colon; only ppn=, gpus= and properties can. "
                         "Put a comma before another resource",
                         option);
    if (!text_is_word(option, "-_."))
        return malformed(fault, "'%s' is not the name of a node or a property", option);
    chunk_add_label(chunk, option);
    return true;
}

static bool parse_options(struct request *request, struct chunk *chunk, char **options,
                          const void *unused, char **fault)
{
    g_autofree char *text = g_strjoinv(":", options);

    if (strstr(text, "ppn=") != g_strrstr(text, "ppn=")
        || strstr(text, "gpus=") != g_strrstr(text, "gpus="))
        return malformed(fault, "'%s' gives a number twice", text);
    for (; *options; options++)
        if (strstr(text, "gpus=") && is_gpu_mode(*options))
            request->has_gpu_mode = true;
        else if (!parse_option(chunk, *options, fault))
            return false;
    return true;
}

/* It may end in #shared, which is what every job is, or in #excl. */
struct request *request_from_nodes(const char *text, char **fault)
{
    const char *ending = strchrnul(text, '#');
    g_autofree char *chunks =
        list_contains("#shared,#excl", ending) ? g_strndup(text, (gsize)(ending - text)) : NULL;
    struct request *request = request_from_chunks(chunks ?: text, parse_options, NULL, fault);

    if (request)
        request->exclusive = text_equal(ending, "#excl");
    return request;
}
