/* What the fuzz targets share. See doc/fuzzing.md. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define FUZZ_NOW_S INT64_C(1800000000)

/* Each target defines this. The bytes are followed by a NUL, and may hold others. */
void fuzz(const char *input, size_t size);

/* What libFuzzer and replay.c call. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* One parser of a family. */
struct parser {
    const char *name;
    void (*read)(const char *input, size_t size);
};

/* The input's first line names the parser that gets the rest. The list ends with a NULL name. */
void fuzz_one_of(const struct parser *parsers, const char *input, size_t size);

/* Writes a file in the target's own folder, which is also its working folder, its $HOME and its
 * $PBS_HOME. Returns the path, which lasts until the next call. */
const char *scratch_file(const char *name, const char *data, size_t size);
const char *scratch_folder(void);

/* A failure must say why, and a success must not. These clear what was said. */
void check_error(bool succeeded, GError **error);
void check_fault(bool succeeded, char **fault);

/* The same, and they return `succeeded`. */
static inline bool judged(bool succeeded, GError **error)
{
    check_error(succeeded, error);
    return succeeded;
}

static inline bool judged_by_fault(bool succeeded, char **fault)
{
    check_fault(succeeded, fault);
    return succeeded;
}
