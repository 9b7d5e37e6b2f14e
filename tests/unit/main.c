#include <stdlib.h>

#include "tests/unit/suites.h"

#define TIMEOUT_S 200

int main(void)
{
    TCase *cases[] = {units_tests(),    model_tests(),    wire_tests(),     link_tests(),
                      relay_tests(),    resolver_tests(), waitlist_tests(), matrix_tests(),
                      records_tests(),  core_tests(),     gang_tests(),     priority_tests(),
                      backfill_tests(), sharing_tests(),  rights_tests(),   side_doors_tests(),
                      changes_tests()};
    Suite *suite = suite_create("capstan");

    for (size_t i = 0; i < sizeof cases / sizeof(TCase *); i++) {
        tcase_set_timeout(cases[i], TIMEOUT_S);
        suite_add_tcase(suite, cases[i]);
    }

    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);

    int failed = srunner_ntests_failed(runner);

    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
