#include "analysis/loops/executions.h"

#include "analysis/loops/trips.h"

/* The work that is spent on exact answers, beyond which the rest get cheap bounds. */
enum { FUEL_AT_LEAST = 1 << 16, FUEL_PER_WORD = 4 };

/* A level is a loop whose back edge can be taken, named by its header, or NONE: the function. */
struct nesting {
    uint32_t level;
    /* Of a header: */
    uint32_t outer_level;
    uint32_t test;  /* the block whose branch ends the loop after `trips` iterations, or NONE */
    uint64_t trips; /* how often the back edge is taken */
    struct frequency entered;
};

struct counting {
    struct executions *executions;
    const struct graph *graph;
    const struct cfg *cfg;
    struct trip_search search;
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

static void try_test(struct counting *counting, uint32_t header, uint32_t block)
{
    const struct graph *graph = counting->graph;
    if (counting->cfg->blocks.at[block].end != ENDS_IN_BRANCH)
        return;
    struct nesting *loop = nesting_of(counting, header);
    FOR_EACH_OUT_EDGE(e, counting->cfg, block) {
        uint32_t to = counting->cfg->edges.at[e].to;
        if (!is_taken(counting, e) || is_in_level(counting, to, header))
            continue;
        counting->search.header = header;
        const struct node *exit = graph_branch_edge(graph, e);
        uint64_t trips = trips_until(&counting->search, exit->edge.condition, exit->edge.taken_if);
        if (trips <= loop->trips && trips != COUNT_UNKNOWN) {
            loop->trips = trips;
            loop->test = block;
        }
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

static void find_level(struct counting *counting, uint32_t block)
{
    const struct cfg_block *facts = &counting->cfg->blocks.at[block];
    bool heads = facts->loop == block;
    uint32_t around = level_of(counting, heads ? facts->outer_loop : facts->loop);
    struct nesting *nesting = nesting_of(counting, block);
    nesting->level = heads && end_of_iteration(counting, block) != NONE ? block : around;
    nesting->outer_level = around;
    nesting->test = NONE;
    nesting->trips = COUNT_UNKNOWN;
}

static struct frequency frequency_in(const struct counting *counting, uint32_t level,
                                     uint32_t block)
{
    if (level == NONE)
        return (struct frequency){.runs = runs_of(1)};
    const struct nesting *loop = nesting_of(counting, level);
    /* What comes before the test also runs in the iteration that fails it. */
    bool after_test = loop->test != NONE && block != loop->test &&
                      cfg_dominates(counting->cfg, loop->test, block);
    /* A loop that only a specialization constant empties counts once, as such a branch does. */
    uint64_t iterations = count_max(count_add(loop->trips, !after_test), counting->of_variants);
    return frequency_within(loop->entered,
                            (struct frequency){.runs = runs_of(iterations),
                                               .loop_depth = 1,
                                               .unknown_loops = loop->trips == COUNT_UNKNOWN});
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
        counting->executions->loops[block] =
            (struct loop_trips){0, nesting->trips, nesting->test, true};
        *frequency = frequency_in(counting, block, block);
    }
    if (irreducible && block != counting->first_block)
        *frequency = frequency_within(
            *frequency, (struct frequency){runs_of(COUNT_UNKNOWN), 1, 1, false, false});
    frequency->on_every_path = on_every_path;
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

void executions_count(struct executions *executions, const struct solution *solution,
                      struct arena *scratch)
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
    struct counting counting = {.executions = executions,
                                .graph = graph,
                                .cfg = &graph->cfg,
                                .of_variants = solution->has_foreign_edges,
                                .search = {.solution = solution, .fuel = fuel},
                                .nesting = ARENA_ARRAY(scratch, struct nesting, most_blocks)};
    for (uint32_t f = 0; f < cfg->functions.count; f++)
        if (solution_reaches(solution, graph->functions.at[f].predicate))
            count_function(&counting, f);
    count_calls(executions, graph, scratch, fuel);
    nest_calls(executions, graph);
}
