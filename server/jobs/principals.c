#include "server/jobs/principals.h"

#include "lib/base/text.h"
#include "lib/base/units.h"

#define KEY_USAGE "usage"
#define KEY_TOTAL "total"
/* Users name accounts as they please, and a name becomes a key in the store. */
#define LONGEST_NAME 200

static void free_principal(void *data)
{
    struct principal *principal = data;

    meter_clear(&principal->meter);
    g_hash_table_unref(principal->nodes);
    g_free(principal->name);
    g_free(principal);
}

static int compare_keys(const void *a, const void *b, void *unused)
{
    return strcmp(a, b);
}

void principals_init(struct principals *principals, struct config *config)
{
    *principals =
        (struct principals){config, g_tree_new_full(compare_keys, NULL, g_free, free_principal),
                            .unstored = g_hash_table_new(NULL, NULL)};
}

void principals_clear(struct principals *principals)
{
    g_tree_unref(principals->by_key);
    g_hash_table_unref(principals->unstored);
    meter_clear(&principals->total);
}

static const char *own_setting(const struct config *config, enum principal_kind kind,
                               const char *name, const char *attribute)
{
    static const enum object_kind objects[] = {OBJECT_USER, OBJECT_GROUP, OBJECT_ACCOUNT,
                                               OBJECT_QUEUE, OBJECT_QOS};
    const struct queue *queue =
        kind == PRINCIPAL_QUEUE ? config_find_queue(config, name, NULL) : NULL;
    const struct attrs *settings = kind != PRINCIPAL_QUEUE
                                     ? catalogue_find(&config->catalogue, objects[kind], name, NULL)
                                 : queue ? &queue->attributes
                                         : NULL;

    return settings ? attrs_get(settings, attribute) : NULL;
}

const char *principal_setting(const struct config *config, enum principal_kind kind,
                              const char *name, const char *attribute)
{
    return own_setting(config, kind, name, attribute)
             ?: own_setting(config, kind, DEFAULT_PRINCIPAL, attribute);
}

static const char *setting(const struct config *config, const struct principal *principal,
                           const char *attribute)
{
    return principal_setting(config, principal->kind, principal->name, attribute) ?: "";
}

static void read_settings(const struct config *config, struct principal *principal)
{
    static const char *const limits[LIMITED_COUNT] = {"job_limit", "cpu_limit", "node_limit"};
    const char *flags = setting(config, principal, "flags");

    principal->priority = (int)g_ascii_strtoll(setting(config, principal, "Priority"), NULL, 10);
    if (!target_parse(setting(config, principal, "fairshare_target"), &principal->target))
        principal->target = (struct target){0};
    for (int i = 0; i < LIMITED_COUNT; i++)
        if (!limit_parse(setting(config, principal, limits[i]), &principal->limits[i]))
            principal->limits[i] = (struct limit){INT64_MAX, INT64_MAX};
    principal->preemptor = list_contains(flags, "preemptor");
    principal->preemptee = list_contains(flags, "preemptee");
    principal->no_backfill = list_contains(flags, "no_backfill");
    principal->no_reservation = list_contains(flags, "no_reservation");
}

static char *key_of(enum principal_kind kind, const char *name)
{
    return g_strdup_printf("%s.%.*s", principal_kind_name(kind), LONGEST_NAME, name);
}

struct principal *principal_named(struct principals *principals, enum principal_kind kind,
                                  const char *name)
{
    g_autofree char *key = key_of(kind, name);
    struct principal *principal = g_tree_lookup(principals->by_key, key);

    if (!principal) {
        principal = g_new(struct principal, 1);
        *principal =
            (struct principal){kind, g_strdup(name), .nodes = g_hash_table_new(NULL, NULL)};
        read_settings(principals->config, principal);
        principals->has_preemptor |= principal->preemptor;
        g_tree_insert(principals->by_key, g_steal_pointer(&key), principal);
    }
    return principal;
}

static void advance(const struct principals *principals, struct meter *meter)
{
    meter_advance(meter, &principals->config->policy.metering, principals->config->world->now_ms);
}

/* The jobs that ran when it was stored ran on while the server was down, and are about to be
 * loaded and charged anew. */
static void load_meter(struct principals *principals, struct meter *meter,
                       const struct attrs *stored)
{
    meter_read(meter, stored);
    advance(principals, meter);
    meter->cpus = 0;
    principals->is_metering = principals->config->policy.metering.depth > 0;
}

bool principals_load(struct principals *principals, const char *key, const struct attrs *stored)
{
    const char *whose = attrs_member_of(key, KEY_USAGE);

    if (text_equal(whose, KEY_TOTAL))
        load_meter(principals, &principals->total, stored);
    for (enum principal_kind kind = 0; whose && kind < PRINCIPAL_KINDS; kind++) {
        const char *name = attrs_member_of(whose, principal_kind_name(kind));
        struct principal *principal = name ? principal_named(principals, kind, name) : NULL;

        if (principal) {
            load_meter(principals, &principal->meter, stored);
            principal->last_runs_s[0] = attrs_get_number(stored, "last_run", 0);
            principal->last_runs_s[1] = attrs_get_number(stored, "run_before", 0);
        }
    }
    return whose != NULL;
}

