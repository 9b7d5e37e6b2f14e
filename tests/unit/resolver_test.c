/* The resolver against a search that tries every host for every piece. A failure names its seed;
 * RESOLVER_SEED=N runs that one alone. */
#include "server/sched/resolver.h"
#include "tests/unit/suites.h"

#define SEEDS 100000
#define MOST_HOSTS 5
#define MOST_PIECES 9

struct problem {
    struct pool *pool;
    struct host *hosts[MOST_HOSTS];
    int host_count;
    struct request *request;
    const struct chunk *pieces[MOST_PIECES];
    int piece_count;
};

static void make_hosts(struct problem *problem, GRand *random)
{
    static const char *const properties[][3] = {{NULL}, {"a"}, {"b"}, {"a", "b"}};
    /* Alike hosts are common, and are what the resolver takes short cuts for. */
    int spread = g_rand_int_range(random, 1, 7);
    int least = g_rand_int_range(random, 0, 5);

    problem->pool = pool_new();
    problem->host_count = g_rand_int_range(random, 1, MOST_HOSTS + 1);
    for (int i = 0; i < problem->host_count; i++) {
        const char *const *own = properties[g_rand_int_range(random, 0, 4)];
        g_autofree char *name = g_strdup_printf("n%d", i);
        struct amounts room = {{
            [METRIC_CPUS] = AMOUNT_ONE * (least + g_rand_int_range(random, 0, spread)),
            [METRIC_MEMORY] =
                AMOUNT_ONE * (4 * least + g_rand_int_range(random, 0, 2 * spread - 1)),
            [METRIC_GPUS] =
                AMOUNT_ONE * (1 + g_rand_int_range(random, 0, spread) % 3 - (spread > 3)),
        }};

        problem->hosts[i] =
            pool_add(problem->pool, NULL, (const char *[]){name, own[0], own[1], NULL}, &room);
    }
}

static void make_request(struct problem *problem, GRand *random)
{
    static const char *const extras[] = {"",   "",     "",    "",    "",       ":a",
                                         ":b", ":a:b", ":n0", ":n1", ":gpus=1"};
    g_autoptr(GString) nodes = g_string_new(NULL);
    g_auto(Attrs) job = {0};

    for (int chunks = g_rand_int_range(random, 0, 4), left = 7; chunks > 0 && left > 0; chunks--) {
        int count = g_rand_int_range(random, 1, MIN(left, 3) + 1);
        int ppn = g_rand_int_range(random, 1, 5);

        left -= count;
        g_string_append_printf(nodes, "%s%d:ppn=%d%s", nodes->len ? "+" : "", count, ppn,
                               extras[g_rand_int_range(random, 0, G_N_ELEMENTS(extras))]);
    }
    attrs_set(&job, "Resource_List.nodes", nodes->len ? nodes->str : NULL);
    if (g_rand_int_range(random, 0, 4) == 0)
        attrs_set_number(&job, "Resource_List.procs",
                         g_rand_int_range(random, 1, nodes->len ? 3 : MOST_PIECES));
    if (g_rand_boolean(random))
        attrs_setf(&job, g_rand_boolean(random) ? "Resource_List.mem" : "Resource_List.pmem",
                   "%dkb", g_rand_int_range(random, 1, 8));
    problem->request = request_from_job(&job, NULL);
    for (guint i = 0; i < problem->request->chunks->len; i++)
        for (int64_t j = 0; j < request_chunk(problem->request, i)->count; j++)
            problem->pieces[problem->piece_count++] = request_chunk(problem->request, i);
}

static bool may_go(const struct chunk *piece, const struct host *host, const struct amounts *room)
{
    for (char **label = piece->labels; *label; label++)
        if (!g_strv_contains((const char *const *)host->labels, *label))
            return false;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (piece->each.of[metric] > room->of[metric])
            return false;
    return true;
}

/* Whether the pieces from `next` on fit the rooms. `taken` has a bit for each host that a piece
 * has to itself. */
static bool search(const struct problem *problem, struct amounts *rooms, int next, bool apart,
                   unsigned taken)
{
    if (next == problem->piece_count)
        return true;

    const struct chunk *piece = problem->pieces[next];
    bool found = false;

    for (int i = 0; i < problem->host_count && !found; i++) {
        unsigned own = apart && !piece->loose ? 1U << i : 0;

        if (taken & own || !may_go(piece, problem->hosts[i], &rooms[i]))
            continue;
        amounts_add(&rooms[i], &piece->each, -1);
        found = search(problem, rooms, next + 1, apart, taken | own);
        amounts_add(&rooms[i], &piece->each, 1);
    }
    return found;
}

static bool could_run(const struct problem *problem, bool apart)
{
    struct amounts rooms[MOST_HOSTS];

    for (int i = 0; i < problem->host_count; i++)
        rooms[i] = problem->hosts[i]->room;
    return search(problem, rooms, 0, apart, 0);
}

