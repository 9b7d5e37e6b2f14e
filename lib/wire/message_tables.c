/* Apart from message.c, so that a program that lists nothing need not load every table. */
#include "lib/model/pe.h"
#include "lib/wire/message.h"

const struct attribute_table *attributes_of(enum object_kind kind)
{
    static const struct attribute_table *const tables[] = {
        [OBJECT_SERVER] = &server_attributes,
        [OBJECT_QUEUE] = &queue_attributes,
        [OBJECT_JOB] = &job_attributes,
        [OBJECT_NODE] = &node_attributes,
        [OBJECT_RESOURCE] = &definition_attributes,
        [OBJECT_SCHEDULER] = &scheduler_attributes,
        [OBJECT_HOOK] = &hook_attributes,
        [OBJECT_USER] = &user_attributes,
        [OBJECT_GROUP] = &group_attributes,
        [OBJECT_ACCOUNT] = &account_attributes,
        [OBJECT_QOS] = &qos_attributes,
        [OBJECT_RESERVATION] = &reservation_attributes,
        [OBJECT_SHARE] = &share_attributes,
        [OBJECT_PE] = &pe_attributes,
        [OBJECT_PLAN] = &resource_plan_attributes,
    };

    return (unsigned)kind < G_N_ELEMENTS(tables) ? tables[kind] : NULL;
}
