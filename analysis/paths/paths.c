/* Adds up what each block costs, and walks the roots. */
#include "analysis/paths/walk.h"

/* Real shaders take about 3 for each edge. */
enum { FUEL_AT_LEAST = 1 << 20, FUEL_PER_EDGE = 16, FUEL_PER_NODE = 4 };

static void add_weight(struct path_walk *walk, uint32_t block, unsigned measure, unsigned weight)
{
    cost_of_block(walk, block)->shortest[measure] += weight;
    cost_of_block(walk, block)->longest[measure].if_once += weight;
}

/* A merged site is a link in the same chains as its original. */
static void weigh_sites(struct path_walk *walk, const struct analysis *analysis,
                        const struct site_weight *weights, bool among_variants)
{
    const struct graph *graph = &analysis->graph;
    bool *issues = ARENA_ZEROED(walk->scratch, bool, graph->sites.count);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        if (weights[s].is_specialized_out && !among_variants)
            continue;
        issues[s] = weights[analysis->sites[s].original].of[PATH_INSTRUCTIONS];
        for (unsigned m = 0; issues[s] && m < sizeof weights->of; m++)
            add_weight(walk, graph->sites.at[s].block, m, weights[s].of[m]);
    }
    find_depths(walk, graph, issues);
}

/* A wave ends when all its lanes are demoted. A read counts if it is used, and not a repeat. */
static void weigh_events(struct path_walk *walk)
{
    const struct graph *graph = walk->lanes.graph;
    bool *demanded = NULL;
    uint32_t *read_in = NULL; /* by address */
    FOR_EACH_ITEM(const struct event *, event, graph->events) {
        walk->blocks[event->block].demotes |= event->kind == EVENT_DEMOTE;
        if (event->kind < EVENT_BUFFER_READ || !cfg_reaches(walk->cfg, event->block) ||
            !value_is_divergent(&walk->lanes, event->node, event->block))
            continue;
        if (!demanded) {
            demanded = ARENA_ZEROED(walk->scratch, bool, graph->nodes->all.count);
            read_in = ARENA_ZEROED(walk->scratch, uint32_t, graph->nodes->all.count);
            find_demand(graph, demanded, walk->scratch, walk->scratch);
        }
        if (!demanded[event->node] || cfg_dominates(walk->cfg, read_in[event->node], event->block))
            continue;
        add_weight(walk, event->block, PATH_BUFFER_ACCESSES, 1);
        read_in[event->node] = event->kind == EVENT_BUFFER_READ ? event->block : 0;
    }
}

static void find_shortcuts(struct path_walk *walk)
{
    const bool *reconverges = cfg_find_reconvergence(walk->cfg, ANY_CONTROL, walk->scratch);
    for (uint32_t rank = 0, last_counted = 0; rank < walk->cfg->reached; rank++) {
        uint32_t block = walk->cfg->order[rank], above = walk->cfg->blocks.at[block].idom;
        if (reconverges[block] && walk->cfg->blocks.at[block].in_count > 1 &&
            !cfg_heads_loop(walk->cfg, block) && last_counted <= walk->cfg->blocks.at[above].rank)
            walk->blocks[above].shortcut = block;
        if (walk->blocks[block].cost || walk->blocks[block].demotes)
            last_counted = rank;
    }
}

/* `values` has the conditions: those of every variant, if the walk is among them. */
static struct path_walk start_walk(const struct analysis *analysis, const struct view *view,
                                   const struct graph *values, const struct site_weight *weights,
                                   struct arena *scratch)
{
    const struct cfg *cfg = &view->counted->cfg;
    struct path_walk walk = {
        view, cfg, {values, MAY_DIFFER_IN_WAVE, .scratch = scratch}, .scratch = scratch};
    walk.blocks = ARENA_ZEROED(scratch, struct path_block, cfg->blocks.count);
    walk.ruled_out = ARENA_ZEROED(scratch, uint32_t, cfg->edges.count);
    walk.fuel = FUEL_AT_LEAST + FUEL_PER_EDGE * (int64_t)cfg->edges.count +
                FUEL_PER_NODE * (int64_t)values->nodes->all.count;
    weigh_sites(&walk, analysis, weights, view == &analysis->variant);
    weigh_events(&walk);
    find_shortcuts(&walk);
    find_cases(&walk);
    return walk;
}

