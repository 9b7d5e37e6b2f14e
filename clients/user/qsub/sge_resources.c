#include "clients/user/qsub/sge_resources.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"
#include "lib/model/request.h"

#define MOST_BYTES (INT64_C(1) << 60)
#define UNHEEDED                                                                                   \
    "s_vmem,s_cpu,h_data,s_data,h_stack,s_stack,h_core,s_core,s_fsize,s_rss,arch,a,num_proc,mem_"  \
    "total"

/* SECONDS or HOURS:MINUTES:SECONDS, where a field may be empty. */
static char *read_time(const char *text)
{
    g_auto(GStrv) fields = g_strsplit(text, ":", -1);
    int64_t seconds = 0;

    if (g_strv_length(fields) != 1 && g_strv_length(fields) != 3)
        return NULL;
    for (char **field = fields; *field; field++) {
        int64_t count = 0;

        if (**field && !parse_integer(*field, 0, G_MAXINT32, &count))
            return NULL;
        seconds = seconds * 60 + count;
    }
    return format_duration(seconds);
}

/* K, M, G and T are powers of 1024, and in lower case of 1000. */
static char *read_size(const char *text)
{
    static const char units[] = "kmgt";
    size_t length = strspn(text, "0123456789.");
    g_autofree char *number = g_strndup(text, length);
    const char *unit = text[length] ? strchr(units, g_ascii_tolower(text[length])) : NULL;
    char *end;
    double bytes = g_ascii_strtod(number, &end);

    if (!length || *end || text[length + (unit != NULL)])
        return NULL;
    for (const char *step = units; unit && step <= unit; step++)
        bytes *= g_ascii_isupper(text[length]) ? 1024 : 1000;
    return bytes <= (double)MOST_BYTES ? format_size((int64_t)bytes) : NULL;
}

static char *read_count(const char *text)
{
    return parse_integer(text, 0, G_MAXINT32, &(int64_t){0}) ? g_strdup(text) : NULL;
}

static char *read_access(const char *text)
{
    bool alone;

    return parse_boolean(text, &alone) ? g_strdup(alone ? "singlejob" : "shared") : NULL;
}

static char *read_hosts(const char *text)
{
    g_autofree char *hosts = g_strdelimit(g_strdup(text), "()", ' ');

    return text_is_word(g_strstrip(hosts), "-_.*|")
             ? g_strdelimit(g_steal_pointer(&hosts), "|", '+')
             : NULL;
}

#define A_TIME read_time, "seconds, or HOURS:MINUTES:SECONDS"
#define A_SIZE read_size, "a size such as 512M or 1.5G"

static const struct translation {
    const char *names;
    const char *resource; /* the server's; or with a dash, one that is settled last */
    char *(*read)(const char *text);
    const char *rule;
} translations[] = {
    {"h_rt", "walltime", A_TIME},
    {"s_rt", "-s_rt", A_TIME},
    {"h_cpu", "cput", A_TIME},
    {"h_vmem", "h_vmem", A_SIZE},
    {"h_rss,m_mem_free", "pmem", A_SIZE},
    {"mem_free,mf,virtual_free,vf", "-mem_free", A_SIZE},
    {"h_fsize", "file", A_SIZE},
    {"gpu,gpus,ngpus", "gpus", read_count, "a whole number"},
    {"exclusive,excl", "naccesspolicy", read_access, "true or false"},
    {"hostname,h", "hostlist", read_hosts, "names joined by |, in which * is a wildcard"},
    {"qname,q", "-q", g_strdup, "a queue"},
};

static bool translate(struct sge_job *job, const struct translation *translation, const char *name,
                      const char *text, GError **error)
{
    bool is_unlimited = g_ascii_strcasecmp(text, "infinity") == 0;
    g_autofree char *value = is_unlimited ? NULL : translation->read(text);

    if (!value && !is_unlimited) {
        fail(error, PBSE_BADATVAL, "attribute \"%s\" has an invalid value: \"%s\"", name, text);
        return explain(error, "%s takes %s", name, translation->rule);
    }
    if (*translation->resource == '-')
        attrs_set(&job->options, translation->resource, value);
    else
        attrs_set_member(&job->attributes, "Resource_List", translation->resource, value);
    return true;
}

