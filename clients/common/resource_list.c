#include "clients/common/resource_list.h"

#include "lib/base/error.h"
#include "lib/base/pasted.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"
#include "lib/model/select.h"

/* Nobody means so few bytes. Tools that do count in bytes ask for more. */
#define SUSPICIOUSLY_SMALL (16 << 20)

/* What may follow a colon in nodes=, and how it is spelt there. */
static const struct attr node_options[] = {
    {"ppn", "ppn="},    {"ncpus", "ppn="}, {"gpus", "gpus="},
    {"ngpus", "gpus="}, {"feature", ""},   {"host", ""},
};

struct reader {
    struct attrs *attributes;
    char *open;   /* the resource that a colon continues */
    char *memory; /* one that was taken out of nodes= */
};

static void reader_clear(struct reader *reader)
{
    g_free(reader->open);
    g_free(reader->memory);
}

typedef struct reader Reader;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static char *replace(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static void set_resource(struct attrs *attributes, const char *name, const char *value)
{
    attrs_set_member(attributes, "Resource_List", name, value);
}

static void append(struct attrs *attributes, const char *resource, const char *sign,
                   const char *name, const char *value)
{
    g_autofree char *longer =
        g_strconcat(resource_asked(attributes, resource), sign, name, value, NULL);

    set_resource(attributes, resource, longer);
}

static bool is_nodes(const char *resource)
{
    return text_equal(resource, "nodes") || text_equal(resource, "ppn");
}

static const char *node_option(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(node_options); i++)
        if (text_equal(node_options[i].name, name))
            return node_options[i].value;
    return NULL;
}

/* In nodes=1:mem=2gb:fast+1 the size ends before :fast, and the rest is still of the nodes. */
static void move_out(struct reader *reader, const struct attribute *row, const char *value)
{
    bool is_quantity = row->type == TYPE_SIZE || row->type == TYPE_DURATION;
    g_autofree char *own = is_quantity ? replace("(\\+|:[A-Za-z]).*", value, "") : g_strdup(value);

    set_resource(reader->attributes, row->name, own);
    append(reader->attributes, reader->open, "", "", value + strlen(own));
    if (is_nodes(reader->open) && list_contains("mem,vmem", row->name)) {
        g_free(reader->memory);
        reader->memory = g_strdup_printf("%s=%s", row->name, own);
    }
}

static void open_resource(struct reader *reader, const char *name, const char *value)
{
    set_resource(reader->attributes, name, value);
    g_free(reader->open);
    reader->open = g_strdup(name);
}

/* What a size says of a resource takes the place of what was said of it before. */
static void take_after_colon(struct reader *reader, const char *name, const char *value)
{
    const struct attribute *row = attribute_find(&resource_attributes, name);
    bool in_select = text_equal(reader->open, "select");
    bool in_size = in_select || is_nodes(reader->open);
    g_autofree char *start = g_strconcat(name, "=", NULL);

    if (is_nodes(reader->open) && node_option(name)) {
        append(reader->attributes, reader->open, ":", node_option(name), value);
        if (text_equal(reader->open, "nodes") && text_equal(node_option(name), "ppn="))
            set_resource(reader->attributes, "ppn", NULL);
    } else if (in_select && select_takes(name)) {
        append(reader->attributes, reader->open, ":", start, value);
        set_resource(reader->attributes, name, NULL);
    } else if ((!row && (in_select || !text_equal(name, "ppn")))
               || (in_size && text_equal(name, "procs"))) {
        /* For the server to refuse. procs could be meant for each node, or besides them. */
        append(reader->attributes, reader->open, ":", start, value);
    } else if (row && in_size && !list_contains("nodes,select,place", name)) {
        move_out(reader, row, value);
    } else {
        open_resource(reader, name, value);
    }
}

static bool take_item(struct reader *reader, const char *separator, const char *item,
                      GError **error)
{
    const char *equals = strchr(item, '=');
    const char *stray = strpbrk(item, ",;");

    if (!equals || equals == item || stray)
        return refuse(error, PBSE_BADATVAL, "'%s' is not RESOURCE=VALUE",
                      !stray                     ? item
                      : equals && equals < stray ? stray + 1
                                                 : item);

    g_autofree char *name = g_ascii_strdown(item, equals - item);

    if (reader->open && text_equal(separator, ":"))
        take_after_colon(reader, name, equals + 1);
    else
        open_resource(reader, name, equals + 1);
    return true;
}

