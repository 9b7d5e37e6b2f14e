/* Attribute tables: one for each kind of object, and one for resources. Validation, rights,
 * listings, XML and the attribute man pages all derive from them.
 *
 * A value is always held in its canonical spelling. Listings follow the order of the rows. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/attrs.h"

/* Each role may do all that those before it may. */
enum role {
    ROLE_USER,
    ROLE_OPERATOR,
    ROLE_MANAGER,
    ROLE_NOBODY
};

enum attribute_type {
    TYPE_TEXT,     /* one line */
    TYPE_BYTES,    /* anything but NUL */
    TYPE_WORD,     /* no blanks */
    TYPE_BOOLEAN,  /* True or False */
    TYPE_COUNT,    /* a whole number from `min` up */
    TYPE_INTEGER,  /* a whole number from `min` to `max` */
    TYPE_DECIMAL,  /* a number with decimals, from `min` to `max` millionths */
    TYPE_SECONDS,  /* a duration, shown in seconds; at least `min` */
    TYPE_DURATION, /* a duration, shown as HH:MM:SS; from `min` to any `max` */
    TYPE_SIZE,     /* such as 512mb */
    TYPE_TIME,     /* seconds since the epoch, shown as a date */
    TYPE_CHOICE,   /* one of `choices` */
    TYPE_LETTERS,  /* some of the letters in `choices`, or n for none */
    TYPE_LIST,     /* words, separated by commas */
    TYPE_LABELS,   /* a list of node properties */
    TYPE_PATH,     /* [HOST:]/absolute/path */
    TYPE_FILE,     /* /absolute/path */
    TYPE_SHELLS,   /* a list of /absolute/path[@HOST] */
    TYPE_UMASK,    /* octal */
    TYPE_NODES,    /* as in nodes=2:ppn=4 */
    TYPE_SELECT,   /* as in select=2:ncpus=4 */
    TYPE_PLACE,    /* as in place=scatter:excl */
    TYPE_LIMIT,    /* see lib/model/policy.h for these three */
    TYPE_TARGET,
    TYPE_DAYS,
    TYPE_AMOUNT, /* see lib/model/slots.h for these five */
    TYPE_SLOT_NAME,
    TYPE_SLOT,
    TYPE_SLOTS,
    TYPE_VECTOR,
    TYPE_CONSUMER,  /* a path in a resource plan's tree, such as finance/risk */
    TYPE_MAP,       /* NAME.KEY for any keys; `entry` has the types of a key and of a value */
    TYPE_RESOURCES, /* NAME.RESOURCE for each resource; only those in `choices`, if that is set */
    TYPE_VARIABLES, /* NAME.VARIABLE for each variable of an environment */
};

enum attribute_flag {
    ATTRIBUTE_WHILE_RUNNING = 1 << 0, /* may be changed after the job has started */
    ATTRIBUTE_AT_SUBMISSION = 1 << 1, /* may be given only when the job is submitted */
    ATTRIBUTE_FOR_OPERATORS = 1 << 2, /* shown only to operators and managers */
    ATTRIBUTE_FOR_OWNER = 1 << 3,     /* shown only to the job's owner and managers */
    ATTRIBUTE_INERT = 1 << 4,         /* kept and shown, with a warning that it has no effect */
    ATTRIBUTE_ON_REQUEST = 1 << 5,    /* listed only when it is asked for by name */
    ATTRIBUTE_UNCOUNTED = 1 << 6,     /* a consumable resource of which no amount is set */
    ATTRIBUTE_AS_OWNER = 1 << 7,   /* steers what is run, read or written with the owner's rights */
    ATTRIBUTE_REFUSED = 1 << 8,    /* inert, and would restrict users: takes only its `choices` */
    ATTRIBUTE_DUMPED = 1 << 9,     /* read-only, but in dumps: setting it gets a warning */
    ATTRIBUTE_BY_ENTITY = 1 << 10, /* a list of such values; see entity_limits.h */
};

struct attribute {
    const char *name;
    enum attribute_type type;
    enum role setter; /* the least role that may set it */
    const char *help;
    const char *fallback; /* its value when unset, or NULL */
    unsigned flags;
    const char *choices;
    int64_t min;
    int64_t max;
    const char *unheeded; /* resources besides `choices` that are kept as text, without effect */
    const struct attribute *entry;
};

struct attribute_table {
    const char *object;
    const struct attribute *rows;
    size_t count;
    const struct attribute_table *site_resources; /* from qmgr's create resource, or NULL */
};

extern const struct attribute_table server_attributes;
extern const struct attribute_table queue_attributes;
extern const struct attribute_table node_attributes;
extern const struct attribute_table job_attributes;
extern const struct attribute_table resource_attributes;
extern const struct attribute_table definition_attributes; /* of a site's own resource */
extern const struct attribute_table scheduler_attributes;
extern const struct attribute_table hook_attributes;
extern const struct attribute_table user_attributes;
extern const struct attribute_table group_attributes;
extern const struct attribute_table account_attributes;
extern const struct attribute_table qos_attributes;
extern const struct attribute_table reservation_attributes;
extern const struct attribute_table share_attributes;
extern const struct attribute_table resource_plan_attributes;

/* An attribute, or one resource of it. */
struct field {
    const struct attribute *attribute;
    const struct attribute *typed; /* the resource's row if one is named, else the attribute's */
    char *name;                    /* in canonical spelling */
};

/* Whether its values are kept as NAME.MEMBER. */
bool attribute_has_members(const struct attribute *row);
/* The row for a name in any case, with or without a ".RESOURCE" ending; or NULL. */
const struct attribute *attribute_find(const struct attribute_table *table, const char *name);
/* The value in `values`, else the table's default, else NULL. */
const char *attribute_value(const struct attribute_table *table, const struct attrs *values,
                            const char *name);
/* The same as a number (see value_magnitude), or `fallback`. */
int64_t attribute_number(const struct attribute_table *table, const struct attrs *values,
                         const char *name, int64_t fallback);

/* Looks up a name that somebody gave. */
bool field_find(const struct attribute_table *table, const char *name, struct field *field,
                GError **error);
bool field_may_be_set_by(const struct field *field, enum role role, GError **error);
/* The canonical spelling of a value for the field, or NULL with an error that gives the rule. */
char *field_parse(const struct field *field, const char *text, GError **error);
/* Whether its value is a comma-separated list. */
bool field_is_list(const struct field *field);
/* Why setting the field has no effect, or NULL if it has one. */
const char *field_inert_reason(const struct field *field);

void field_clear(struct field *field);
typedef struct field Field;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Field, field_clear)
