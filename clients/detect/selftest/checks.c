#include "clients/detect/selftest/checks.h"

#include "clients/detect/folder.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

#define ANY_MANAGER "rm_script"
#define LABEL_LINE "^# *label: *(.*\\S)"

static void check_free(void *data)
{
    struct check *check = data;

    g_free(check->pkg);
    g_free(check->label);
    g_free(check->script);
    g_free(check);
}

/* The PKG of a file called KIND.PKG, or NULL. */
static const char *pkg_after(const char *kind, const char *name)
{
    const char *rest = kind && g_str_has_prefix(name, kind) ? name + strlen(kind) : "";

    return rest[0] == '.' && rest[1] ? rest + 1 : NULL;
}

static char *find_script(const char *folder, const char *jobscript, const char *pkg)
{
    const char *kinds[] = {ANY_MANAGER, jobscript, NULL};

    for (const char **kind = kinds; *kind; kind++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, *kind, pkg);

        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *label_in(const char *script)
{
    g_autoptr(GRegex) line = g_regex_new(LABEL_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text = read_text_at(AT_FDCWD, script);
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(line, text ?: "", 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* Takes over the script. */
static bool add_check(GPtrArray *checks, const char *pkg, char *script, GError **error)
{
    struct check *check = g_memdup2(&(struct check){g_strdup(pkg), NULL, script}, sizeof *check);

    g_ptr_array_add(checks, check);
    if (script && !file_is_readable(script, error))
        return false;

    g_autofree char *label = script ? label_in(script) : NULL;

    check->label = text_printable(label ?: text_equal(pkg, NODES_PKG) ? "Every node" : pkg);
    return true;
}

static int compare_pkgs(const void *a, const void *b)
{
    return text_equal(a, NODES_PKG) ? -1 : text_equal(b, NODES_PKG) ? 1 : strcmp(a, b);
}

/* Each package once, in the order of checking. The list points into the names. */
static GSList *list_pkgs(const char *folder, char *const *names, const char *jobscript)
{
    GSList *pkgs = g_slist_prepend(NULL, NODES_PKG);

    for (char *const *name = names; *name; name++) {
        const char *pkg = pkg_after(ANY_MANAGER, *name) ?: pkg_after(jobscript, *name);
        g_autofree char *path = g_build_filename(folder, *name, NULL);

        if (!pkg && g_file_test(path, G_FILE_TEST_IS_DIR))
            say_warning("%s is passed over: scripts are not looked for in subfolders", path);
        if (pkg && !g_slist_find_custom(pkgs, pkg, (GCompareFunc)strcmp))
            pkgs = g_slist_insert_sorted(pkgs, (char *)pkg, compare_pkgs);
    }
    return pkgs;
}

static bool check_wanted(const char *folder, GSList *pkgs, char *const *wanted, GError **error)
{
    for (char *const *pkg = wanted; *pkg; pkg++)
        if (!g_slist_find_custom(pkgs, *pkg, (GCompareFunc)strcmp)) {
            fail(error, PBSE_IVALREQ, "%s has no script for '%s'. The packages are", folder, *pkg);
            for (const GSList *each = pkgs; each; each = each->next)
                elaborate(error, "%s %s", each == pkgs ? "" : ",", (const char *)each->data);
            return false;
        }
    return true;
}

GPtrArray *checks_find(const char *folder, const char *jobscript, char *const *wanted,
                       GError **error)
{
    g_autoptr(GPtrArray) checks = g_ptr_array_new_with_free_func(check_free);
    g_autofree char *installed = data_path("selftest");
    g_auto(GStrv) names = folder_names(folder, error);
    g_autoptr(GSList) pkgs = names ? list_pkgs(folder, names, jobscript) : NULL;

    if (!names || !check_wanted(folder, pkgs, wanted, error))
        return NULL;
    for (const GSList *each = pkgs; each; each = each->next) {
        const char *pkg = each->data;

        if (*wanted && !g_strv_contains((const char *const *)wanted, pkg))
            continue;

        char *script =
            find_script(folder, jobscript, pkg) ?: find_script(installed, jobscript, pkg);

        if (!add_check(checks, pkg, script, error))
            return NULL;
    }
    return g_steal_pointer(&checks);
}
