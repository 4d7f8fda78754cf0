#include "analysis/loops/executions.h"

#include "analysis/loops/trips.h"

/* The work that is spent on exact answers, beyond which the rest get cheap bounds. */
enum { FUEL_AT_LEAST = 1 << 16, FUEL_PER_WORD = 4 };
enum { RANGE_FUEL_AT_LEAST = 1 << 19, RANGE_FUEL_PER_NODE = 16 };

/* A level is a loop whose back edge can be taken, named by its header, or NONE: the function. */
struct nesting {
    uint32_t level;
    /* Of a header: */
    uint32_t outer_level;
    uint32_t depth;          /* the loops around its body */
    uint32_t exits_to_depth; /* the least that an edge from inside it leads to */
    struct frequency entered;
};

struct counting {
    struct executions *executions;
    const struct graph *graph;
    const struct cfg *cfg;
    struct trip_search search;
    struct trip_search exit_search; /* has its own fuel, lest it starve the other */
    struct ranges *ranges;          /* NULL if they may not be used */
    const bool *matters;     /* see find_loops_that_matter; without any, no trips are counted */
    struct nesting *nesting; /* by block of the current function */
    uint32_t first_block;
    bool of_variants;
};

static struct nesting *nesting_of(const struct counting *counting, uint32_t block)
{
    return &counting->nesting[block - counting->first_block];
}

static bool is_reached(const struct counting *counting, uint32_t block)
{
    return solution_reaches(counting->search.solution,
                            counting->graph->cfg.blocks.at[block].predicate);
}

static bool is_taken(const struct counting *counting, uint32_t edge)
{
    return solution_reaches(counting->search.solution,
                            counting->graph->cfg.edges.at[edge].predicate);
}

/* `dominator` may be NONE. */
static uint32_t common_dominator(const struct cfg *cfg, uint32_t dominator, uint32_t block)
{
    if (dominator == NONE)
        return block;
    while (!cfg_dominates(cfg, dominator, block))
        dominator = cfg->blocks.at[dominator].idom;
    return dominator;
}

/* The last block that every iteration of the loop passes; NONE if the block heads no loop that
 * runs. */
static uint32_t end_of_iteration(const struct counting *counting, uint32_t header)
{
    const struct cfg *cfg = counting->cfg;
    uint32_t end = NONE;
    FOR_EACH_IN_EDGE(e, cfg, header)
        if (is_taken(counting, e) && cfg_is_back_edge(cfg, &cfg->edges.at[e]))
            end = common_dominator(cfg, end, cfg->edges.at[e].from);
    return end;
}

/* A discard is no way out here, unless it is the only one: the others go on without that pixel. */
static uint32_t end_of_function(const struct counting *counting,
                                const struct cfg_function *function)
{
    uint32_t returning = NONE, any = NONE;
    for (uint32_t b = function->first_block; b < function->first_block + function->block_count;
         b++) {
        if (counting->cfg->blocks.at[b].out_count || !is_reached(counting, b))
            continue;
        if (counting->cfg->blocks.at[b].end == ENDS_IN_RETURN)
            returning = common_dominator(counting->cfg, returning, b);
        any = common_dominator(counting->cfg, any, b);
    }
    return returning != NONE ? returning : any;
}

/* Its dominator, once the edges that are never taken are left out. */
static uint32_t block_before(const struct counting *counting, uint32_t block)
{
    const struct cfg *cfg = counting->cfg;
    uint32_t only = NONE;
    FOR_EACH_IN_EDGE(e, cfg, block) {
        if (is_taken(counting, e) && only != NONE)
            return cfg->blocks.at[block].idom;
        if (is_taken(counting, e))
            only = cfg->edges.at[e].from;
    }
    return only;
}

static bool is_in_level(const struct counting *counting, uint32_t block, uint32_t level)
{
    const struct nesting *nesting = nesting_of(counting, block);
    return nesting->level == level || (nesting->level == block && nesting->outer_level == level);
}

static void aim_search(const struct counting *counting, struct trip_search *search, uint32_t header)
{
    search->header = header;
    search->ranges = counting->matters[header] ? counting->ranges : NULL;
}

static void try_test(struct counting *counting, uint32_t header, uint32_t block)
{
    const struct graph *graph = counting->graph;
    if (!counting->matters || counting->cfg->blocks.at[block].end != ENDS_IN_BRANCH)
        return;
    struct loop_trips *loop = &counting->executions->loops[header];
    FOR_EACH_OUT_EDGE(e, counting->cfg, block) {
        uint32_t to = counting->cfg->edges.at[e].to;
        if (!is_taken(counting, e) || is_in_level(counting, to, header))
            continue;
        aim_search(counting, &counting->search, header);
        const struct node *exit = graph_branch_edge(graph, e);
        struct trip_range trips = trips_until(
            &counting->search, (struct goal){exit->edge.condition, exit->edge.taken_if});
        if (trips.most <= loop->most && trips.most != COUNT_UNKNOWN)
            *loop =
                (struct loop_trips){count_min(trips.least, trips.most), trips.most, block, true};
        /* This spares find_least_trips the usual unbounded loop. */
        if (loop->test == NONE && !trips.least &&
            comparison_of(graph_node(graph, exit->edge.condition)->op).holds_if)
            loop->least = 0;
    }
}

