#include "clients/admin/from_maui/families.h"

#include "lib/base/text.h"

static void carry(struct plan *plan, struct setting *setting)
{
    static const struct {
        const char *parameter;
        enum object_kind kind;
    } principals[] = {
        {"USERCFG", OBJECT_USER}, {"GROUPCFG", OBJECT_GROUP}, {"ACCOUNTCFG", OBJECT_ACCOUNT},
        {"QOSCFG", OBJECT_QOS},   {"CLASSCFG", OBJECT_QUEUE}, {"NODECFG", OBJECT_NODE},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(principals); i++)
        if (text_equal(setting->parameter, principals[i].parameter)) {
            principals_carry(plan, principals[i].kind, setting);
            return;
        }
    if (text_equal(setting->parameter, "SRCFG"))
        reservations_carry(plan, setting);
    else
        parameters_carry(plan, setting);
}

void families_carry(struct plan *plan, const GPtrArray *settings)
{
    plan_init(plan, settings);
    parameters_begin(plan);
    for (guint i = 0; i < settings->len; i++)
        carry(plan, settings->pdata[i]);
    weights_carry(plan);
    reservations_finish(plan);
}
