/* Priority. Maui weighs a factor and then its component, and Capstan has one weight for both. */
#include <math.h>

#include "clients/admin/from_maui/families.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/policy.h"

#define MILLION 1e6
/* Below the most that the server takes. */
#define MOST_WEIGHT 999999999

static const char *const component_weights[COMPONENT_COUNT] = {
    [COMPONENT_CREDENTIALS] = "CREDWEIGHT,DIRECTSPECWEIGHT",
    [COMPONENT_FAIRSHARE] = "FSWEIGHT,FAIRSHAREWEIGHT",
    [COMPONENT_SIZE] = "RESWEIGHT,RESOURCEWEIGHT",
    [COMPONENT_SERVICE] = "SERVICEWEIGHT,SERVWEIGHT",
};

static const char *const factor_weights[FACTOR_COUNT] = {
    [FACTOR_PRIORITY + PRINCIPAL_USER] = "USERWEIGHT",
    [FACTOR_PRIORITY + PRINCIPAL_GROUP] = "GROUPWEIGHT",
    [FACTOR_PRIORITY + PRINCIPAL_ACCOUNT] = "ACCOUNTWEIGHT",
    [FACTOR_PRIORITY + PRINCIPAL_QUEUE] = "CLASSWEIGHT",
    [FACTOR_PRIORITY + PRINCIPAL_QOS] = "QOSWEIGHT",
    [FACTOR_JOB] = "USERPRIOWEIGHT",
    [FACTOR_FAIRSHARE + PRINCIPAL_USER] = "FSUSERWEIGHT,UFSWEIGHT",
    [FACTOR_FAIRSHARE + PRINCIPAL_GROUP] = "FSGROUPWEIGHT,GFSWEIGHT",
    [FACTOR_FAIRSHARE + PRINCIPAL_ACCOUNT] = "FSACCOUNTWEIGHT,AFSWEIGHT",
    [FACTOR_FAIRSHARE + PRINCIPAL_QUEUE] = "FSCLASSWEIGHT",
    [FACTOR_FAIRSHARE + PRINCIPAL_QOS] = "FSQOSWEIGHT",
    [FACTOR_NODES] = "NODEWEIGHT",
    [FACTOR_CPUS] = "PROCWEIGHT",
    [FACTOR_MEMORY] = "MEMWEIGHT",
    [FACTOR_WALLTIME] = "WALLTIMEWEIGHT",
    [FACTOR_CPU_SECONDS] = "PSWEIGHT",
    [FACTOR_QUEUE_TIME] = "QUEUETIMEWEIGHT",
    [FACTOR_XFACTOR] = "XFACTORWEIGHT",
};

/* A component's cap applies before its weight in Maui, and after it in Capstan. */
static const struct cap {
    const char *name;
    const char *attribute;
    enum component component; /* COMPONENT_COUNT for a factor's */
} caps[] = {
    {"QUEUETIMECAP", "cap_queue_time", COMPONENT_COUNT},
    {"XFACTORCAP", "cap_xfactor", COMPONENT_COUNT},
    {"FSCAP", "cap_fairshare", COMPONENT_FAIRSHARE},
    {"RESCAP", "cap_size", COMPONENT_SIZE},
};

struct weight {
    double value;
    struct setting *source; /* NULL for a default */
};

struct weights {
    struct weight components[COMPONENT_COUNT];
    struct weight factors[FACTOR_COUNT];
    struct weight caps[G_N_ELEMENTS(caps)];
    struct weight equivalents; /* a job's largest share of any resource, in CPUs */
};

bool weights_include(const struct setting *setting)
{
    return !setting->key && names_match("*WEIGHT,*CAP", setting->parameter);
}

static struct weight *weight_named(struct weights *weights, const char *name)
{
    for (enum component each = 0; each < COMPONENT_COUNT; each++)
        if (list_contains(component_weights[each], name))
            return &weights->components[each];
    for (enum factor each = 0; each < FACTOR_COUNT; each++)
        if (list_contains(factor_weights[each], name))
            return &weights->factors[each];
    for (size_t i = 0; i < G_N_ELEMENTS(caps); i++)
        if (text_equal(caps[i].name, name))
            return &weights->caps[i];
    return text_equal(name, "PEWEIGHT") ? &weights->equivalents : NULL;
}

/* What Capstan lacks is no loss while it is 0. */
static void read_weight(struct weights *weights, struct setting *setting)
{
    struct weight *weight = weight_named(weights, setting->parameter);
    char *end;
    double value = g_ascii_strtod(setting->value, &end);

    if (end == setting->value || *end || !(fabs(value) <= G_MAXINT32))
        setting_omit(setting, "it takes a number, of at most %d", G_MAXINT32);
    else if (*setting->index && !text_equal(setting->index, "0"))
        setting_omit(setting, "Capstan has one set of weights, for all partitions");
    else if (weight)
        *weight = (struct weight){value, setting};
    else if (value != 0)
        setting_omit(setting, "Capstan's priority has no such %s",
                     g_str_has_suffix(setting->parameter, "CAP") ? "cap" : "factor");
}

static double product_of(const struct weights *weights, enum factor factor)
{
    double extra = factor == FACTOR_CPUS ? weights->equivalents.value : 0;

    return (weights->factors[factor].value + extra)
         * weights->components[factor_component(factor)].value;
}

static double cap_of(const struct weights *weights, size_t index)
{
    enum component component = caps[index].component;

    return weights->caps[index].value
         * (component == COMPONENT_COUNT ? 1 : fabs(weights->components[component].value));
}

/* Dividing all weights by one number changes no order. */
static double scale_to_fit(const struct weights *weights)
{
    double most = 0;

    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
        most = fmax(most, fabs(product_of(weights, factor)));
    return most > MOST_WEIGHT ? pow(10, ceil(log10(most / MOST_WEIGHT))) : 1;
}

static bool set_number(struct plan *plan, struct setting *source, const char *attribute,
                       double number)
{
    g_autofree char *text = format_decimal(llround(fmin(number, MOST_WEIGHT) * MILLION));

    return object_set(plan->server, source, attribute, text);
}

static void set_weight(struct plan *plan, const struct weights *weights, enum factor factor,
                       double scale)
{
    g_autofree char *attribute = g_strconcat("weight_", factor_name(factor), NULL);
    struct setting *source =
        weights->factors[factor].source ?: weights->components[factor_component(factor)].source;

    if (!set_number(plan, source, attribute, product_of(weights, factor) / scale))
        attrs_set(&plan->server->values, attribute, "0");
}

void weights_carry(struct plan *plan)
{
    struct weights weights = {.factors[FACTOR_QUEUE_TIME] = {1}};

    for (enum component each = 0; each < COMPONENT_COUNT; each++)
        weights.components[each].value = 1;
    for (guint i = 0; i < plan->settings->len; i++)
        if (weights_include(plan->settings->pdata[i]))
            read_weight(&weights, plan->settings->pdata[i]);

    double scale = scale_to_fit(&weights);

    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
        set_weight(plan, &weights, factor, scale);
    for (size_t i = 0; i < G_N_ELEMENTS(caps); i++)
        if (cap_of(&weights, i) > 0)
            set_number(plan, weights.caps[i].source, caps[i].attribute,
                       cap_of(&weights, i) / (caps[i].component == COMPONENT_COUNT ? 1 : scale));
    if (weights.equivalents.value != 0)
        setting_qualify(weights.equivalents.source,
                        "it is added to weight_cpus, so memory does not count");
}