static bool refuse_pbs_resource(const char *name, GError **error)
{
    fail(error, PBSE_UNKRESC, "unknown resource \"%s\"", name);
    return explain(error,
                   "%s is PBS's. In Grid Engine's dialect, ask for time with -l h_rt=, for "
                   "memory with -l h_vmem= or mem_free=, and for CPUs with -pe",
                   name);
}

static bool read_item(struct sge_job *job, const char *item, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(item, "=", 2);
    const char *name = pair[0];
    const char *text = pair[1] ?: "true";
    const char *features = resource_asked(&job->attributes, "feature");

    for (size_t i = 0; i < G_N_ELEMENTS(translations); i++)
        if (list_contains(translations[i].names, name))
            return translate(job, &translations[i], name, text, error);
    if (!text_is_word(name, "-_."))
        return fail(error, PBSE_UNKRESC, "unknown resource \"%s\"", name);
    if (list_contains(UNHEEDED, name))
        say_warning("-l %s has no effect: Capstan does not act on it", name);
    else if (attribute_find(&resource_attributes, name))
        return refuse_pbs_resource(name, error);
    else if (g_ascii_strcasecmp(text, "true") == 0)
        attrs_setf(&job->attributes, "Resource_List.feature", "%s%s%s", features ?: "",
                   features ? ":" : "", name);
    else
        attrs_set_member(&job->attributes, "Resource_List", name, text);
    return true;
}

bool sge_resources_read(struct sge_job *job, const char *list, GError **error)
{
    g_autofree char *blanked = g_strdelimit(g_strdup(list), ",", ' ');
    g_auto(GStrv) items = text_words(blanked);

    for (char **item = items; *item; item++)
        if (!read_item(job, *item, error))
            return false;
    return *items || fail(error, PBSE_IVALREQ, "option -l needs RESOURCES");
}

static void settle_soft_time(struct sge_job *job)
{
    bool has_limit = resource_asked(&job->attributes, "walltime") != NULL;

    if (!sge_said(job, "-s_rt"))
        return;
    say_warning("-l s_rt sends no SIGUSR1%s",
                has_limit ? ", and so has no effect" : "; it is taken for h_rt");
    if (!has_limit)
        attrs_set(&job->attributes, "Resource_List.walltime", sge_said(job, "-s_rt"));
}

static int64_t bytes_in(const char *size)
{
    int64_t bytes;

    return size && parse_size(size, &bytes) ? bytes : 0;
}

/* What is set aside for a job is also its limit, which must not be below the one that it named. */
static void settle_free_memory(struct sge_job *job)
{
    int64_t wanted = bytes_in(sge_said(job, "-mem_free"));
    int64_t limit = bytes_in(resource_asked(&job->attributes, "pmem")
                                 ?: resource_asked(&job->attributes, "h_vmem"));

    if (wanted)
        attrs_take(&job->attributes, "Resource_List.pmem", format_size(MAX(wanted, limit)));
}

/* A job is in one queue, which is the first that is named. A host group, @NAME, is a property. */
static char *settle_queue(struct sge_job *job)
{
    g_auto(GStrv) entries = g_strsplit(sge_said(job, "-q") ?: "*", ",", -1);
    g_autofree char *queue = g_strndup(*entries ?: "", strcspn(*entries ?: "", "@"));
    g_autoptr(GString) hosts = g_string_new(NULL);
    bool anywhere = false;

    for (char **entry = entries; *entry; entry++) {
        const char *at = strchrnul(*entry, '@');
        g_autofree char *name = g_strndup(*entry, (gsize)(at - *entry));

        if (!text_equal(name, queue))
            say_warning("-q %s has no effect: a job goes to the first queue that is named", *entry);
        else if (*at)
            g_string_append_printf(hosts, "%s%s", hosts->len ? "+" : "", at + strspn(at, "@"));
        else
            anywhere = true;
    }

    const char *asked = resource_asked(&job->attributes, "hostlist");

    if (hosts->len && !anywhere)
        attrs_setf(&job->attributes, "Resource_List.hostlist", "%s%s%s", asked ?: "",
                   asked ? ":" : "", hosts->str);
    return g_strdup(text_equal(queue, "*") ? "" : queue);
}

char *sge_resources_settle(struct sge_job *job)
{
    settle_soft_time(job);
    settle_free_memory(job);
    return settle_queue(job);
}
