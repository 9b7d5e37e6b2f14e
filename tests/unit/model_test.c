#include "lib/base/ranges.h"
#include "lib/model/cpu_groups.h"
#include "lib/model/job_id.h"
#include "lib/model/request.h"
#include "lib/model/staging.h"
#include "lib/model/value.h"
#include "tests/unit/suites.h"

START_TEST(a_list_may_be_set_from_its_own_strings)
{
    g_auto(Attrs) list = {0};

    attrs_set(&list, "a", "1");
    attrs_set(&list, "ab", "");
    attrs_set(&list, "c", attrs_get(&list, "a"));
    attrs_set(&list, "a", NULL);
    attrs_set(&list, "ab", attrs_get(&list, "c"));
    ck_assert_ptr_null(attrs_get(&list, "a"));
    ck_assert_str_eq(attrs_get(&list, "ab"), "1");
    ck_assert_str_eq(attrs_get(&list, "c"), "1");
    ck_assert_uint_eq(list.size, sizeof "ab=1 c=1");
}

START_TEST(a_name_is_not_found_in_a_value_or_at_the_end_of_another)
{
    g_autofree char *padding = g_strnfill((gsize)_i, 'x');
    g_auto(Attrs) list = {0};

    attrs_set(&list, "padding", padding);
    attrs_set(&list, "empty", "");
    attrs_set(&list, "Job_Name", "queue");
    attrs_set(&list, "default_queue", "batch");
    ck_assert_ptr_null(attrs_get(&list, "queue"));
    ck_assert_ptr_null(attrs_get(&list, ""));
    attrs_set(&list, "queue", "long");
    attrs_set_member(&list, "queue", padding, "member");
    ck_assert_str_eq(attrs_get(&list, "queue"), "long");
    ck_assert_str_eq(attrs_get(&list, "Job_Name"), "queue");
    ck_assert_str_eq(attrs_get_member(&list, "queue", padding), "member");
}

/* A key has, for each chunk, its count, then hundredths of CPUs, kilobytes and GPUs, then labels,
 * then ranks and threads. After an @ come the arrangement, and a ! if the job is exclusive. */
static const char *const requests[][2] = {
    {"", "+1 100 0 0"},
    {"nodes=3", "+3 100 0 0"},
    {"nodes=3:ppn=1", "+3 100 0 0"},
    {"ncpus=4", "+1 400 0 0"},
    {"nodes=1:ppn=4", "+1 400 0 0"},
    {"nodes=1+2+1:ppn=1", "+4 100 0 0"},
    {"procs=5", "~5 100 0 0"},
    {"nodes=n1:ppn=2+2:fast:gpus=1", "+1 200 0 0 :n1+2 100 0 100 :fast"},
    {"nodes=1:ppn=3+1 mem=4kb", "+1 300 300 0+1 100 100 0"},
    {"nodes=2:ppn=2 mem=4kb pmem=2kb", "+2 200 400 0"},
    {"ncpus=2 gpus=1 host=n3", "+1 200 0 100 :n3"},
    {"ncpus=2 ngpus=1 hostlist=n1+n2", "+1 200 0 100 :n1|n2"},
    {"nodes=2 neednodes=1:ppn=2:ib#shared", "+2 100 0 0 :ib"},
    {"nodes=2 naccesspolicy=SINGLEJOB", "+2 100 0 0 @0!"},
    {"procs=2 place=scatter", "+2 100 0 0 @2"},
    {"select=2:ncpus=4:mpiprocs=2:mem=1kb", "+2 400 100 0 2x2 @1"},
    {"select=ncpus=2+1:ncpus=2 mem=4kb place=excl", "+2 200 200 0 1x2 @1!"},
    {"select=1:mem=4kb+1:ngpus=1:vnode=n2 mem=4kb ngpus=1",
     "+1 100 400 0 1x1+1 100 0 100 :n2 1x1 @1"},
    {"select=2:fat=True+1:ncpus=2:ib place=pack", "+1 400 0 0 :fat :ib 3x1 @1"},
    {"select=2+1:ncpus=1 default_chunk=ncpus=3", "+2 300 0 0 1x3+1 100 0 0 1x1 @1"},
    {"select=1 nodes=1"},
    {"select=2 mpiprocs=3"},
    {"select=1:ncpus=0"},
    {"select=1:ncpus=1:ncpus=2"},
    {"select=1:fat=false"},
    {"select=10000000:mem=1pb"},
    {"select=1 place=excl:shared"},
    {"nodes=1 ncpus=1"},
    {"nodes=2 gpus=1"},
    {"nodes=0"},
    {"nodes=1+"},
    {"nodes=1:ppn=0"},
    {"nodes=1:mem=1gb"},
    {"nodes=1::a"},
    {"nodes=10000000:ppn=65535 pmem=1pb"},
};