/* Bounds that hold on every path: nothing, and each block as often as it can run. */
static struct path_cost loose_bounds(const struct path_walk *walk, const struct cfg_block *root)
{
    struct path_cost all = {0};
    FOR_EACH_DOMINATED(block, walk->cfg, *root) {
        if (!walk->blocks[block].cost)
            continue;
        struct path_cost cost =
            cost_repeated(*walk->blocks[block].cost, 0, walk->view->blocks[block].runs.most);
        cost_append(&all, &cost);
    }
    all.longest[PATH_DEPTH] = all.longest[PATH_INSTRUCTIONS];
    return all;
}

/* An invocation runs one entry point, and the other roots as often as they are called. */
static struct path_cost paths_of_roots(struct path_walk *walk, struct path_cost *kept)
{
    const struct graph *graph = walk->view->counted;
    struct path_cost others = {0}, all = cost_without_lane(others);
    *kept = all;
    for (uint32_t r = 0; r < graph->roots.count; r++) {
        bool is_entry = graph->roots.at[r].kind == ROOT_ENTRY;
        if (is_entry && !walk->cfg->irreducible &&
            add_root_paths(walk, walk->cfg->roots.at[r], kept, &all))
            continue;
        struct path_cost loose = loose_bounds(walk, &walk->cfg->blocks.at[walk->cfg->roots.at[r]]);
        if (is_entry)
            cost_keep(BOTH_EXTREMES, kept, &loose);
        else
            cost_append(&others, &loose);
    }
    cost_keep(BOTH_EXTREMES, &all, kept);
    if (!cost_has_lane(&all))
        cost_keep(SHORTER, &all, &others);
    if (!cost_has_lane(kept))
        *kept = all;
    all.longest[PATH_DEPTH] =
        total_combine(count_add, all.longest[PATH_DEPTH], others.longest[PATH_DEPTH]);
    cost_append(&all, &others);
    return all;
}

/* A loop's own test is none. */
static void list_early_outs(struct module_paths *paths, struct analysis *analysis,
                            const struct path_walk *walk)
{
    enum { SKIPS = 1, DISCARDS = 2 };
    const struct cfg *cfg = walk->cfg;
    uint8_t *found = ARENA_ZEROED(walk->scratch, uint8_t, analysis->module.blocks.count);
    FOR_EACH_BLOCK(index, cfg) {
        const struct cfg_block *block = &cfg->blocks.at[index];
        if (block->end < ENDS_IN_BRANCH || walk->blocks[index].shortcut ||
            (block->loop != NONE && walk->view->loops[block->loop].first_exit == index))
            continue;
        FOR_EACH_OUT_EDGE(e, cfg, index) {
            uint32_t to = cfg->edges.at[e].to;
            bool discards = walk->blocks[to].demotes || cfg->blocks.at[to].end == ENDS_INVOCATION;
            found[block->source] |= discards ? DISCARDS : SKIPS;
        }
    }
    for (uint32_t b = 0; b < analysis->module.blocks.count; b++) {
        const struct block *source = &analysis->module.blocks.at[b];
        if (!found[b])
            continue;
        struct location at = locate(analysis, source->terminator, source->function, source->place);
        VECTOR_PUSH(walk->scratch, paths->early_outs, (struct early_out){at, found[b] & DISCARDS});
    }
}

void paths_find(struct module_paths *paths, struct analysis *analysis,
                const struct site_weight *weights, struct arena *scratch)
{
    const struct graph *values = analysis->generic.counted;
    struct path_walk walk = start_walk(analysis, &analysis->variant, values, weights, scratch);
    struct path_cost ignored;
    *paths = (struct module_paths){0};
    paths->chosen = paths->if_twice = paths->variant = paths_of_roots(&walk, &paths->kept);
    if (paths->variant.longest[PATH_INSTRUCTIONS].open) {
        assume_loops_run(&walk);
        paths->if_twice = paths_of_roots(&walk, &paths->kept);
    }
    list_early_outs(paths, analysis, &walk);
    if (!analysis->module.has_specs)
        return;
    walk = start_walk(analysis, &analysis->chosen, analysis->chosen.counted, weights, scratch);
    paths->chosen = paths_of_roots(&walk, &ignored);
}
