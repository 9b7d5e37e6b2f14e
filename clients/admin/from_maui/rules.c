#include "clients/admin/from_maui/rules.h"

#include "clients/admin/from_maui/hosts.h"
#include "lib/base/text.h"

const struct choice access_policies[] = {
    {"SHARED", "shared"},
    {"SINGLEJOB,DEDICATED", "singlejob"},
    {"SINGLETASK", "singletask",
     "a job has its nodes to itself, but may have several tasks on one"},
    {"SINGLEUSER", NULL, "a node is either shared by all users or kept for one job"},
    {0},
};

bool names_match(const char *names, const char *name)
{
    g_auto(GStrv) patterns = g_strsplit(names, ",", -1);

    for (char **pattern = patterns; *pattern; pattern++)
        if (text_matches(*pattern, name))
            return true;
    return false;
}

const struct rule *rule_for(const struct rule *rules, const char *name)
{
    for (; rules->names; rules++)
        if (names_match(rules->names, name))
            return rules;
    return NULL;
}

bool rule_apply(const struct rule *rule, struct plan *plan, struct object *object,
                struct setting *setting)
{
    if (!rule)
        return setting_omit(setting, "Capstan has nothing like it, or it is misspelt");
    if (!*setting->value && rule->carry != carry_nothing)
        return setting_omit(setting, "it has no value");
    return rule->carry(&(struct transfer){plan, object, setting, rule});
}

const struct choice *choice_for(const struct choice *choices, const char *word)
{
    g_autofree char *upper = g_ascii_strup(word, -1);

    for (; choices->words; choices++)
        if (names_match(choices->words, upper))
            return choices;
    return NULL;
}

static bool refuse_word(const struct transfer *transfer)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (const struct choice *choice = transfer->rule->choices; choice->words; choice++)
        if (!choice->loss)
            g_string_append_printf(known, "%s %.*s", known->len ? "," : "",
                                   (int)strcspn(choice->words, ","), choice->words);
    return setting_omit(transfer->setting, "Capstan has only%s", known->str);
}

bool transfer_set(const struct transfer *transfer, const char *value)
{
    return object_set(transfer->object, transfer->setting, transfer->rule->text, value);
}

bool carry_value(const struct transfer *transfer)
{
    return transfer_set(transfer, transfer->setting->value);
}

bool carry_choice(const struct transfer *transfer)
{
    const struct choice *choice = choice_for(transfer->rule->choices, transfer->setting->value);

    if (!choice)
        return refuse_word(transfer);
    if (!choice->value)
        return !choice->loss || setting_omit(transfer->setting, "%s", choice->loss);
    if (choice->loss)
        setting_qualify(transfer->setting, "%s", choice->loss);
    return transfer_set(transfer, choice->value);
}

bool carry_hosts(const struct transfer *transfer)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *hosts = hosts_expand(transfer->setting->value, &error);

    if (!hosts)
        return setting_omit(transfer->setting, "%s", error->message);
    return transfer_set(transfer, hosts);
}

bool carry_nothing(const struct transfer *transfer)
{
    return setting_omit(transfer->setting, "%s", transfer->rule->text);
}

bool carry_elsewhere(const struct transfer *transfer)
{
    return true;
}