/* Walks up from the end of a level. Only a test on this path is sure to end a loop. */
static void walk_main_path(struct counting *counting, uint32_t level, uint32_t block)
{
    while (block != NONE && block != level) {
        uint32_t inner = nesting_of(counting, block)->level;
        if (inner != level)
            block = inner;
        else if (level != NONE)
            try_test(counting, level, block);
        if (is_in_level(counting, block, level))
            counting->executions->blocks[block].on_every_path = true;
        block = block_before(counting, block);
    }
    if (level != NONE)
        try_test(counting, level, level);
}

static uint32_t level_of(const struct counting *counting, uint32_t loop)
{
    return loop == NONE ? NONE : nesting_of(counting, loop)->level;
}

static uint32_t depth_of(const struct counting *counting, uint32_t level)
{
    return level == NONE ? 0 : nesting_of(counting, level)->depth;
}

static void find_level(struct counting *counting, uint32_t block)
{
    const struct cfg_block *facts = &counting->cfg->blocks.at[block];
    bool heads = facts->loop == block;
    uint32_t around = level_of(counting, heads ? facts->outer_loop : facts->loop);
    struct nesting *nesting = nesting_of(counting, block);
    nesting->level = heads && end_of_iteration(counting, block) != NONE ? block : around;
    nesting->outer_level = around;
    nesting->depth = nesting->exits_to_depth = depth_of(counting, around) + 1;
    if (nesting->level == block)
        counting->executions->loops[block] =
            (struct loop_trips){counting->matters ? COUNT_UNKNOWN : 0, COUNT_UNKNOWN, NONE, true};
}

static struct frequency frequency_in(const struct counting *counting, uint32_t level,
                                     uint32_t block)
{
    if (level == NONE)
        return (struct frequency){.runs = runs_of(1)};
    const struct loop_trips *loop = &counting->executions->loops[level];
    /* What comes before the test also runs in the iteration that fails it. */
    bool after_test = loop->test != NONE && block != loop->test &&
                      cfg_dominates(counting->cfg, loop->test, block);
    /* A loop that only a specialization constant empties counts once, as such a branch does. */
    uint64_t iterations = count_max(count_add(loop->most, !after_test), counting->of_variants);
    return frequency_within(nesting_of(counting, level)->entered,
                            (struct frequency){.runs = runs_of(iterations),
                                               .loop_depth = 1,
                                               .unknown_loops = loop->most == COUNT_UNKNOWN});
}

static void count_block(struct counting *counting, uint32_t block, bool irreducible)
{
    struct nesting *nesting = nesting_of(counting, block);
    struct frequency *frequency = &counting->executions->blocks[block];
    bool on_every_path = frequency->on_every_path;
    *frequency = frequency_in(counting, nesting->outer_level, block);
    frequency->under_branch |= !on_every_path;
    if (nesting->level == block) {
        nesting->entered = *frequency;
        *frequency = frequency_in(counting, block, block);
    }
    if (irreducible && block != counting->first_block)
        *frequency = frequency_within(
            *frequency, (struct frequency){runs_of(COUNT_UNKNOWN), 1, 1, false, false});
    frequency->on_every_path = on_every_path;
}

static void try_exits(struct counting *counting, uint32_t block)
{
    uint32_t level = nesting_of(counting, block)->level;
    struct nesting *nesting = nesting_of(counting, level);
    struct loop_trips *loop = &counting->executions->loops[level];
    FOR_EACH_OUT_EDGE(e, counting->cfg, block) {
        const struct edge *edge = &counting->cfg->edges.at[e];
        if (!is_taken(counting, e) || is_in_level(counting, edge->to, level))
            continue;
        const struct nesting *target = nesting_of(counting, edge->to);
        bool enters = target->level == edge->to && !cfg_is_back_edge(counting->cfg, edge);
        uint32_t depth = depth_of(counting, enters ? target->outer_level : target->level);
        nesting->exits_to_depth = (uint32_t)count_min(nesting->exits_to_depth, depth);
        aim_search(counting, &counting->exit_search, level);
        if (loop->test == NONE && loop->least)
            loop->least =
                count_min(loop->least, trips_before(&counting->exit_search, edge->predicate));
    }
}