/* The placement must add up to the request, and its parts must divide into whole pieces on hosts
 * that suit them. So no node that is used has fewer CPUs than some chunk's ppn. */
static const char *fault_in(const struct problem *problem, const GArray *placement, bool apart)
{
    struct amounts given[MOST_HOSTS] = {0};
    struct amounts total = {0};

    for (guint i = 0; i < placement->len; i++) {
        const struct piece *piece = &g_array_index(placement, struct piece, i);
        int host = piece->host->name[1] - '0';

        if (given[host].of[METRIC_CPUS] || !piece->amounts.of[METRIC_CPUS])
            return "a host is listed twice, or with no CPU";
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            if (piece->amounts.of[metric] > piece->host->room.of[metric])
                return "a host is overcommitted";
        given[host] = piece->amounts;
        amounts_add(&total, &piece->amounts, 1);
    }
    if (memcmp(&total, &problem->request->total, sizeof total) != 0)
        return "the job is not given what it asked for";
    return search(problem, given, 0, apart, 0)
             ? NULL
             : "a piece is split, misplaced, or doubled up needlessly";
}

/* Returns how hard the case is: 0 if it cannot run, 1 if it can on distinct hosts, else 2. */
static int check_seed(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct problem problem = {0};

    make_hosts(&problem, random);
    make_request(&problem, random);

    bool apart = could_run(&problem, true);
    bool at_all = could_run(&problem, false);

    for (enum match_policy policy = MATCH_FLEXIBLE; policy <= MATCH_EXACTNODE; policy++) {
        g_autoptr(GArray) placement = NULL;
        enum verdict expected = (policy == MATCH_EXACTNODE ? apart : at_all) ? FITS : DOES_NOT_FIT;
        const char *fault = resolve(problem.pool, problem.request, policy, &placement) != expected
                              ? "the verdict is wrong"
                          : placement ? fault_in(&problem, placement, apart && policy != MATCH_PACK)
                                      : NULL;

        if (fault)
            ck_abort_msg("seed %u, policy %d, request %s: %s", seed, policy,
                         request_key(problem.request), fault);
    }
    request_free(problem.request);
    pool_free(problem.pool);
    return at_all + (at_all && !apart);
}

START_TEST(the_resolver_agrees_with_brute_force)
{
    int kinds[3] = {0};

    if (g_getenv("RESOLVER_SEED")) {
        check_seed((guint32)g_ascii_strtoull(g_getenv("RESOLVER_SEED"), NULL, 10));
        return;
    }
    for (guint32 seed = 0; seed < SEEDS; seed++)
        kinds[check_seed(seed)]++;
    /* The cases are worth something only if each kind is common. */
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        ck_assert_int_gt(kinds[kind], SEEDS / 20);
}

static struct pool *uniform_pool(int hosts, int cpus)
{
    struct pool *pool = pool_new();

    for (int i = 1; i <= hosts; i++) {
        g_autofree char *name = g_strdup_printf("n%d", i);

        pool_add(pool, NULL, (const char *[]){name, i <= hosts / 2 ? "low" : NULL, NULL},
                 &(struct amounts){{cpus * AMOUNT_ONE}});
    }
    return pool;
}

static const struct {
    const char *nodes;
    enum match_policy policy;
    int hosts; /* that it uses, or 0 if it does not fit */
} large[] = {
    {"1000", MATCH_FLEXIBLE, 1000},
    {"1001", MATCH_FLEXIBLE, 16},
    {"1001", MATCH_EXACTNODE, 0},
    {"1000", MATCH_PACK, 16},
    {"500+500:low", MATCH_EXACTNODE, 1000},
    {"1000:ppn=40+1000:ppn=24", MATCH_FLEXIBLE, 1000},
    {"1000:ppn=32+1000:ppn=32:low", MATCH_FLEXIBLE, 1000},
    {"900:ppn=40+300:ppn=30", MATCH_FLEXIBLE, 0},
    {"2000:ppn=17+1000:ppn=30", MATCH_FLEXIBLE, 1000},
};

START_TEST(requests_on_1000_nodes_of_64_are_decided)
{
    g_autoptr(Pool) pool = uniform_pool(1000, 64);
    g_autoptr(Request) request = request_from_nodes(large[_i].nodes, NULL);
    g_autoptr(GArray) placement = NULL;

    ck_assert_int_eq(resolve(pool, request, large[_i].policy, &placement),
                     large[_i].hosts ? FITS : DOES_NOT_FIT);
    ck_assert_int_eq(placement ? placement->len : 0, large[_i].hosts);
}

TCase *resolver_tests(void)
{
    TCase *tests = tcase_create("resolver");

    tcase_add_test(tests, the_resolver_agrees_with_brute_force);
    tcase_add_loop_test(tests, requests_on_1000_nodes_of_64_are_decided, 0, G_N_ELEMENTS(large));
    return tests;
}
