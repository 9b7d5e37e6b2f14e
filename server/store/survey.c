#include "server/store/survey.h"

#include "lib/base/error.h"
#include "server/store/deadman.h"
#include "server/store/environment.h"
#include "server/store/guard.h"
#include "server/store/pages.h"
#include "server/store/seal.h"
#include "server/store/writes.h"

struct walk {
    struct transaction transaction;
    enum table table;
    MDB_cursor *cursor;
    MDB_val key;
    MDB_val value;
    uint64_t sum_left; /* of the seals that are still to come */
};

static int begin_walk(void *context)
{
    struct walk *walk = context;

    return transaction_sum(&walk->transaction, walk->table, &walk->sum_left)
             ?: mdb_cursor_open(walk->transaction.txn, walk->transaction.tables[walk->table],
                                &walk->cursor);
}

/* Rising keys also mean that no visitor sees one twice, and that the walk ends. */
static int step(void *context)
{
    struct walk *walk = context;
    MDB_val before = walk->key;
    int code = mdb_cursor_get(walk->cursor, &walk->key, &walk->value, MDB_NEXT);

    if (code || !is_sealed(walk->table, walk->key))
        return code;
    if (before.mv_data
        && mdb_cmp(walk->transaction.txn, mdb_cursor_dbi(walk->cursor), &before, &walk->key) >= 0)
        return CODE_OUT_OF_ORDER;
    if (walk->table != TABLE_META)
        walk->sum_left -= seal_on(walk->value);
    return unseal(walk->key, &walk->value) ? 0 : CODE_BAD_SEAL;
}

static bool show(const struct store *store, const struct walk *walk, store_visitor *visit,
                 void *context, GError **error)
{
    g_autoptr(GBytes) key = g_bytes_new_static(walk->key.mv_data, walk->key.mv_size);
    g_autoptr(GBytes) value = g_bytes_new_static(walk->value.mv_data, walk->value.mv_size);
    g_autoptr(GError) cause = NULL;

    if (visit(context, walk->table, key, value, &cause))
        return true;

    g_autofree char *problem = error_describe(cause);

    return store_refuse(store, error, "%s", problem);
}

bool store_load(struct store *store, enum table table, store_visitor *visit, void *context,
                GError **error)
{
    struct walk walk = {{store->snapshot, store->tables}, table};
    int code =
        store->snapshot ? 0 : mdb_txn_begin(store->env, NULL, MDB_RDONLY, &walk.transaction.txn);
    bool visited = true;

    code = code ?: guarded(begin_walk, &walk);
    while (visited && !code && !(code = guarded(step, &walk))) {
        deadman_feed();
        visited = !visit || show(store, &walk, visit, context, error);
    }
    if (walk.cursor)
        mdb_cursor_close(walk.cursor);
    if (walk.transaction.txn && !store->snapshot)
        mdb_txn_abort(walk.transaction.txn);
    if (code == MDB_NOTFOUND)
        code = walk.sum_left ? CODE_BAD_SUM : 0;
    if (visited && store_succeeded(store, code, "read", error))
        return true;
    return error && (*error)->code == STORE_DAMAGED
        && elaborate(error, ", in table %s", table_names[table]);
}

static void *survey(void *context)
{
    static const enum table unloaded[] = {TABLE_META, TABLE_HISTORY, TABLE_HISTORY_BY_TIME};
    struct store *store = context;
    g_autofree char *problem = pages_check(environment_file(store));
    bool sound = !problem || store_refuse(store, &store->damage, "%s", problem);

    for (size_t i = 0; sound && i < G_N_ELEMENTS(unloaded); i++)
        sound = store_load(store, unloaded[i], NULL, NULL, &store->damage);
    return NULL;
}

void survey_begin(struct store *store)
{
    store->survey = g_thread_new("survey", survey, store);
}

bool store_verify(struct store *store, GError **error)
{
    if (store->snapshot && !store->damage)
        survey(store);
    g_clear_pointer(&store->survey, g_thread_join);
    if (store->damage)
        g_propagate_error(error, g_error_copy(store->damage));
    return !store->damage;
}
