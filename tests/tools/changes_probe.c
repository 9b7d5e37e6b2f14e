/* changes-probe [JOB] - follows the change stream until its input ends, and prints what it is told.
 */
#include <stdio.h>
#include <unistd.h>

#include "lib/base/say.h"
#include "lib/client/changes.h"

static void on_reset(void *context)
{
    puts("reset");
}

static void on_put(void *context, enum object_kind kind, const struct object_status *object)
{
    printf("%s %s", attributes_of(kind)->object, object->name);
    ATTRS_FOREACH (each, &object->attributes)
        printf(" %s=%s", each.name, each.value);
    putchar('\n');
}

static void on_drop(void *context, enum object_kind kind, const char *name)
{
    printf("%s %s gone\n", attributes_of(kind)->object, name);
}

int main(int argc, char **argv)
{
    static const char *const states[] = {"away", "listing", "current"};
    static const struct change_handlers handlers = {on_reset, on_put, on_drop};
    static const struct interest interests[] = {{OBJECT_SERVER, "comment"},
                                                {OBJECT_NODE, "state"},
                                                {OBJECT_JOB, "job_state,array_state_count"},
                                                {0}};
    g_autoptr(GError) error = NULL;
    g_autoptr(Client) client = client_new(NULL, &error);
    g_autoptr(Changes) changes =
        client ? changes_new(client, interests, argv[1], &handlers, NULL) : NULL;
    enum changes_state shown = CHANGES_AWAY;

    setlinebuf(stdout);
    while (changes && changes_advance(changes, &error)) {
        if (shown != changes_state(changes))
            puts(states[shown = changes_state(changes)]);
        if (changes_wait(changes, STDIN_FILENO, -1))
            return EXIT_SUCCESS;
    }
    say_error(error);
    return EXIT_FAILURE;
}