/* For the loops that no test bounds. An exit from an inner loop is taken to be open at once. */
static void find_least_trips(struct counting *counting, const uint32_t *order, uint32_t count)
{
    for (uint32_t i = count; i-- > 0;) {
        const struct nesting *nesting = nesting_of(counting, order[i]);
        struct loop_trips *loops = counting->executions->loops;
        if (nesting->level != NONE)
            try_exits(counting, order[i]);
        if (nesting->level != order[i])
            continue;
        if (loops[order[i]].least == COUNT_UNKNOWN)
            loops[order[i]].least = 0;
        if (nesting->outer_level == NONE)
            continue;
        struct nesting *outer = nesting_of(counting, nesting->outer_level);
        outer->exits_to_depth = (uint32_t)count_min(outer->exits_to_depth, nesting->exits_to_depth);
        if (nesting->exits_to_depth < outer->depth && loops[nesting->outer_level].test == NONE)
            loops[nesting->outer_level].least = 0;
    }
}

static void count_function(struct counting *counting, uint32_t index)
{
    const struct cfg_function *function = &counting->graph->cfg.functions.at[index];
    const uint32_t *order = counting->cfg->order + function->first_block;
    counting->first_block = function->first_block;
    for (uint32_t i = 0; i < function->reached_blocks; i++)
        find_level(counting, order[i]);
    uint32_t end = end_of_function(counting, function);
    walk_main_path(counting, NONE, end == NONE ? function->first_block : end);
    for (uint32_t i = 0; i < function->reached_blocks; i++) {
        if (nesting_of(counting, order[i])->level == order[i])
            walk_main_path(counting, order[i], end_of_iteration(counting, order[i]));
        if (is_reached(counting, order[i]))
            count_block(counting, order[i], function->irreducible);
    }
    if (function->has_loops && counting->matters)
        find_least_trips(counting, order, function->reached_blocks);
}

/* The calls of one invocation, summed down from its roots. */
struct caller_walk {
    struct executions *executions;
    const struct graph *graph;
    struct function_visit {
        struct runs runs;
        uint32_t waiting; /* for that many calls */
        bool found;
    } * visits;
    uint32_t *queue;
    int64_t fuel;
};

static void find_callees(struct caller_walk *walk, const uint32_t *roots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        walk->queue[i] = roots[i];
        bool indirect = walk->graph->functions.at[roots[i]].root == ROOT_INDIRECT;
        walk->visits[roots[i]] =
            (struct function_visit){runs_of(indirect ? COUNT_UNKNOWN : 1), 0, true};
    }
    const struct cfg *cfg = &walk->graph->cfg;
    for (uint32_t i = 0; i < count; i++) {
        const struct cfg_function *caller = &cfg->functions.at[walk->queue[i]];
        walk->fuel -= caller->call_count;
        for (uint32_t c = caller->first_call; c < caller->first_call + caller->call_count; c++) {
            struct function_visit *callee = &walk->visits[cfg->calls.at[c].callee];
            if (!callee->found)
                walk->queue[count++] = cfg->calls.at[c].callee;
            callee->found = true;
            callee->waiting++;
        }
    }
}

static void add_calls(struct caller_walk *walk, const uint32_t *roots, uint32_t root_count)
{
    const struct cfg *cfg = &walk->graph->cfg;
    uint32_t count = 0;
    find_callees(walk, roots, root_count);
    for (uint32_t i = 0; i < root_count; i++)
        if (!walk->visits[roots[i]].waiting)
            walk->queue[count++] = roots[i];
    for (uint32_t i = 0; i < count; i++) {
        const struct cfg_function *caller = &cfg->functions.at[walk->queue[i]];
        struct runs runs = walk->visits[walk->queue[i]].runs;
        struct runs *most = &walk->executions->functions[walk->queue[i]].runs;
        *most = runs_combine(count_max, *most, runs);
        walk->visits[walk->queue[i]] = (struct function_visit){0};
        for (uint32_t c = caller->first_call; c < caller->first_call + caller->call_count; c++) {
            const struct cfg_call *call = &cfg->calls.at[c];
            struct function_visit *callee = &walk->visits[call->callee];
            callee->runs = runs_combine(
                count_add, callee->runs,
                runs_combine(count_multiply, runs, walk->executions->blocks[call->block].runs));
            if (--callee->waiting == 0)
                walk->queue[count++] = call->callee;
        }
    }
}

/* When the fuel is gone, the remaining entry points are added up as if they were one. */
static void count_calls(struct executions *executions, const struct graph *graph,
                        struct arena *scratch, int64_t fuel)
{
    uint32_t function_count = graph->cfg.functions.count, count = 0;
    uint32_t *roots = ARENA_ARRAY(scratch, uint32_t, function_count);
    struct caller_walk walk = {executions, graph,
                               ARENA_ZEROED(scratch, struct function_visit, function_count),
                               ARENA_ARRAY(scratch, uint32_t, function_count), fuel};
    for (uint32_t f = 0; f < function_count; f++)
        if (graph->functions.at[f].root)
            roots[count++] = f;
    for (uint32_t i = 0, together; i < count; i += together) {
        together = walk.fuel > 0 ? 1 : count - i;
        add_calls(&walk, roots + i, together);
    }
}