static bool memory_is_plain(const struct reader *reader, GError **error)
{
    const char *nodes = resource_asked(reader->attributes, "nodes");
    g_autoptr(Request) request = reader->memory && nodes ? request_from_nodes(nodes, NULL) : NULL;

    return !request || request->node_count == 1
        || refuse(
            error, PBSE_BADATVAL,
            "%s inside nodes=%s could be for each node or for all of them. Put a comma before it "
            "for the whole job, or use pmem= for each CPU, or select= for each node",
            reader->memory, nodes);
}

bool resource_list_read(struct attrs *attributes, const char *list, GError **error)
{
    g_autofree char *plain = pasted_mend(list, LOOKALIKE_ALL);
    g_autofree char *tight = replace("[\"']|^[\\s,;]+|[\\s,;]+$|\\s*([=,:;+])\\s*", plain, "\\1");
    /* Items, and between them their separators. */
    g_auto(GStrv) parts =
        g_regex_split_simple("([,:;\\s]+)(?=[A-Za-z_][\\w.-]*=)", tight, G_REGEX_RAW, 0);
    g_auto(Reader) reader = {attributes};

    for (guint i = 0, count = g_strv_length(parts); i < count; i += 2)
        if (!take_item(&reader, i ? parts[i - 1] : ",", parts[i], error))
            return false;
    return memory_is_plain(&reader, error);
}

/* Gives the one chunk of a nodes= or select= a resource, in place of any that it has. */
static void move_in(struct attrs *attributes, const char *size, const char *resource)
{
    g_autofree char *old = g_strdup_printf("(^|:)%s=[^:]*", resource);
    g_autofree char *rest = replace(old, resource_asked(attributes, size), "");
    g_autofree char *value = g_strdup_printf("%s%s:%s=%s", *rest && *rest != ':' ? "" : "1", rest,
                                             resource, resource_asked(attributes, resource));

    set_resource(attributes, size, value);
    set_resource(attributes, resource, NULL);
}

static void settle_select(struct attrs *attributes)
{
    static const struct {
        const char *name;
        bool for_each_chunk; /* it could not be meant for the whole job */
    } movable[] = {{"ncpus"}, {"mem"}, {"ngpus"}, {"mpiprocs", true}, {"ompthreads", true}};
    const char *select = resource_asked(attributes, "select");
    g_autoptr(Request) request =
        select && !strchr(select, '+') ? request_from_select(NULL, select, NULL, NULL, NULL) : NULL;

    for (size_t i = 0; request && i < G_N_ELEMENTS(movable); i++)
        if (resource_asked(attributes, movable[i].name)
            && (request->node_count == 1 || movable[i].for_each_chunk))
            move_in(attributes, "select", movable[i].name);
}

static void warn_of_bytes(const char *name, const char *value)
{
    const struct attribute *row = attribute_find(&resource_attributes, name);
    int64_t bytes;

    if (row && row->type == TYPE_SIZE && parse_integer(value, 1, SUSPICIOUSLY_SMALL, &bytes))
        say_warning("%s=%s has no unit, so it is that many bytes. For megabytes, write %s=%smb",
                    name, value, name, value);
}

static void warn_of_bare_sizes(const struct attrs *attributes)
{
    g_auto(GStrv) options = g_strsplit_set(resource_asked(attributes, "select") ?: "", ":+", -1);

    ATTRS_FOREACH (each, attributes)
        if (attrs_member_of(each.name, "Resource_List"))
            warn_of_bytes(attrs_member_of(each.name, "Resource_List"), each.value);
    for (char **option = options; *option; option++) {
        g_auto(GStrv) pair = g_strsplit(*option, "=", 2);

        if (pair[0] && pair[1])
            warn_of_bytes(pair[0], pair[1]);
    }
}

bool resource_list_settle(struct attrs *attributes, GError **error)
{
    const char *ppn = resource_asked(attributes, "ppn");
    const char *nodes = resource_asked(attributes, "nodes");

    if (ppn && (!nodes || strchr(nodes, '+'))) {
        fail(error, PBSE_IVALREQ, "illegal -l value");
        return explain(
            error,
            "It is not clear which nodes ppn=%s is for. Put it after a colon, as in nodes=1:ppn=%s",
            ppn, ppn);
    }
    if (ppn)
        move_in(attributes, "nodes", "ppn");
    settle_select(attributes);
    warn_of_bare_sizes(attributes);
    return true;
}
