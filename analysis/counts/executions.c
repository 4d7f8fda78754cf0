/* How often each block runs, at most. */
#include "analysis/counts/counts.h"

/* The work that is spent on ranges, beyond which the other loops' counts are unknown. */
enum { FUEL_AT_LEAST = 1 << 19, FUEL_PER_NODE = 16 };

struct counting {
    struct view *view;
    const struct cfg *cfg;
    struct ranges ranges;
    bool among_variants;
    struct frequency *entered; /* by header */
};

/* Trips */

static void try_test(struct counting *counting, uint32_t header, uint32_t block)
{
    const struct cfg *cfg = counting->cfg;
    struct loop_trips *loop = &counting->view->loops[header];
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        const struct edge *exit = &cfg->edges.at[e];
        if (cfg->blocks.at[block].end != ENDS_IN_BRANCH || !cfg_leaves_loop(cfg, e, header))
            continue;
        struct trip_range trips = trips_until(&counting->ranges, header, edge_goal(exit));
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

/* The first iteration in which an edge inside the loop may be taken. */
static uint64_t trips_before(struct ranges *ranges, uint32_t header, uint32_t edge)
{
    struct guards guards = {0};
    uint64_t trips = 0;
    guards_add_path(&guards, ranges->graph, edge, NONE, header);
    for (unsigned i = 0; i < guards.count; i++)
        trips = count_max(trips, trips_until(ranges, header, guards.at[i]).least);
    return trips;
}

/* For the loops that no test bounds. An exit from an inner loop is taken to be open at once. */
static void find_least_trips(struct counting *counting, uint32_t edge)
{
    const struct cfg *cfg = counting->cfg;
    uint32_t innermost = cfg->blocks.at[cfg->edges.at[edge].from].loop;
    for (uint32_t header = innermost;
         header != NONE && !cfg_loop_holds(cfg, cfg->edges.at[edge].to, header);
         header = cfg->blocks.at[header].outer_loop) {
        struct loop_trips *loop = &counting->view->loops[header];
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

/* No loop from this rank on holds anything that is counted, or can bound a loop that does. */
static uint32_t first_idle_rank(const struct graph *graph)
{
    const struct cfg_block *blocks = graph->cfg.blocks.at;
    uint64_t rank = 0;
    FOR_EACH_ITEM(const struct site *, site, graph->sites)
        if (blocks[site->block].loop != NONE)
            rank = count_max(rank, blocks[blocks[site->block].loop].rank + 1);
    FOR_EACH_ITEM(const struct event *, event, graph->events)
        if (event->kind >= EVENT_CALL && blocks[event->block].loop != NONE)
            rank = count_max(rank, blocks[blocks[event->block].loop].rank + 1);
    return (uint32_t)rank;
}

/* Outer loops come first, since their counters may bound the inner ones. */
static void count_trips(struct counting *counting)
{
    const struct cfg *cfg = counting->cfg;
    struct loop_trips *loops = counting->view->loops;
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
    const struct loop_trips *loop = &counting->view->loops[header];
    /* What comes before the test also runs in the iteration that fails it. */
    bool after_test = cfg_follows(counting->cfg, loop->test, block);
    return repeated(counting->entered[header],
                    count_max(count_add(loop->most, !after_test), counting->among_variants));
}

/* Whether the block is in an unrolled iteration that the range of the loop's bound rules out. */
static bool is_past_bound(struct counting *counting, uint32_t index)
{
    const struct cfg_block *block = &counting->cfg->blocks.at[index];
    if (block->idom == NONE || counting->view->blocks[block->idom].is_past_bound)
        return block->idom != NONE;
    const struct edge *way = &counting->cfg->edges.at[block->first_in];
    return block->in_count == 1 && way->goes_on_unrolled &&
           is_surely((struct question){.ranges = &counting->ranges}, way->condition,
                     !way->taken_if);
}

static void count_root(struct counting *counting, uint32_t root, struct frequency of_root)
{
    const struct cfg *cfg = counting->cfg;
    const struct loop_trips *loops = counting->view->loops;
    FOR_EACH_DOMINATED(block, cfg, cfg->blocks.at[root]) {
        uint32_t around = cfg_loop_around(cfg, block);
        struct frequency *frequency = &counting->view->blocks[block];
        *frequency = loops && around != NONE ? frequency_in(counting, around, block) : of_root;
        if (loops && cfg_heads_loop(cfg, block)) {
            counting->entered[block] = *frequency;
            *frequency = frequency_in(counting, block, block);
        }
        frequency->is_past_bound = is_past_bound(counting, block);
        if (cfg->blocks.at[block].tangled)
            *frequency = repeated(*frequency, COUNT_UNKNOWN);
    }
}

static void add_call(struct frequency *all, struct frequency one)
{
    all->runs = runs_combine(count_add, all->runs, one.runs);
    all->loop_depth = (uint32_t)count_max(all->loop_depth, one.loop_depth);
    all->unknown_loops = (uint32_t)count_max(all->unknown_loops, one.unknown_loops);
}

/* An outlined function runs as often as its calls do. They come before it. */
static void count_roots(struct counting *counting, struct arena *scratch)
{
    const struct graph *graph = counting->view->counted;
    const struct event *events = graph->events.at;
    uint32_t outlined = graph->has_outlined ? graph->module->functions.count : 0;
    struct frequency *called = ARENA_ZEROED(scratch, struct frequency, outlined);
    for (uint32_t r = 0, e = 0; r < graph->roots.count; r++) {
        const struct root *root = &graph->roots.at[r];
        for (; e < graph->events.count && events[e].block < graph->cfg.roots.at[r]; e++)
            if (events[e].kind == EVENT_CALL)
                add_call(&called[events[e].detail], counting->view->blocks[events[e].block]);
        struct frequency frequency = {.runs = runs_of(1)};
        if (root->kind == ROOT_INDIRECT)
            frequency = repeated(frequency, COUNT_UNKNOWN);
        else if (root->kind == ROOT_OUTLINED)
            frequency = called[root->function];
        count_root(counting, graph->cfg.roots.at[r], frequency);
    }
}

void count_executions(struct view *view, bool among_variants, struct arena *scratch)
{
    const struct graph *graph = view->counted;
    const struct cfg *cfg = &graph->cfg;
    int64_t fuel = FUEL_AT_LEAST + FUEL_PER_NODE * (int64_t)graph->nodes->all.count;
    struct search search = {graph, .scratch = scratch};
    view->blocks = ARENA_ZEROED(graph->module->arena, struct frequency, cfg->blocks.count);
    if (cfg->has_loops)
        view->loops = ARENA_ZEROED(graph->module->arena, struct loop_trips, cfg->blocks.count);
    struct counting counting = {view, cfg, .among_variants = among_variants};
    counting.ranges = (struct ranges){graph, view->loops, &search, fuel, .simulation_fuel = fuel};
    counting.entered = ARENA_ARRAY(scratch, struct frequency, cfg->blocks.count);
    if (cfg->has_loops)
        count_trips(&counting);
    count_roots(&counting, scratch);
}
