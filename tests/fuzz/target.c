#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/files.h"

static char *folder;
static int failures;

static void remove_folder(void)
{
    remove_tree_at(AT_FDCWD, folder);
}

/* An input must do the same for everybody, wherever it is replayed. */
static void isolate(void)
{
    g_autofree char *made = g_dir_make_tmp("capstan-fuzz-XXXXXX", NULL);

    g_assert_nonnull(made);
    folder = g_canonicalize_filename(made, NULL);
    g_assert_no_errno(chdir(folder));
    atexit(remove_folder);
    clearenv();
    g_setenv("HOME", folder, TRUE);
    g_setenv("PBS_HOME", folder, TRUE);
    g_setenv("TZ", "UTC0", TRUE);
    g_set_prgname("fuzz");
}

static void print_failure(const char *text)
{
    write_all(failures, text, strlen(text));
}

/* GLib would raise SIGTRAP, or go on, and libFuzzer would not save the input. */
static void on_log(const char *domain, GLogLevelFlags level, const char *message, void *unused)
{
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING)) {
        g_printerr("%s\n", message);
        abort();
    }
}

/* Before libFuzzer closes standard error, to be rid of the parsers' warnings. */
__attribute__((constructor)) static void keep_failures_visible(void)
{
    failures = dup(STDERR_FILENO);
    g_set_printerr_handler(print_failure);
    g_log_set_default_handler(on_log, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *input = g_malloc(size + 1);

    if (!folder)
        isolate();
    *(char *)mempcpy(input, size ? data : (const uint8_t *)"", size) = '\0';
    fuzz(input, size);
    return 0;
}

void fuzz_one_of(const struct parser *parsers, const char *input, size_t size)
{
    for (; parsers->name; parsers++) {
        size_t length = strlen(parsers->name);

        if (strncmp(input, parsers->name, length) == 0 && input[length] == '\n')
            parsers->read(input + length + 1, size - length - 1);
    }
}

const char *scratch_folder(void)
{
    return folder;
}

const char *scratch_file(const char *name, const char *data, size_t size)
{
    static char *path;

    g_free(path);
    path = g_build_filename(folder, name, NULL);
    unlink(path);

    g_auto(Fd) file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    g_assert_true(file >= 0 && write_all(file, data, size));
    return path;
}

void check_error(bool succeeded, GError **error)
{
    if (succeeded)
        g_assert_no_error(*error);
    else
        g_assert_true(*error && *(*error)->message);
    g_clear_error(error);
}

void check_fault(bool succeeded, char **fault)
{
    if (succeeded)
        g_assert_null(*fault);
    else
        g_assert_true(*fault && **fault);
    g_clear_pointer(fault, g_free);
}
