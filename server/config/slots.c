#include "server/config/slots.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/request.h"
#include "lib/model/slots.h"

#define DEFINITION "slot_definition"

static bool check_vector(const struct catalogue *catalogue, struct attr vector, GError **error)
{
    g_auto(GStrv) names = vector_site_names(vector.value);

    for (char **name = names; *name; name++) {
        const struct attrs *definition = catalogue_find(catalogue, OBJECT_RESOURCE, *name, NULL);

        if (definition && resource_is_consumable(definition)
            && !attribute_find(&resource_attributes, *name))
            continue;
        refuse(error, PBSE_BADATVAL,
               "%s is no metric. There are ncpus, maxmem, ngpus, and the numbers and sizes that "
               "are made with: create resource NAME",
               *name);
        return elaborate(error, "%s", vector.name);
    }
    return true;
}

bool slots_check_vectors(const struct catalogue *catalogue, const struct attrs *attributes,
                         const char *attribute, GError **error)
{
    ATTRS_FOREACH (each, attributes)
        if (attrs_member_of(each.name, attribute) && !check_vector(catalogue, each, error))
            return false;
    return true;
}

static char *defined_names(const struct attrs *queue)
{
    GString *names = g_string_new(NULL);

    ATTRS_FOREACH (each, queue)
        if (attrs_member_of(each.name, DEFINITION))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   attrs_member_of(each.name, DEFINITION));
    return g_string_free(names->len ? names : g_string_append(names, "none"), FALSE);
}

bool slots_check_queue(const struct catalogue *catalogue, const struct attrs *queue, GError **error)
{
    ATTRS_FOREACH (each, queue) {
        if ((!text_equal(each.name, "default_slot") && !attrs_member_of(each.name, "session_type"))
            || attrs_get_member(queue, DEFINITION, each.value))
            continue;

        g_autofree char *names = defined_names(queue);

        refuse(error, PBSE_BADATVAL,
               "%s would name the slot %s, and the queue's slots would be: %s", each.name,
               each.value, names);
        return elaborate(error, "%s", each.name);
    }
    return slots_check_vectors(catalogue, queue, DEFINITION, error);
}

const char *slots_default(const struct attrs *queue)
{
    ATTRS_FOREACH (each, queue)
        if (attrs_member_of(each.name, DEFINITION))
            return attrs_get(queue, "default_slot") ?: attrs_member_of(each.name, DEFINITION);
    return NULL;
}

static const char *name_for(const struct attrs *queue, const struct attrs *job)
{
    const char *slots = resource_asked(job, "slots");
    const char *type = resource_asked(job, "session_type");
    const char *name = NULL;

    if (!slots || !slots_parse(slots, &(int64_t){0}, &name))
        return NULL;
    return name ?: (type ? attrs_get_member(queue, "session_type", type) : NULL) ?: slots_default(queue);
}

const char *slots_definition_for(const struct attrs *queue, const struct attrs *job)
{
    const char *name = name_for(queue, job);

    return name ? attrs_get_member(queue, DEFINITION, name) : NULL;
}

bool slots_choose(const char *queue_name, const struct attrs *queue, struct attrs *job,
                  GError **error)
{
    const char *slots = resource_asked(job, "slots");

    if (!slots && resource_asked(job, "session_type")) {
        refuse(error, PBSE_BADATVAL,
               "session_type= chooses a slot, so the job's size must be slots=");
        return elaborate(error, "Resource_List.session_type");
    }

    const char *definition = slots_definition_for(queue, job);
    g_autofree char *names = slots && !definition ? defined_names(queue) : NULL;

    if (!names) {
        attrs_set(job, "Resource_List.slot", definition);
        return true;
    }
    if (slots_default(queue))
        refuse(error, PBSE_BADATVAL, "Queue %s has no slot named %s. It has: %s", queue_name,
               name_for(queue, job), names);
    else
        refuse(error, PBSE_BADATVAL,
               "Queue %s defines no slots. Ask with procs=, or have an administrator run: qmgr -c "
               "'set queue %s slot_definition.NAME = ncpus=1:maxmem=1000'",
               queue_name, queue_name);
    return elaborate(error, "Resource_List.slots");
}
