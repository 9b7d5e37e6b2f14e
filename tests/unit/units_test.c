#include <time.h>

#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "tests/unit/suites.h"

static const struct {
    const char *text;
    const char *canonical; /* NULL if it is refused */
    int64_t bytes;
} sizes[] = {
    {"4096", "4096b", 4096},
    {"2GB", "2gb", INT64_C(2) << 30},
    {"4 GiB", "4gb", INT64_C(4) << 30},
    {"4G", "4gb", INT64_C(4) << 30},
    {"1GiB", "1gb", 1 << 30},
    {"1.5gb", "1536mb", 1536 << 20},
    {"0.5kb", "512b", 512},
    {"0.1gb", "104858kb", 104858 << 10},
    {"16mw", "16mw", 128 << 20},
    {"0", "0b", 0},
    {""},
    {"gb"},
    {"-1gb"},
    {"1.5"},
    {"10xb"},
    {"1 0gb"},
    {"1e3"},
    {"99999999999999999999999pb"},
};

START_TEST(sizes_keep_their_unit)
{
    int64_t bytes = 0;

    assert_text(canonical_size(sizes[_i].text), sizes[_i].canonical);
    ck_assert_int_eq(parse_size(sizes[_i].text, &bytes), sizes[_i].canonical != NULL);
    ck_assert_int_eq(bytes, sizes[_i].bytes);
}

static const struct {
    const char *text;
    int64_t seconds; /* -1 if it is refused */
} durations[] = {
    {"90", 90},
    {"90:00", 5400},
    {"1:2:3", 3723},
    {"2:03:00:00", 183600},
    {"1-12:00:00", 129600},
    {"2-0", 172800},
    {"1h30m", 5400},
    {"1.5H", 5400},
    {"2days", 172800},
    {"10.4", 10},
    {"", -1},
    {"-5", -1},
    {"1 week 2 h", 612000},
    {"1d12:00:00", 129600},
    {"1 30", -1},
    {"1x", -1},
    {"1:", -1},
    {"1:2:3:4:5", -1},
    {"1h30", -1},
    {"1e30", -1},
    {"99999999999999999999", -1},
};

START_TEST(durations_are_read_as_people_write_them)
{
    int64_t seconds = -1;

    ck_assert_int_eq(parse_duration(durations[_i].text, &seconds), durations[_i].seconds >= 0);
    ck_assert_int_eq(seconds, durations[_i].seconds);
}

/* Each is read at noon on Thursday the 31st of December 2026. */
static const char *const dates[][2] = {
    {"1300", "Thu Dec 31 13:00:00 2026"},
    {"1100.30", "Fri Jan  1 11:00:30 2027"},
    {"150900", "Fri Jan 15 09:00:00 2027"},
    {"02290000", "Tue Feb 29 00:00:00 2028"},
    {"3603041200", "Tue Mar  4 12:00:00 2036"},
    {"202001010000", "Wed Jan  1 00:00:00 2020"},
    {"2561"},
    {"320000"},
    {"202702290000"},
    {"203613011200"},
    {"130"},
    {"1300.7"},
};

START_TEST(a_short_date_is_the_next_such_moment)
{
    int64_t when;

    g_setenv("TZ", "UTC", TRUE);
    tzset();
    assert_text(parse_date(dates[_i][0], 1798718400, &when) ? format_date(when) : NULL,
                dates[_i][1]);
}

START_TEST(ranges_are_rising_and_bounded)
{
    static const char *const refused[] = {"3-1", "1,1", "2,1", "-1", "1-", "a", "0-65536", "1,,2"};
    g_autoptr(GArray) indices = ranges_parse("0-2,3,7,9-10");

    assert_text(ranges_format(indices), "0-3,7,9-10");
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        ck_assert_msg(!ranges_parse(refused[i]), "%s was taken", refused[i]);
}

START_TEST(text_cannot_forge_a_line_or_drive_a_terminal)
{
    assert_text(text_printable("a\nb\x1b[2J \xc3\xa9 \xff \xc2\x9b"),
                "a\\nb\\x1b[2J \xc3\xa9 \\xff \\xc2\\x9b");
}

START_TEST(patterns_match_any_bytes)
{
    ck_assert(text_matches("*", "") && text_matches("n?*.lab", "n12.lab.lab"));
    ck_assert(text_matches("*n*\xf0", "gpun1\xf0") && text_matches("a**b*", "ab"));
    ck_assert(!text_matches("*n*\xf0", "n1") && !text_matches("n?", "n"));
    ck_assert(!text_matches("*a", "ab") && !text_matches("", "a"));
}

TCase *units_tests(void)
{
    TCase *tests = tcase_create("units");

    tcase_add_loop_test(tests, sizes_keep_their_unit, 0, G_N_ELEMENTS(sizes));
    tcase_add_loop_test(tests, durations_are_read_as_people_write_them, 0, G_N_ELEMENTS(durations));
    tcase_add_loop_test(tests, a_short_date_is_the_next_such_moment, 0, G_N_ELEMENTS(dates));
    tcase_add_test(tests, ranges_are_rising_and_bounded);
    tcase_add_test(tests, text_cannot_forge_a_line_or_drive_a_terminal);
    tcase_add_test(tests, patterns_match_any_bytes);
    return tests;
}
