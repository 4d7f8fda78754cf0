/*
 * Branches that test one value are not independent: `n == 0` rules out `n == 1`. So the stretch
 * from the first of them to the last is walked once for each way that their tests can come out.
 * Stretches that overlap are one, with all combinations of their cases.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/paths/walk.h"
#include "support/number.h"

enum { MAX_CASES = 32, MAX_TESTS = 64 };

/* What must hold for an edge to be taken; or, of its alternatives, one. */
struct test {
    uint32_t level, subject, other; /* a bool, what a constant is compared with, or a pair */
    uint32_t rank, edge;
    struct goal goal;
    bool is_alternative;
    uint32_t failing; /* a bit for each case of its stretch */
};

/* The tests of one subject. */
struct group {
    uint32_t level, first_rank, last_rank;
    struct test *tests;
    uint32_t count, case_count;
    uint64_t *failing; /* by case, a bit for each test */
    uint64_t numbers;  /* a bit for each case that needs no NaN */
};

/* Orders tests, and groups, by the three words that both start with. */
static int compare_keys(const void *left, const void *right)
{
    const uint32_t *a = left, *b = right;
    unsigned i = 0;
    while (i < 2 && a[i] == b[i])
        i++;
    return (a[i] > b[i]) - (a[i] < b[i]);
}

typedef VECTOR(struct test) test_vector;

static void add_test(const struct path_walk *walk, test_vector *tests, uint32_t edge,
                     struct goal goal, bool is_alternative)
{
    const struct graph *graph = walk->lanes.graph;
    const struct cfg_block *block = &walk->cfg->blocks.at[walk->cfg->edges.at[edge].from];
    const struct node *node = graph_node(graph, goal.node);
    uint32_t a = goal.node, b = NO_NODE;
    if (is_comparison(node)) {
        a = graph_is_constant(graph, node->operand[0]) ? NO_NODE : node->operand[0];
        b = graph_is_constant(graph, node->operand[1]) ? NO_NODE : node->operand[1];
    }
    VECTOR_PUSH(walk->scratch, *tests,
                (struct test){block->loop, a > b ? a : b, a > b ? b : a, block->rank, edge, goal,
                              .is_alternative = is_alternative});
}

/* Adds the case in which the subject has these values, unless it is like an earlier one. */
static void try_values(struct group *group, const struct graph *graph, uint64_t a, uint64_t b)
{
    uint64_t failing = 0;
    bool is_nan = false;
    for (uint32_t t = 0; t < group->count; t++) {
        const struct test *test = &group->tests[t];
        const struct node *node = graph_node(graph, test->goal.node);
        uint64_t in[3] = {0}, result = a != 0;
        for (unsigned i = 0; i < 2 && is_comparison(node); i++)
            in[i] = node->operand[i] == test->subject ? a & number_mask(node->input_bits)
                    : node->operand[i] == test->other ? b & number_mask(node->input_bits)
                                                      : graph_value(graph, node->operand[i]);
        if (is_comparison(node) && !fold(node, in, &result))
            return;
        is_nan |= is_comparison(node) && op_rules[node->op].reads == ORDER_FLOAT &&
                  isnan(number_to_double(a, node->input_bits));
        failing |= (uint64_t)(result != test->goal.value) << t;
    }
    uint32_t c = 0;
    while (c < group->case_count && group->failing[c] != failing)
        c++;
    if (c == group->case_count && c <= MAX_CASES)
        group->failing[group->case_count++] = failing;
    group->numbers |= (uint64_t)!is_nan << c;
}

/* A comparison changes only at its constant, at zero, where its type wraps, and for a NaN. */
static void find_cases_of(struct group *group, const struct graph *graph)
{
    for (uint32_t t = 0; t < group->count; t++) {
        const struct node *node = graph_node(graph, group->tests[t].goal.node);
        bool compares = is_comparison(node);
        uint64_t bound =
            compares ? graph_value(graph, node->operand[0]) | graph_value(graph, node->operand[1])
                     : 0;
        uint64_t below_zero = compares ? number_mask(node->input_bits) / 2 + 2 : 0;
        const uint64_t values[][2] = {{bound}, {bound + 1},     {bound - 1},     {0, 1},
                                      {1, 0},  {below_zero, 0}, {0, below_zero}, {UINT64_MAX}};
        for (size_t i = 0; i < sizeof values / sizeof *values; i++)
            try_values(group, graph, values[i][0], values[i][1]);
    }
}

static test_vector list_tests(const struct path_walk *walk)
{
    const struct graph *graph = walk->lanes.graph;
    test_vector tests = {0};
    for (uint32_t e = 0; e < walk->cfg->edges.count; e++) {
        const struct edge *edge = &graph->cfg.edges.at[e];
        struct guards guards = {{edge_goal(edge)}, .count = 1};
        struct goals parts;
        if (!edge->condition || !cfg_takes(walk->cfg, e) || walk->blocks[edge->from].shortcut ||
            graph_is_constant(graph, edge->condition))
            continue;
        guards_add(&guards, graph, guards.at[0]);
        for (unsigned i = 0; i < guards.count; i++)
            add_test(walk, &tests, e, guards.at[i], false);
        goals_find(&parts, graph, guards.at[0]);
        for (unsigned i = 0; parts.is_complete && parts.count > 1 && i < parts.count; i++)
            if (!graph_equals(graph, parts.at[i].node, !parts.at[i].value))
                add_test(walk, &tests, e, parts.at[i], true);
    }
    return tests;
}

