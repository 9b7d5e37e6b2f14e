#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

#define FLAG_JSON FLAG_LONG_ONLY

static const struct program program = {
    "pbs_stats",
    "[--json] [-i SECONDS] [-s SERVER]",
    "Show what the server has done since it started, and how long that took.",
    (const struct flag[]){
        {'i', "SECONDS", "wait so long, and show only what it has done meanwhile"},
        {'s', "SERVER", "the server to ask"},
        {FLAG_JSON, NULL, "print JSON, with each histogram's buckets", "json"},
        {0},
    },
};

#define EACH_STATISTIC(each, all)                                                                  \
    for (struct statistic *each = (all)->list.list_val; /* NOLINT(bugprone-macro-parentheses) */   \
         (each) < (all)->list.list_val + (all)->list.list_len; (each)++)

static void subtract_one(struct statistic *later, const struct statistic *earlier)
{
    u_int kept = 0;

    later->count -= earlier->count;
    later->sum -= earlier->sum;
    for (u_int i = 0; i < later->buckets.buckets_len; i++) {
        struct bucket bucket = later->buckets.buckets_val[i];

        for (u_int j = 0; j < earlier->buckets.buckets_len; j++)
            if (earlier->buckets.buckets_val[j].most == bucket.most)
                bucket.count -= earlier->buckets.buckets_val[j].count;
        if (bucket.count)
            later->buckets.buckets_val[kept++] = bucket;
    }
    later->buckets.buckets_len = kept;
}

static bool subtract(struct statistics *later, const struct statistics *earlier, GError **error)
{
    if (later->since_us != earlier->since_us)
        return fail(error, PBSE_SYSTEM,
                    "the server has restarted meanwhile, and counts from 0 again");
    EACH_STATISTIC (each, later)
        EACH_STATISTIC (old, earlier)
            if (each->kind != STATISTIC_GAUGE && text_equal(each->name, old->name)
                && text_equal(each->label, old->label))
                subtract_one(each, old);
    return true;
}

static char *title_of(const struct statistic *statistic)
{
    g_autofree char *title =
        g_strconcat(statistic->name, *statistic->label ? "." : "", statistic->label, NULL);

    return text_printable(title);
}

/* What so many percent of the values do not exceed. */
static uint64_t percentile(const struct statistic *histogram, uint64_t percent)
{
    uint64_t seen = 0;

    for (u_int i = 0; i < histogram->buckets.buckets_len; i++) {
        seen += histogram->buckets.buckets_val[i].count;
        if (seen * 100 >= histogram->count * percent)
            return histogram->buckets.buckets_val[i].most;
    }
    return 0;
}

static void print_table(const struct statistics *all)
{
    printf("%-34s %11s %8s %8s %8s %8s\n", "Name", "Count", "Mean", "Median", "99%", "Most");
    EACH_STATISTIC (each, all) {
        g_autofree char *title = title_of(each);

        printf("%-34s %11" PRIu64, title, each->count);
        if (each->kind == STATISTIC_HISTOGRAM && each->count)
            printf(" %8" PRIu64 " %8" PRIu64 " %8" PRIu64 " %8" PRIu64, each->sum / each->count,
                   percentile(each, 50), percentile(each, 99), percentile(each, 100));
        putchar('\n');
    }
}

static json_t *json_of_histogram(const struct statistic *histogram)
{
    json_t *buckets = json_array();

    for (u_int i = 0; i < histogram->buckets.buckets_len; i++)
        json_array_append_new(buckets,
                              json_pack("[II]", (json_int_t)histogram->buckets.buckets_val[i].most,
                                        (json_int_t)histogram->buckets.buckets_val[i].count));
    return json_pack("{sIsIso}", "count", (json_int_t)histogram->count, "sum",
                     (json_int_t)histogram->sum, "buckets", buckets);
}

static void print_json(const struct statistics *all)
{
    json_auto_t *document = json_object();

    EACH_STATISTIC (each, all) {
        g_autofree char *title = title_of(each);

        json_object_set_new(document, title,
                            each->kind == STATISTIC_HISTOGRAM
                                ? json_of_histogram(each)
                                : json_integer((json_int_t)each->count));
    }
    json_dumpf(document, stdout, 0);
    putchar('\n');
}

static bool read_over(struct client *client, gint64 seconds, struct statistics *all, GError **error)
{
    g_auto(statistics) earlier = {0};

    if (seconds && !call_server(client, MSG_STATISTICS, &(struct attrs){0}, &earlier, error))
        return false;
    g_usleep((gulong)seconds * G_USEC_PER_SEC);
    return call_server(client, MSG_STATISTICS, &(struct attrs){0}, all, error)
        && (!seconds || subtract(all, &earlier, error));
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    gint64 seconds = cli_number(&program, &arguments, 'i', 1, G_MAXINT32, 0);
    g_auto(Servers) servers = {0};
    g_auto(statistics) all = {0};
    g_autoptr(GError) error = NULL;

    if (arguments.operand_count)
        cli_misuse(&program, "unexpected argument '%s'", arguments.operands[0]);

    struct client *client = servers_get(&servers, arguments_value(&arguments, 's'), &error);

    if (!client || !read_over(client, seconds, &all, &error)) {
        say_error(error);
        return EXIT_FAILURE;
    }
    (arguments_have(&arguments, FLAG_JSON) ? print_json : print_table)(&all);
    return cli_finish(EXIT_SUCCESS);
}
