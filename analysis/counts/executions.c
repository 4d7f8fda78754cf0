#include "analysis/counts/executions.h"

#include "analysis/counts/trips.h"

/* The work that is spent on ranges, beyond which the other loops' counts are unknown. */
enum { FUEL_AT_LEAST = 1 << 19, FUEL_PER_NODE = 16 };

struct counting {
    struct executions executions;
    const struct cfg *cfg;
    struct ranges ranges;
    bool among_variants;
    struct frequency *entered; /* by header */
};

/* Trips */

static void try_test(struct counting *counting, uint32_t header, uint32_t block)
{
    const struct cfg *cfg = counting->cfg;
    struct loop_trips *loop = &counting->executions.loops[header];
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        const struct edge *exit = &cfg->edges.at[e];
        if (cfg->blocks.at[block].end != ENDS_IN_BRANCH || !cfg_leaves_loop(cfg, e, header))
            continue;
        struct trip_range trips =
            trips_until(&counting->ranges, header, (struct goal){exit->condition, exit->taken_if});
        if (trips.most <= loop->most && trips.most != COUNT_UNKNOWN)
            *loop =
                (struct loop_trips){count_min(trips.least, trips.most), trips.most, block, 0, NONE};
        /* This spares find_least_trips the usual unbounded loop. */
        if (loop->test == NONE && !trips.least &&
            is_comparison(graph_node(counting->ranges.graph, exit->condition)))
            loop->least = 0;
    }
}

/* Only a test that every iteration passes is sure to end a loop. */
static void find_most_trips(struct counting *counting, uint32_t header)
{
    const struct cfg *cfg = counting->cfg;
    for (uint32_t block = cfg_end_of_iteration(cfg, header);; block = cfg->blocks.at[block].idom) {
        if (cfg->blocks.at[block].loop == header)
            try_test(counting, header, block);
        else if (cfg->blocks.at[block].loop != NONE)
            block = cfg->blocks.at[block].loop;
        if (block == header)
            return;
    }
}

/* For the loops that no test bounds. An exit from an inner loop is taken to be open at once. */
static void find_least_trips(struct counting *counting, uint32_t edge)
{
    const struct cfg *cfg = counting->cfg;
    uint32_t innermost = cfg->blocks.at[cfg->edges.at[edge].from].loop;
    for (uint32_t header = innermost;
         header != NONE && !cfg_loop_holds(cfg, cfg->edges.at[edge].to, header);
         header = cfg->blocks.at[header].outer_loop) {
        struct loop_trips *loop = &counting->executions.loops[header];
        budget_spend(counting->ranges.graph->nodes->budget, 1);
        loop->exits++;
        loop->first_exit = cfg->edges.at[edge].from;
        if (loop->test == NONE && loop->least)
            loop->least =
                header == innermost
                    ? count_min(loop->least, trips_before(&counting->ranges, header, edge))
                    : 0;
    }
}

/* One past that of the header of the block's loop; 0 outside any loop. */
static uint32_t rank_after_loop(const struct cfg *cfg, uint32_t block)
{
    return cfg->blocks.at[block].loop == NONE ? 0
                                              : cfg->blocks.at[cfg->blocks.at[block].loop].rank + 1;
}

/* No loop from this rank on holds anything that is counted, or can bound a loop that does. */
static uint32_t first_idle_rank(const struct graph *graph)
{
    uint64_t rank = 0;
    for (uint32_t s = 0; s < graph->sites.count; s++)
        rank = count_max(rank, rank_after_loop(&graph->cfg, graph->sites.at[s].block));
    for (uint32_t e = 0; e < graph->events.count; e++)
        if (graph->events.at[e].kind >= EVENT_CALL)
            rank = count_max(rank, rank_after_loop(&graph->cfg, graph->events.at[e].block));
    return (uint32_t)rank;
}

/* Outer loops come first, since their counters may bound the inner ones. */
static void count_trips(struct counting *counting)
{
    const struct cfg *cfg = counting->cfg;
    struct loop_trips *loops = counting->executions.loops;
    uint32_t idle = first_idle_rank(counting->ranges.graph);
    for (uint32_t rank = 0; rank < cfg->reached; rank++)
        loops[cfg->order[rank]] =
            (struct loop_trips){rank < idle ? COUNT_UNKNOWN : 0, COUNT_UNKNOWN, NONE, 0, NONE};
    for (uint32_t rank = 0; rank < idle; rank++)
        if (cfg_heads_loop(cfg, cfg->order[rank]))
            find_most_trips(counting, cfg->order[rank]);
    for (uint32_t rank = cfg->reached; rank-- > 0;) {
        uint32_t block = cfg->order[rank];
        FOR_EACH_OUT_EDGE(e, cfg, block)
            find_least_trips(counting, e);
        if (loops[block].least == COUNT_UNKNOWN)
            loops[block].least = 0;
    }
}

