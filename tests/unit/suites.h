/* Each file of unit tests makes one Check test case. */
#pragma once

#include <check.h>

TCase *units_tests(void);
TCase *model_tests(void);
TCase *wire_tests(void);
TCase *link_tests(void);
TCase *relay_tests(void);
TCase *rights_tests(void);
TCase *side_doors_tests(void);
TCase *changes_tests(void);
TCase *resolver_tests(void);
TCase *waitlist_tests(void);
TCase *matrix_tests(void);
TCase *records_tests(void);
TCase *core_tests(void);
TCase *gang_tests(void);
TCase *priority_tests(void);
TCase *backfill_tests(void);
TCase *sharing_tests(void);

/* Compares a new string, and frees it. */
#define assert_text(made, expected)                                                                \
    do {                                                                                           \
        g_autofree char *text_ = (made);                                                           \
        ck_assert_pstr_eq(text_, expected);                                                        \
    } while (0)
