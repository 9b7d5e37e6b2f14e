/* qmgr's changes to an object's attributes. */
#pragma once

#include "lib/model/attribute.h"
#include "lib/wire/protocol.h"

struct edit {
    const struct attribute_table *table;
    enum role role;
    struct attrs values;           /* a copy of what is set, which the changes are made to */
    const struct attrs *effective; /* what += and -= start from where nothing is set */
    GPtrArray *warnings;
};

bool edit_apply(struct edit *edit, const struct change *change, GError **error);

static inline void edit_clear(struct edit *edit)
{
    attrs_clear(&edit->values);
}

typedef struct edit Edit;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edit, edit_clear)