/* A function is as deep as its deepest call. */
static void nest_calls(struct executions *executions, const struct graph *graph)
{
    const struct cfg *cfg = &graph->cfg;
    for (uint32_t i = cfg->functions.count; i-- > 0;) {
        uint32_t f = graph->cfg.callees_first[i];
        struct frequency *callee = &executions->functions[f];
        callee->loop_depth = callee->unknown_loops = graph->functions.at[f].root == ROOT_INDIRECT;
        for (uint32_t c = graph->functions.at[f].last_call; c != NONE;
             c = graph->calls.at[c].previous) {
            const struct cfg_call *call = &cfg->calls.at[c];
            struct frequency place = frequency_within(executions->functions[call->caller],
                                                      executions->blocks[call->block]);
            if (!place.runs.most)
                continue;
            callee->loop_depth = (uint32_t)count_max(callee->loop_depth, place.loop_depth);
            callee->unknown_loops = (uint32_t)count_max(callee->unknown_loops, place.unknown_loops);
            callee->under_branch |= place.under_branch;
        }
    }
}

/* Returns whether there are any. */
static bool mark_loops_around(bool *marks, const struct cfg *cfg, uint32_t block)
{
    for (uint32_t loop = cfg->blocks.at[block].loop; loop != NONE && !marks[loop];
         loop = cfg->blocks.at[loop].outer_loop)
        marks[loop] = true;
    return cfg->blocks.at[block].loop != NONE;
}

/* By header: whether it holds an image operation, or a call that leads to one. NULL if none. */
static const bool *find_loops_that_matter(const struct graph *graph, struct arena *scratch)
{
    const struct cfg *cfg = &graph->cfg;
    bool *marks = ARENA_ZEROED(scratch, bool, cfg->blocks.count), any = false;
    bool *leads_to_site = ARENA_ZEROED(scratch, bool, cfg->functions.count);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        any |= mark_loops_around(marks, cfg, graph->sites.at[s].block);
        leads_to_site[cfg->blocks.at[graph->sites.at[s].block].function] = true;
    }
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        uint32_t f = cfg->callees_first[i];
        for (uint32_t c = graph->functions.at[f].last_call; leads_to_site[f] && c != NONE;
             c = graph->calls.at[c].previous) {
            any |= mark_loops_around(marks, cfg, cfg->calls.at[c].block);
            leads_to_site[cfg->calls.at[c].caller] = true;
        }
    }
    return any ? marks : NULL;
}

void executions_count(struct executions *executions, const struct solution *solution,
                      struct counting_options options, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    const struct module *module = graph->module;
    const struct cfg *cfg = &graph->cfg;
    int64_t fuel = FUEL_AT_LEAST + FUEL_PER_WORD * (module->end - module->words);
    uint32_t most_blocks = 0;
    bool has_loops = false;
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        most_blocks = (uint32_t)count_max(most_blocks, cfg->functions.at[f].block_count);
        has_loops |= cfg->functions.at[f].has_loops;
    }
    *executions = (struct executions){
        solution,
        has_loops ? ARENA_ZEROED(module->arena, struct loop_trips, cfg->blocks.count) : NULL,
        ARENA_ZEROED(module->arena, struct frequency, cfg->blocks.count),
        ARENA_ZEROED(module->arena, struct frequency, cfg->functions.count)};
    struct ranges ranges = {.solution = solution,
                            .loops = executions->loops,
                            .workgroup = {.written = options.written},
                            .fuel = RANGE_FUEL_AT_LEAST +
                                    RANGE_FUEL_PER_NODE * (int64_t)graph->nodes.count};
    ranges.simulation_fuel = ranges.fuel;
    struct trip_search search = {.solution = solution, .fuel = fuel};
    struct counting counting = {.executions = executions,
                                .graph = graph,
                                .cfg = &graph->cfg,
                                .of_variants = solution->has_foreign_edges,
                                .search = search,
                                .exit_search = search,
                                .ranges = options.uses_ranges ? &ranges : NULL,
                                .matters =
                                    has_loops ? find_loops_that_matter(graph, scratch) : NULL,
                                .nesting = ARENA_ARRAY(scratch, struct nesting, most_blocks)};
    for (uint32_t f = 0; f < cfg->functions.count; f++)
        if (solution_reaches(solution, graph->functions.at[f].predicate))
            count_function(&counting, f);
    count_calls(executions, graph, scratch, fuel);
    nest_calls(executions, graph);
}
