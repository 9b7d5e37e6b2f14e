#include "tests/unit/roles.h"

#include <check.h>

static char *staff[] = {"staff", NULL};
const struct caller callers[WHO_COUNT] = {
    [STRANGER] = {RIG_CLIENT, PEER_CLIENT, 2001, "sam", staff, "login"},
    [FALSE_NODE] = {RIG_CLIENT, PEER_NODE, 2002, "owen", staff, "login"},
    [OTHER] = {RIG_CLIENT, PEER_CLIENT, 2003, "bob", staff, "login"},
    [OWNER] = {RIG_CLIENT, PEER_CLIENT, 2002, "owen", staff, "login"},
    [OPERATOR] = {RIG_CLIENT, PEER_CLIENT, 2004, "opal", staff, "login"},
    [MANAGER] = {RIG_CLIENT, PEER_CLIENT, 2005, "mary", staff, "login"},
    [OTHER_NODE] = {2, PEER_NODE, 0, "root", staff, "n2", .privileged = true},
    [NODE] = {1, PEER_NODE, 0, "root", staff, "n1", .privileged = true},
};

struct rig scene;
guint last_writes;

struct attrs pair(const char *name, const char *value)
{
    static char block[256];

    return (struct attrs){block,
                          name ? (size_t)(stpcpy(stpcpy(block, name) + 1, value) + 1 - block) : 0};
}

int ask_as(const struct caller *caller, enum message_type type, const char *token,
           const void *arguments)
{
    g_autoptr(GBytes) payload = message_encode(type, token, arguments, NULL);
    g_auto(outcome) said = {0};

    server_handle(scene.server, caller, &(struct frame){type, 1, 0, reader_of(payload)});
    last_writes = scene.server->world.batch->writes->len;

    const GArray *messages = scene.server->world.batch->messages;
    const struct outgoing *last =
        messages->len ? &g_array_index(messages, struct outgoing, messages->len - 1) : NULL;
    g_autoptr(GBytes) to_node =
        last && last->peer != RIG_CLIENT && last->peer == caller->peer && last->type == MSG_REPLY
            ? outgoing_payload(last)
            : NULL;

    g_clear_pointer(&scene.reply, g_bytes_unref);
    rig_commit(&scene);
    if (to_node || (scene.reply && caller->peer == RIG_CLIENT)) {
        struct reader reply = reader_of(to_node ?: scene.reply);

        ck_assert(codec_read(&reply, CODEC(outcome), &said));
    }
    return said.code;
}

int ask(enum who who, enum message_type type, const void *arguments)
{
    return ask_as(&callers[who], type, "", arguments);
}

int set_as(enum who who, enum object_kind kind, char *object, const char *name, const char *value)
{
    struct change change = {(char *)name, CHANGE_SET, (char *)value};

    return ask(who, MSG_MANAGE, &(struct manage_args){MANAGE_SET, kind, object, {1, &change}});
}

static void submit_secrets(const char *name, const char *value)
{
    g_auto(Attrs) attributes = {0};

    attrs_set(&attributes, name, value);
    attrs_set(&attributes, "submit_args", SECRET);
    attrs_set(&attributes, "job_arguments", SECRET);
    attrs_set(&attributes, "submit_token", name);
    ck_assert_int_eq(
        ask(OWNER, MSG_SUBMIT,
            &(struct submit_args){"batch", attributes, pair("WORD", SECRET), {4, SECRET}}),
        0);
}

void set_scene(void)
{
    struct change roles[] = {{"managers", CHANGE_SET, "mary"},
                             {"operators", CHANGE_SET, "opal"},
                             {"acl_users", CHANGE_SET, "owen,bob"},
                             {"acl_user_enable", CHANGE_SET, "y"}};

    rig_open(&scene);
    scene.server->world.room_bytes = G_MAXINT32;
    rig_send(&scene, RIG_CLIENT, MSG_MANAGE, "",
             &(struct manage_args){MANAGE_SET, OBJECT_SERVER, "", {G_N_ELEMENTS(roles), roles}});
    rig_register(&scene, 1, "boot", 0);
    rig_register(&scene, 2, "boot", 0);
    submit_secrets("Resource_List.nodes", "n1");
    submit_secrets("Hold_Types", "u");
    submit_secrets("Execution_Time", "1900000000");
}

void clear_scene(void)
{
    rig_close(&scene);
}

struct run_id the_run(void)
{
    return (struct run_id){store_incarnation(scene.store), "0.head", 1};
}