/* A stretch's case is a number with one digit for each group. This one's is the highest. */
static void add_to_stretch(struct path_block *stretch, const struct group *group)
{
    for (uint32_t c = 0; c < MAX_CASES; c++) {
        uint32_t own = c / stretch->case_count % group->case_count;
        stretch->nan_cases |= (uint32_t)(~group->numbers >> own & 1) << c;
        for (uint32_t t = 0; t < group->count; t++)
            group->tests[t].failing |= (uint32_t)(group->failing[own] >> t & 1) << c;
    }
    stretch->case_count *= group->case_count;
    stretch->last_case_rank = (uint32_t)count_max(stretch->last_case_rank, group->last_rank);
}

static void rule_out_edges(struct path_walk *walk, test_vector tests)
{
    uint32_t *open = ARENA_ZEROED(walk->scratch, uint32_t, walk->cfg->edges.count);
    FOR_EACH_ITEM(const struct test *, test, tests)
        open[test->edge] |= test->is_alternative ? ~test->failing : 0;
    FOR_EACH_ITEM(const struct test *, test, tests)
        walk->ruled_out[test->edge] |= test->is_alternative ? ~open[test->edge] : test->failing;
}

void find_cases(struct path_walk *walk)
{
    test_vector tests = list_tests(walk);
    VECTOR(struct group) groups = {0};
    if (!tests.count)
        return;
    qsort(tests.at, tests.count, sizeof *tests.at, compare_keys);
    for (uint32_t t = 0; t < tests.count;) {
        struct group group = {tests.at[t].level, NONE, 0, .tests = &tests.at[t]};
        for (; t < tests.count && !compare_keys(group.tests, &tests.at[t]); t++, group.count++) {
            group.first_rank = (uint32_t)count_min(group.first_rank, tests.at[t].rank);
            group.last_rank = (uint32_t)count_max(group.last_rank, tests.at[t].rank);
        }
        if (group.first_rank < group.last_rank && group.count <= MAX_TESTS)
            VECTOR_PUSH(walk->scratch, groups, group);
    }
    if (groups.count)
        qsort(groups.at, groups.count, sizeof *groups.at, compare_keys);

    struct path_block *stretch = NULL;
    for (uint32_t g = 0; g < groups.count; g++) {
        struct group *group = &groups.at[g];
        if (!stretch || group->level != group[-1].level ||
            group->first_rank > stretch->last_case_rank) {
            stretch = &walk->blocks[walk->cfg->order[group->first_rank]];
            stretch->case_count = 1;
        }
        group->failing = (uint64_t[MAX_CASES + 1]){0};
        find_cases_of(group, walk->lanes.graph);
        if (group->case_count && stretch->case_count * group->case_count <= MAX_CASES)
            add_to_stretch(stretch, group);
    }
    rule_out_edges(walk, tests);
}

/* Whether `n > 0`, or the like, is just what lets a counter from `start` to that bound run. */
static bool guards_loop(const struct graph *graph, const struct edge *way, uint32_t start,
                        uint32_t bound)
{
    const struct node *test = graph_node(graph, way->condition);
    unsigned side = test->operand[1] == bound;
    uint64_t in[3] = {0}, holds[2] = {0};
    if (!is_comparison(test) || !graph_is_constant(graph, start) || test->operand[side] != bound ||
        !graph_is_constant(graph, test->operand[!side]))
        return false;
    in[!side] = graph_value(graph, test->operand[!side]);
    for (unsigned trips = 0; trips < 2; trips++) {
        in[side] = graph_value(graph, start) + trips;
        fold(test, in, &holds[trips]);
    }
    return holds[0] != way->taken_if && holds[1] == way->taken_if;
}

/* Once a loop is taken to run, no lane skips it by a guard such as `if (n > 0)`. */
static void rule_out_bypass(struct path_walk *walk, uint32_t header, const struct node *test)
{
    enum { MAX_STEPS = 8 };
    const struct graph *graph = walk->lanes.graph;
    unsigned side = graph_node(graph, test->operand[0])->kind != NODE_PHI;
    if (graph_node(graph, test->operand[side])->kind != NODE_PHI)
        return;
    uint32_t start = counter_input(graph, test->operand[side], false), block = header;
    for (unsigned i = 0; i < MAX_STEPS && block != NONE;
         i++, block = walk->cfg->blocks.at[block].idom) {
        const struct edge *way = cfg_only_way_in(&graph->cfg, block);
        if (way && guards_loop(graph, way, start, test->operand[!side]))
            FOR_EACH_OUT_EDGE(e, walk->cfg, way->from)
                walk->ruled_out[e] |= walk->cfg->edges.at[e].to == block ? 0 : UINT32_MAX;
    }
}

void assume_loops_run(struct path_walk *walk)
{
    const struct graph *graph = walk->lanes.graph;
    walk->runs_twice = true;
    for (uint32_t e = 0; walk->view->loops && e < walk->cfg->edges.count; e++) {
        const struct edge *edge = &graph->cfg.edges.at[e];
        uint32_t header = walk->cfg->blocks.at[edge->from].loop;
        struct goals parts;
        if (header == NONE || walk->view->loops[header].first_exit != edge->from ||
            walk->view->loops[header].most != COUNT_UNKNOWN || !cfg_takes(walk->cfg, e) ||
            !edge->condition || !cfg_leaves_loop(walk->cfg, e, header))
            continue;
        goals_find(&parts, graph, edge_goal(edge));
        for (unsigned i = 0, open = 0; i < parts.count; i++) {
            open += !graph_is_constant(graph, parts.at[i].node);
            walk->blocks[edge->from].is_compound = open > 1;
            if (is_comparison(graph_node(graph, parts.at[i].node)))
                rule_out_bypass(walk, header, graph_node(graph, parts.at[i].node));
        }
    }
}
