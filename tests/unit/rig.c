#include "tests/unit/rig.h"

#include <check.h>

#include "lib/base/files.h"
#include "lib/base/text.h"

static struct attrs parse_pairs(const char *pairs)
{
    g_auto(GStrv) words = text_words(pairs);
    struct attrs list = {0};

    for (char **word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);

        attrs_set(&list, pair[0], pair[1]);
    }
    return list;
}

static void boot(struct rig *rig)
{
    g_autofree char *path = g_build_filename(rig->folder, "store", NULL);

    ck_assert((rig->store = store_open(path, NULL)));
    rig->server = server_new(store_incarnation(rig->store), rig->now_ms);
    for (enum table table = FIRST_LOADED_TABLE; table <= LAST_LOADED_TABLE; table++)
        ck_assert(store_load(rig->store, table, server_load, rig->server, NULL));
}

void rig_open(struct rig *rig)
{
    struct change queue[] = {{"queue_type", CHANGE_SET, "e"},
                             {"enabled", CHANGE_SET, "y"},
                             {"started", CHANGE_SET, "y"}};
    struct change scheduling = {"scheduling", CHANGE_SET, "y"};
    struct batch *first = batch_new();

    *rig = (struct rig){g_dir_make_tmp(NULL, NULL), .now_ms = INT64_C(1800000000000),
                        .orders = g_string_new(NULL)};

    g_autofree char *path = g_build_filename(rig->folder, "store", NULL);

    config_write_first(first, "head", 0);
    ck_assert(store_create(path, first, NULL));
    batch_free(first);
    boot(rig);
    rig_send(
        rig, RIG_CLIENT, MSG_MANAGE, "",
        &(struct manage_args){MANAGE_CREATE, OBJECT_QUEUE, "batch", {G_N_ELEMENTS(queue), queue}});
    rig_send(rig, RIG_CLIENT, MSG_MANAGE, "",
             &(struct manage_args){MANAGE_SET, OBJECT_SERVER, "", {1, &scheduling}});
    rig_commit(rig);
}

void rig_close(struct rig *rig)
{
    server_free(rig->server);
    store_close(rig->store);
    remove_tree_at(AT_FDCWD, rig->folder);
    g_string_free(rig->orders, TRUE);
    g_bytes_unref(rig->reply);
    g_free(rig->folder);
}

void rig_crash(struct rig *rig)
{
    server_free(rig->server);
    store_close(rig->store);
    boot(rig);
}

void rig_send(struct rig *rig, peer_id peer, enum message_type type, const char *token,
              const void *arguments)
{
    struct caller caller = {peer,
                            peer == RIG_CLIENT ? PEER_CLIENT : PEER_NODE,
                            1000,
                            "ann",
                            (char *[]){"staff", NULL},
                            "head",
                            true,
                            true};
    g_autoptr(GBytes) payload = message_encode(type, token, arguments, NULL);

    server_handle(rig->server, &caller, &(struct frame){type, 1, 0, reader_of(payload)});
}

static void let_out(struct rig *rig, const struct outgoing *message)
{
    g_autoptr(GBytes) payload = outgoing_payload(message);
    struct reader reader = reader_of(payload);
    struct run_id run;

    if (message->peer == RIG_CLIENT) {
        g_bytes_unref(rig->reply);
        rig->reply = g_bytes_ref(payload);
    } else if (message->type == MSG_REPLY) {
        rig->node_replies++;
    } else if (message->peer && message->type >= MSG_ORDER_START) {
        ck_assert(codec_read(&reader, CODEC(run_id), &run));
        g_string_append_printf(rig->orders, "n%d %s %s#%u\n", (int)message->peer,
                               message_form(message->type)->name, run.job_id, run.number);
        codec_clear(CODEC(run_id), &run);
    }
}

void rig_commit(struct rig *rig)
{
    server_settle(rig->server);

    struct batch *batch = world_take_batch(&rig->server->world);

    ck_assert(store_commit(rig->store, batch, NULL));
    rig->commits += batch->writes->len > 0;
    g_string_truncate(rig->orders, 0);
    rig->node_replies = 0;
    for (guint i = 0; i < batch->messages->len; i++)
        let_out(rig, &g_array_index(batch->messages, struct outgoing, i));
    batch_run_sequels(batch);
    batch_free(batch);
}

void rig_advance(struct rig *rig, int64_t seconds)
{
    rig->server->world.now_ms = rig->now_ms += seconds * 1000;
    rig_commit(rig);
}

void rig_ask(struct rig *rig, enum message_type type, const char *job_id, const char *pairs)
{
    g_auto(Attrs) options = parse_pairs(pairs);

    rig_send(rig, RIG_CLIENT, type, "", &(struct job_args){(char *)job_id, options});
    rig_commit(rig);
}

void rig_submit(struct rig *rig, const char *token, const char *pairs)
{
    g_auto(Attrs) attributes = parse_pairs(pairs);

    rig_send(rig, RIG_CLIENT, MSG_SUBMIT, token,
             &(struct submit_args){"batch", attributes, .script = {4, "true"}});
    rig_commit(rig);
}

static struct run_id run_of_job_0(const struct rig *rig, unsigned number)
{
    return (struct run_id){store_incarnation(rig->store), "0.head", number};
}

void rig_register(struct rig *rig, peer_id node, const char *boot_id, unsigned run)
{
    g_autofree char *name = g_strdup_printf("n%d", (int)node);
    g_auto(Attrs) status = parse_pairs("ncpus=2 physmem=4gb");
    struct run_note note = {run_of_job_0(rig, run)};

    server_peer_gone(rig->server, node);
    rig_send(rig, node, MSG_NODE_REGISTER, NULL,
             &(struct registration){name, (char *)boot_id, {status, {run > 0, &note}}});
    rig_commit(rig);
}

static void report_run(struct rig *rig, peer_id node, enum message_type type, unsigned run,
                       const char *pairs)
{
    g_auto(Attrs) details = parse_pairs(pairs);

    rig_send(rig, node, type, NULL, &(struct run_note){run_of_job_0(rig, run), details});
    rig_commit(rig);
}

void rig_progress(struct rig *rig, peer_id node, unsigned run, const char *pairs)
{
    report_run(rig, node, MSG_RUN_PROGRESS, run, pairs);
}

void rig_end_run(struct rig *rig, peer_id node, unsigned run, const char *pairs)
{
    report_run(rig, node, MSG_RUN_END, run, pairs);
}

char *rig_job(struct rig *rig, const char *job_id, const char *names)
{
    g_auto(GStrv) words = text_words(names);
    g_auto(status_page) page = {0};

    rig_send(rig, RIG_CLIENT, MSG_STATUS, NULL,
             &(struct status_args){OBJECT_JOB, (char *)job_id, .cursor = ""});
    rig_commit(rig);
    if (!reply_decode(MSG_STATUS, reader_of(rig->reply), NULL, &page, NULL))
        return g_strdup("gone");
    for (char **word = words; *word; word++) {
        g_autofree char *name = *word;

        *word = g_strdup(attrs_get(&page.objects.objects_val[0].attributes, name) ?: "-");
    }
    return g_strjoinv(" ", words);
}

static bool count_one(void *count, enum table table, GBytes *key, GBytes *value, GError **error)
{
    ++*(guint *)count;
    return true;
}

guint rig_count_records(struct rig *rig, enum table table)
{
    guint count = 0;

    ck_assert(store_load(rig->store, table, count_one, &count, NULL));
    return count;
}