/* Frequencies */

static struct frequency repeated(struct frequency outer, uint64_t times)
{
    return (struct frequency){runs_combine(count_multiply, outer.runs, runs_of(times)),
                              outer.loop_depth + 1, outer.unknown_loops + (times == COUNT_UNKNOWN),
                              false};
}

static struct frequency frequency_in(const struct counting *counting, uint32_t header,
                                     uint32_t block)
{
    const struct loop_trips *loop = &counting->executions.loops[header];
    /* What comes before the test also runs in the iteration that fails it. */
    bool after_test = cfg_follows(counting->cfg, loop->test, block);
    return repeated(counting->entered[header],
                    count_max(count_add(loop->most, !after_test), counting->among_variants));
}

/* Whether the block is in an unrolled iteration that the range of the loop's bound rules out. */
static bool is_past_bound(struct counting *counting, uint32_t index)
{
    const struct cfg_block *block = &counting->cfg->blocks.at[index];
    if (block->idom == NONE || counting->executions.blocks[block->idom].is_past_bound)
        return block->idom != NONE;
    const struct edge *way = &counting->cfg->edges.at[block->first_in];
    return block->in_count == 1 && way->goes_on_unrolled &&
           never_meets(&counting->ranges, (struct goal){way->condition, way->taken_if});
}

static void count_root(struct counting *counting, uint32_t root, struct frequency of_root)
{
    const struct cfg *cfg = counting->cfg;
    for (uint32_t rank = cfg->blocks.at[root].rank; rank <= cfg->blocks.at[root].last_rank;
         rank++) {
        uint32_t block = cfg->order[rank], around = cfg_loop_around(cfg, block);
        struct frequency frequency = !counting->executions.loops || around == NONE
                                         ? of_root
                                         : frequency_in(counting, around, block);
        if (counting->executions.loops && cfg_heads_loop(cfg, block)) {
            counting->entered[block] = frequency;
            frequency = frequency_in(counting, block, block);
        }
        frequency.is_past_bound = is_past_bound(counting, block);
        counting->executions.blocks[block] =
            cfg->blocks.at[block].tangled ? repeated(frequency, COUNT_UNKNOWN) : frequency;
    }
}

/* An outlined function runs as often as its calls do. They come before it. */
static void count_roots(struct counting *counting, struct arena *scratch)
{
    const struct graph *graph = counting->executions.graph;
    struct frequency *called =
        graph->is_limited ? ARENA_ZEROED(scratch, struct frequency, graph->module->functions.count)
                          : NULL;
    uint32_t next = 0;
    for (uint32_t r = 0; r < graph->roots.count; r++) {
        const struct root *root = &graph->roots.at[r];
        for (; called && next < graph->events.count &&
               graph->events.at[next].block < graph->cfg.roots.at[r];
             next++) {
            const struct event *call = &graph->events.at[next];
            if (call->kind != EVENT_CALL)
                continue;
            struct frequency *all = &called[call->detail],
                             one = counting->executions.blocks[call->block];
            *all = (struct frequency){runs_combine(count_add, all->runs, one.runs),
                                      (uint32_t)count_max(all->loop_depth, one.loop_depth),
                                      (uint32_t)count_max(all->unknown_loops, one.unknown_loops),
                                      false};
        }
        struct frequency frequency = {.runs = runs_of(1)};
        if (root->kind == ROOT_INDIRECT)
            frequency = repeated(frequency, COUNT_UNKNOWN);
        else if (called && root->kind == ROOT_OUTLINED)
            frequency = called[root->function];
        count_root(counting, graph->cfg.roots.at[r], frequency);
    }
}

struct executions executions_count(const struct graph *graph, bool among_variants,
                                   struct arena *scratch)
{
    const struct cfg *cfg = &graph->cfg;
    struct arena *arena = graph->module->arena;
    int64_t fuel = FUEL_AT_LEAST + FUEL_PER_NODE * (int64_t)graph->nodes->all.count;
    struct counting counting = {
        .executions = {graph, NULL, ARENA_ZEROED(arena, struct frequency, cfg->blocks.count)},
        .cfg = cfg,
        .ranges = {graph, NULL, fuel, fuel},
        .among_variants = among_variants};
    if (cfg->has_loops) {
        counting.executions.loops = ARENA_ZEROED(arena, struct loop_trips, cfg->blocks.count);
        counting.entered = ARENA_ARRAY(scratch, struct frequency, cfg->blocks.count);
        counting.ranges.loops = counting.executions.loops;
        count_trips(&counting);
    }
    count_roots(&counting, scratch);
    return counting.executions;
}