START_TEST(every_way_of_asking_has_one_form)
{
    g_auto(GStrv) words = g_strsplit_set(requests[_i][0], " ", -1);
    g_auto(Attrs) job = {0};

    for (char **word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);

        attrs_set_member(&job, "Resource_List", pair[0], pair[1]);
    }

    g_autoptr(Request) request = request_from_job(&job, NULL);

    assert_text(request ? request_key(request) : NULL, requests[_i][1]);
}

START_TEST(every_row_has_help_a_unique_name_and_a_canonical_default)
{
    const struct attribute_table *tables[] = {
        &server_attributes,   &queue_attributes,      &node_attributes,      &job_attributes,
        &resource_attributes, &definition_attributes, &scheduler_attributes, &hook_attributes};

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct attribute *row = tables[i]->rows;
             row < tables[i]->rows + tables[i]->count; row++) {
            g_autofree char *fault = NULL;

            ck_assert_ptr_eq(attribute_find(tables[i], row->name), row);
            ck_assert_ptr_nonnull(row->help);
            if (row->fallback)
                assert_text(value_parse(row, row->fallback, &fault), row->fallback);
        }
}

START_TEST(a_job_answers_to_each_form_of_its_id)
{
    static const char *const names[] = {"12", "12.head", "12.head.cluster.example.org",
                                        "12.head.cluster.example", "12.HEAD"};
    static const char *const others[] = {"12.hea", "12[3000000000].head", "12x", "x12",
                                         "99999999999999999999"};
    struct job_key key;

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        ck_assert_msg(job_id_parse(names[i], "head.cluster.example.org", &key) && key.number == 12,
                      "%s", names[i]);
        ck_assert_msg(!job_id_parse(others[i], "head.cluster.example.org", &key), "%s", others[i]);
    }
}

static const struct {
    const char *groups;
    const char *busy;
    guint wanted;
    const char *chosen;
} choices[] = {
    {NULL, "1", 3, "0,2-3"},         {"2x4/4x2", "", 2, "0-1"},
    {"2x4/4x2", "0", 2, "2-3"},      /* a whole core */
    {"2x4/4x2", "0", 4, "4-7"},      /* a whole socket */
    {"2x4/4x2", "4", 1, "5"},        /* the core that is begun */
    {"2x4/4x2", "0", 6, "2-7"},      /* a socket and a core */
    {"1x2+1x6", "", 3, "2-4"},       /* uneven */
    {"3x4/nonsense", "0", 4, "1-4"}, /* not this node's */
};

START_TEST(cpus_are_chosen_close_together)
{
    g_autoptr(GArray) before = ranges_parse(choices[_i].busy);
    g_autoptr(GArray) chosen = ranges_new();
    bool busy[8] = {0};

    for (guint i = 0; i < before->len; i++)
        busy[ranges_at(before, i)] = true;
    cpu_groups_choose(choices[_i].groups, busy, G_N_ELEMENTS(busy), choices[_i].wanted);
    for (guint i = 0; i < before->len; i++)
        busy[ranges_at(before, i)] = false;
    for (guint cpu = 0; cpu < G_N_ELEMENTS(busy); cpu++)
        if (busy[cpu])
            g_array_append_val(chosen, cpu);
    assert_text(ranges_format(chosen), choices[_i].chosen);
}

START_TEST(a_staged_path_may_hold_the_separators)
{
    g_autoptr(GPtrArray) files = staging_parse("a@b/c@head:d@e:f , g\\,h@head:i", NULL);
    const struct staged_file *first = files->pdata[0];
    const struct staged_file *second = files->pdata[1];

    ck_assert_uint_eq(files->len, 2);
    ck_assert_str_eq(first->execution_path, "a@b/c");
    ck_assert_str_eq(first->host, "head");
    ck_assert_str_eq(first->storage_path, "d@e:f");
    ck_assert_str_eq(second->execution_path, "g,h");
    for (const char *const *bad = (const char *[]){"", "a", "@h:b", "a@h:", "a@-o:b", NULL}; *bad;
         bad++)
        ck_assert(!staging_is_well_formed(*bad, NULL));
}

TCase *model_tests(void)
{
    TCase *tests = tcase_create("model");

    tcase_add_test(tests, a_list_may_be_set_from_its_own_strings);
    tcase_add_loop_test(tests, a_name_is_not_found_in_a_value_or_at_the_end_of_another, 0, 70);
    tcase_add_loop_test(tests, every_way_of_asking_has_one_form, 0, G_N_ELEMENTS(requests));
    tcase_add_test(tests, every_row_has_help_a_unique_name_and_a_canonical_default);
    tcase_add_test(tests, a_job_answers_to_each_form_of_its_id);
    tcase_add_loop_test(tests, cpus_are_chosen_close_together, 0, G_N_ELEMENTS(choices));
    tcase_add_test(tests, a_staged_path_may_hold_the_separators);
    return tests;
}
