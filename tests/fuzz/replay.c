/* A target's main() where there is no libFuzzer: gives it each file that is named by its absolute
 * path. It prints the name first, so the last line tells which one was fatal. */
#include <stdio.h>

#include "tests/fuzz/target.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *data = NULL;
        gsize size;

        fprintf(stderr, "replaying %s\n", argv[i]);
        g_file_get_contents(argv[i], &data, &size, &error);
        g_assert_no_error(error);
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
    }
    return argc < 2;
}