void principals_refresh(struct principals *principals)
{
    const struct config *config = principals->config;
    bool starts_metering = config->policy.metering.depth && !principals->is_metering;

    if (principals->config_epoch == config->epoch)
        return;
    principals->config_epoch = config->epoch;
    principals->is_metering = config->policy.metering.depth > 0;
    principals->has_preemptor = false;
    if (starts_metering)
        principals->total.read_ms = config->world->now_ms;
    for (GTreeNode *at = g_tree_node_first(principals->by_key); at; at = g_tree_node_next(at)) {
        struct principal *principal = g_tree_node_value(at);

        read_settings(config, principal);
        principals->has_preemptor |= principal->preemptor;
        if (starts_metering) {
            principal->meter.read_ms = config->world->now_ms;
            g_hash_table_add(principals->unstored, principal);
        }
    }
}

static void store(const struct principals *principals, const char *whose, const struct meter *meter,
                  struct record *stored)
{
    g_autofree char *key = g_strconcat(KEY_USAGE ".", whose, NULL);

    meter_write(meter, &stored->attributes);
    batch_put_record(principals->config->world->batch, TABLE_SETTINGS, key_from_text(key), stored);
}

void principals_store(struct principals *principals)
{
    g_auto(record) total = {0};

    if (!g_hash_table_size(principals->unstored))
        return;
    SET_FOREACH (struct principal, principal, principals->unstored) {
        g_autofree char *whose = key_of(principal->kind, principal->name);
        g_auto(record) stored = {0};

        if (principal->last_runs_s[0]) {
            attrs_set_number(&stored.attributes, "last_run", principal->last_runs_s[0]);
            attrs_set_number(&stored.attributes, "run_before", principal->last_runs_s[1]);
        }
        store(principals, whose, &principal->meter, &stored);
    }
    store(principals, KEY_TOTAL, &principals->total, &total);
    g_hash_table_remove_all(principals->unstored);
}

static void count_share(struct principal *principal, const struct share *share, int sign)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(principal->nodes, share->node)) + sign;

    principal->cpus += sign * share->amounts.of[METRIC_CPUS];
    if (count)
        g_hash_table_insert(principal->nodes, share->node, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(principal->nodes, share->node);
}

void principals_count(const struct party *party, const GPtrArray *shares, int sign)
{
    EACH_PRINCIPAL (principal, party) {
        principal->jobs += sign;
        for (guint i = 0; i < shares->len; i++)
            count_share(principal, shares->pdata[i], sign);
    }
}

/* Fractions of a CPU that were added need not cancel exactly. */
static void charge(const struct principals *principals, struct meter *meter, double cpus)
{
    advance(principals, meter);
    meter->cpus = meter->cpus + cpus > 1e-6 ? meter->cpus + cpus : 0;
}

void principals_charge(struct principals *principals, const struct party *party, double cpus)
{
    charge(principals, &principals->total, cpus);
    EACH_PRINCIPAL (principal, party) {
        charge(principals, &principal->meter, cpus);
        if (principals->is_metering)
            g_hash_table_add(principals->unstored, principal);
    }
}

void principals_note_run(struct principals *principals, const struct party *party, int64_t seconds)
{
    struct principal *user = party->principals[PRINCIPAL_USER];

    user->last_runs_s[1] = user->last_runs_s[0];
    user->last_runs_s[0] = MAX(seconds, 1);
    if (principals->config->policy.predicts)
        g_hash_table_add(principals->unstored, user);
}

double principal_usage(struct principals *principals, struct principal *principal)
{
    const struct meter_rules *rules = &principals->config->policy.metering;
    const struct config *config = principals->config;

    if (principal->usage_ms == config->world->now_ms && principal->usage_epoch == config->epoch)
        return principal->usage;
    advance(principals, &principals->total);
    advance(principals, &principal->meter);

    double total = meter_decayed(&principals->total, rules);

    principal->usage_ms = config->world->now_ms;
    principal->usage_epoch = config->epoch;
    return principal->usage = total > 0 ? 100 * meter_decayed(&principal->meter, rules) / total : 0;
}

void principal_describe(struct principals *principals, struct principal *principal,
                        struct attrs *derived)
{
    const struct meter_rules *rules = &principals->config->policy.metering;
    struct meter *meter = principal ? &principal->meter : &principals->total;
    GString *windows = g_string_new(NULL);

    advance(principals, meter);
    for (int age = 0; age < rules->depth; age++)
        g_string_append_printf(windows, "%s%.3f", age ? "," : "", meter_window(meter, rules, age));
    attrs_take(derived, "windows", g_string_free(windows, !windows->len));
    attrs_take(
        derived, "usage",
        format_decimal(
            (int64_t)(1e6 * (principal ? principal_usage(principals, principal) : 100) + 0.5)));
    if (principal)
        attrs_set(derived, "fairshare_target",
                  principal_setting(principals->config, principal->kind, principal->name,
                                    "fairshare_target"));
}
