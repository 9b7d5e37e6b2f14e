/* Sets of indices against bitmaps, and the accounting log through a crash at every byte. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/model/indices.h"
#include "server/report/ledger.h"
#include "tests/unit/suites.h"

#define SEEDS 20000

static uint64_t random_set(GRand *random, GArray **set)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t bits = 0;

    for (int items = g_rand_int_range(random, 1, 5); items > 0; items--) {
        int first = g_rand_int_range(random, 0, 64);
        int last = g_rand_boolean(random) ? first : g_rand_int_range(random, first, 64);
        int step = g_rand_int_range(random, 1, 13);

        g_string_append_printf(text, "%s%d-%d:%d", text->len ? "," : "", first, last, step);
        for (int index = first; index <= last; index += step)
            bits |= UINT64_C(1) << index;
    }
    *set = indices_parse(text->str, NULL);
    return bits;
}

static bool holds_just(const GArray *set, uint64_t bits)
{
    g_autofree char *text = indices_format(set);
    g_autoptr(GArray) again = indices_parse(text, NULL);
    uint64_t listed = 0;

    for (int64_t index = NO_INDEX; (index = indices_next(again ?: set, index)) != NO_INDEX;)
        listed |= UINT64_C(1) << index;
    return listed == bits && indices_count(set) == __builtin_popcountll(bits) && !again == !bits;
}

START_TEST(sets_of_indices_agree_with_bitmaps)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GArray) a = NULL;
        g_autoptr(GArray) b = NULL;
        uint64_t in_a = random_set(random, &a);
        uint64_t in_b = random_set(random, &b);
        g_autoptr(GArray) common = indices_common(a, b);
        g_autoptr(GArray) rest = indices_without(a, b);

        if (!holds_just(a, in_a) || !holds_just(common, in_a & in_b)
            || !holds_just(rest, in_a & ~in_b))
            ck_abort_msg("seed %u", seed);
    }
}

START_TEST(each_record_is_written_once_wherever_a_crash_cut_the_file)
{
    static const char earlier[] = "01/02/2030 03:04:05;Q;1.head;queue=batch\n";
    static const char *const owed[] = {"01/02/2030 03:04:05;Q;2.head;queue=batch\n",
                                       "01/02/2030 03:04:05;R;1.head;\n"};
    g_autofree char *whole = g_strconcat(earlier, owed[0], owed[1], NULL);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "20300102", NULL);

    for (size_t cut = strlen(earlier); cut <= strlen(whole); cut++) {
        struct ledger *ledger = ledger_new(folder);

        ck_assert(write_file_at(AT_FDCWD, path, whole, cut, 0644));
        for (uint64_t i = 0; i < G_N_ELEMENTS(owed); i++) {
            g_autoptr(GBytes) key = key_from_number(i);
            g_autoptr(GBytes) value = key_from_text(owed[i]);

            ledger_recover(ledger, TABLE_ACCOUNTING, key, value, NULL);
        }

        g_autoptr(GPtrArray) done = ledger_sync(ledger, 0);

        ck_assert_uint_eq(done->len, G_N_ELEMENTS(owed));
        assert_text(read_text_at(AT_FDCWD, path), whole);
        ledger_free(ledger);
        unlink(path);
    }
    remove_tree_at(AT_FDCWD, folder);
}

static const char queued[] = "01/02/2030 03:04:05;Q;1.head;queue=batch\n";

static struct ledger *ledger_that_owes_one(const char *folder)
{
    struct ledger *ledger = ledger_new(folder);
    g_autoptr(GBytes) key = key_from_number(1);
    g_autoptr(GBytes) value = key_from_text(queued);

    ledger_recover(ledger, TABLE_ACCOUNTING, key, value, NULL);
    return ledger;
}

static guint count_synced(struct ledger *ledger)
{
    g_autoptr(GPtrArray) done = ledger_sync(ledger, 0);

    return done->len;
}

START_TEST(a_record_that_is_lost_before_its_sync_is_written_again)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "20300102", NULL);
    struct ledger *ledger = ledger_that_owes_one(folder);

    ledger_append(ledger, NULL);
    remove_tree_at(AT_FDCWD, folder);
    ck_assert_uint_eq(count_synced(ledger), 0);
    ck_assert_uint_eq(count_synced(ledger), 1);
    assert_text(read_text_at(AT_FDCWD, path), queued);
    ledger_free(ledger);
    remove_tree_at(AT_FDCWD, folder);
}

START_TEST(a_record_that_may_be_only_in_the_cache_is_written_over_itself)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "20300102", NULL);
    struct ledger *ledger = ledger_that_owes_one(folder);
    struct stat status;

    ck_assert(write_file_at(AT_FDCWD, path, queued, strlen(queued), 0644));
    ck_assert_int_eq(utimensat(AT_FDCWD, path, (struct timespec[2]){0}, 0), 0);
    ck_assert_uint_eq(count_synced(ledger), 1);
    ck_assert_int_eq(stat(path, &status), 0);
    ck_assert_int_ne(status.st_mtime, 0);
    assert_text(read_text_at(AT_FDCWD, path), queued);
    ledger_free(ledger);
    remove_tree_at(AT_FDCWD, folder);
}

TCase *records_tests(void)
{
    TCase *tests = tcase_create("records");

    tcase_add_test(tests, sets_of_indices_agree_with_bitmaps);
    tcase_add_test(tests, each_record_is_written_once_wherever_a_crash_cut_the_file);
    tcase_add_test(tests, a_record_that_is_lost_before_its_sync_is_written_again);
    tcase_add_test(tests, a_record_that_may_be_only_in_the_cache_is_written_over_itself);
    return tests;
}
