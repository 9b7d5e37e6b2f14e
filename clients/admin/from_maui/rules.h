/* How a setting becomes attributes. Each family of settings has a table of rules. */
#pragma once

#include "clients/admin/from_maui/plan.h"

struct rule;

/* A setting at the moment that it is carried over. */
struct transfer {
    struct plan *plan;
    struct object *object;
    struct setting *setting;
    const struct rule *rule;
};

/* One of the words that a setting takes. */
struct choice {
    const char *words; /* a list */
    const char *value; /* NULL if there is nothing to set */
    const char *loss;  /* what differs, or why there is no value */
};

struct rule {
    const char *names; /* a list, in which * is a wildcard */
    /* False if the setting is lost, which it has then said. */
    bool (*carry)(const struct transfer *transfer);
    const char *text; /* the attribute; for carry_nothing(), the reason */
    const struct choice *choices;
};

/* Whether a list of patterns has one for the name. */
bool names_match(const char *names, const char *name);
/* The first rule for a key or a parameter, or NULL. */
const struct rule *rule_for(const struct rule *rules, const char *name);
/* Without a rule, the setting is lost. */
bool rule_apply(const struct rule *rule, struct plan *plan, struct object *object,
                struct setting *setting);
/* The choice that has the word, in any case; or NULL. */
const struct choice *choice_for(const struct choice *choices, const char *word);
bool transfer_set(const struct transfer *transfer, const char *value);

bool carry_value(const struct transfer *transfer);
bool carry_choice(const struct transfer *transfer);
/* Maui's expressions for hosts, as a list of names and wildcards. */
bool carry_hosts(const struct transfer *transfer);
bool carry_nothing(const struct transfer *transfer);
/* For a setting that is read where it is needed. */
bool carry_elsewhere(const struct transfer *transfer);

/* NODEACCESSPOLICY's, for the server and for a queue. */
extern const struct choice access_policies[];
