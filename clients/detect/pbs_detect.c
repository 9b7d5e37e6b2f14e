#include <jansson.h>
#include <stdio.h>

#include "clients/common/json.h"
#include "clients/detect/detect.h"
#include "lib/base/cli.h"
#include "lib/base/say.h"

enum {
    FLAG_COMPONENTS = FLAG_LONG_ONLY,
    FLAG_JSON
};

static const struct program program = {
    "pbs_detect",
    "[--components FOLDER] [--json | KEY]",
    "Show the component of the resource manager that is in force, or the value of one key.",
    (const struct flag[]){
        {FLAG_COMPONENTS, "FOLDER", COMPONENTS_HELP, "components"},
        {FLAG_JSON, NULL, "write JSON", "json"},
        {0},
    },
};

static void print_text(const struct component *component)
{
    for (enum component_key key = 0; key < KEY_COUNT; key++) {
        const char *value = component->values[key];

        printf("%s =%s%s\n", component_key_name(key), value ? " " : "", value ?: "");
    }
}

static json_t *json_of_value(enum component_key key, const char *value)
{
    return value && component_key_is_number(key) ? json_integer(g_ascii_strtoll(value, NULL, 10))
                                                 : json_of_text(value);
}

static void print_json(const struct component *component)
{
    json_auto_t *object = json_object();

    for (enum component_key key = 0; key < KEY_COUNT; key++)
        json_object_set_new(object, component_key_name(key),
                            json_of_value(key, component->values[key]));
    json_dumpf(object, stdout, JSON_INDENT(4));
    putchar('\n');
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_autoptr(GError) error = NULL;
    bool as_json = arguments_have(&arguments, FLAG_JSON);
    enum component_key key = KEY_NAME;

    if (arguments.operand_count + as_json > 1)
        cli_misuse(&program, "give one key, or --json, or neither");
    if (arguments.operand_count && !component_key_find(arguments.operands[0], &key, &error))
        cli_misuse(&program, "%s", error->message);

    g_autoptr(Component) component =
        detect_component(arguments_value(&arguments, FLAG_COMPONENTS), &error);

    if (!component) {
        say_error(error);
        return EXIT_FAILURE;
    }
    if (arguments.operand_count)
        puts(component->values[key] ?: "");
    else if (as_json)
        print_json(component);
    else
        print_text(component);
    return cli_finish(EXIT_SUCCESS);
}
