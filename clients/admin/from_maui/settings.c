#include "clients/admin/from_maui/settings.h"

#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/pasted.h"
#include "lib/base/text.h"

#define INCLUDE "#INCLUDE"
#define MOST_BYTES (64 << 20)
#define MOST_FILES 100

#define OBJECT_PARAMETERS "USERCFG,GROUPCFG,ACCOUNTCFG,QOSCFG,CLASSCFG,NODECFG,SRCFG"
#define LINE_FORM "^([\\w.]+) *(?:\\[ *([^]]*?) *\\])?(?: *= *| +|$)(.*)$"
/* Blanks are allowed around =, and after a comma, unless the next part begins there. */
#define NO_KEY "(?![\\w.\\[\\]]+ *(?:\\+?=|<))"
#define PART_FORM                                                                                  \
    "([^ =<+]+) *(?:\\+?=|<=?)(?: +" NO_KEY ")?((?:'[^']*'|\"[^\"]*\"|, +" NO_KEY "|[^ ])*)|[^ ]+"

struct reading {
    GPtrArray *settings;
    GPtrArray *paths; /* read, and still to be */
    GRegex *line_form;
    GRegex *part_form;
};

static void free_setting(void *data)
{
    struct setting *setting = data;

    g_free(setting->place);
    g_free(setting->text);
    g_free(setting->parameter);
    g_free(setting->index);
    g_free(setting->key);
    g_free(setting->value);
    g_string_free(setting->losses, TRUE);
    g_free(setting);
}

static struct setting *add_setting(struct reading *reading, const struct setting *like)
{
    struct setting *setting = g_new(struct setting, 1);

    *setting = (struct setting){
        g_strdup(like->place),
        g_strdup(like->text),
        g_ascii_strup(like->parameter, -1),
        g_strdup(g_ascii_strcasecmp(like->index, "DEFAULT") ? like->index : "DEFAULT"),
        like->key ? g_ascii_strup(like->key, -1) : NULL,
        g_strstrip(g_strdelimit(g_strdup(like->value), "\"'", ' ')),
        g_string_new(NULL),
    };
    g_ptr_array_add(reading->settings, setting);
    return setting;
}

static void add_parts(struct reading *reading, const struct setting *line)
{
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(reading->part_form, line->value, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *part = g_match_info_fetch(match, 0);
        g_autofree char *key = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        g_autofree char *text = g_strdup_printf("%s[%s] %s", line->parameter, line->index, part);

        add_setting(reading, &(struct setting){line->place, text, line->parameter, line->index,
                                               key && *key ? key : part, value ?: ""});
    }
}

/* SRDAYS[0] is SRCFG[0] DAYS=, and QOSFLAGS[1] is QOSCFG[1] FLAGS=. */
static void modernise(struct setting *setting)
{
    bool is_qos = g_str_has_prefix(setting->parameter, "QOS")
               && !list_contains("QOSWEIGHT,QOSCAP", setting->parameter);

    if (!is_qos && !g_str_has_prefix(setting->parameter, "SR"))
        return;

    g_autofree char *old = setting->parameter;

    setting->key = g_strdup(old + strlen(is_qos ? "QOS" : "SR"));
    setting->parameter = g_strdup(is_qos ? "QOSCFG" : "SRCFG");
    if (!*setting->index) {
        g_free(setting->index);
        setting->index = g_strdup("0");
    }
}

static void add_line(struct reading *reading, char *place, char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(reading->line_form, text, 0, &match)) {
        add_setting(reading, &(struct setting){place, text, MALFORMED, "", .value = ""});
        return;
    }

    g_autofree char *written = g_match_info_fetch(match, 1);
    g_autofree char *parameter = g_ascii_strup(written, -1);
    g_autofree char *index = g_match_info_fetch(match, 2);
    g_autofree char *value = g_match_info_fetch(match, 3);
    struct setting line = {place, text, parameter, index, .value = value};

    if (list_contains(OBJECT_PARAMETERS, parameter))
        add_parts(reading, &line);
    else
        modernise(add_setting(reading, &line));
}

/* Maui's home folder is that of its maui.cfg. */
static void note_include(struct reading *reading, const char *line)
{
    g_auto(GStrv) words = text_words(line);
    g_autofree char *folder = g_path_get_dirname(reading->paths->pdata[0]);

    if (text_equal(words[0], INCLUDE) && words[1])
        g_ptr_array_add(reading->paths, g_path_is_absolute(words[1])
                                            ? g_strdup(words[1])
                                            : g_build_filename(folder, words[1], NULL));
}

/* Joins the lines that a backslash brings, without their comments and with single blanks, and moves
 * past them. */
static char *take_line(char ***lines)
{
    g_autoptr(GString) text = g_string_new(NULL);

    while (**lines) {
        char *line = g_strchomp(g_strdelimit(*(*lines)++, "#", '\0'));

        g_string_append(text, line);
        if (!g_str_has_suffix(line, "\\"))
            break;
        text->str[text->len - 1] = ' ';
    }

    g_auto(GStrv) words = text_words(text->str);

    return g_strjoinv(" ", words);
}

static char *read_text(const char *path, GError **error)
{
    g_auto(Fd) file = text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GBytes) bytes = file < 0 ? NULL : read_all(file, MOST_BYTES);
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) ?: "" : NULL;

    if (!text) {
        fail_errno(error, "cannot read %s", path);
        return NULL;
    }
    return text_is_plain(text, g_bytes_get_size(bytes), path, error)
             ? pasted_mend(text, LOOKALIKE_ALL)
             : NULL;
}

static bool read_file(struct reading *reading, const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);

    if (!text)
        return false;

    g_auto(GStrv) lines = g_strsplit(text, strchr(text, '\n') ? "\n" : "\r", -1);

    for (char **rest = lines; *rest;) {
        note_include(reading, *rest);

        g_autofree char *place = g_strdup_printf("%s: line %td", path, rest - lines + 1);
        g_autofree char *line = take_line(&rest);

        if (*line)
            add_line(reading, place, line);
    }
    return true;
}

GPtrArray *settings_read(const char *path, GError **error)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(free_setting);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) line_form = g_regex_new(LINE_FORM, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) part_form = g_regex_new(PART_FORM, G_REGEX_RAW, 0, NULL);
    struct reading reading = {settings, paths, line_form, part_form};

    g_ptr_array_add(paths, g_strdup(path));
    for (guint i = 0; i < paths->len; i++) {
        if (!read_file(&reading, paths->pdata[i], error))
            return NULL;
        if (paths->len > MOST_FILES) {
            fail(error, PBSE_IVALREQ, "%s includes itself, or over %d files", path, MOST_FILES);
            return NULL;
        }
    }
    return g_steal_pointer(&settings);
}

bool setting_is(const struct setting *setting, const char *value)
{
    return g_ascii_strcasecmp(setting->value, value) == 0;
}

GStrv setting_items(const struct setting *setting, const char *separators)
{
    g_autofree char *blanked = g_strdelimit(g_strdup(setting->value), separators, ' ');

    return text_words(blanked);
}

void setting_lose(struct setting *setting, const char *verdict, const char *reason, ...)
{
    g_autofree char *why = FORMAT_ARGUMENTS(reason);
    g_autofree char *line =
        g_strdup_printf("%s: %s: %s: %s", setting->place, setting->text, verdict, why);
    g_autofree char *printable = text_printable(line);

    g_string_append_printf(setting->losses, "%s\n", printable);
}
