#include "analysis/divergence.h"

#include "analysis/ir/site.h"
#include "analysis/taint.h"
#include "analysis/uniformity.h"

static void find_decorated_handles(struct nonuniform_handles *sites,
                                   const struct solution *solution, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    struct taint_search search = taint_start(solution, TAINT_NONUNIFORM, scratch);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        sites[s].image = is_tainted(&search, site_image(graph, &graph->sites.at[s]));
        sites[s].sampler = is_tainted(&search, site_sampler(graph, &graph->sites.at[s]));
    }
}

static bool indexes_heap(const struct module *module, const struct resources *resources,
                         struct handle handle)
{
    const struct resource_set *set = &resources->sets.at[handle.set];
    bool found = set->abandoned || set->count > resources->most_listed;
    for (uint32_t i = 0; !found && i < set->count; i++)
        found = module_heap_name(module, resources->shares.at[set->first + i].variable);
    return found && handle.indexed;
}

static void find_heap_handles(struct nonuniform_handles *sites, const struct program *program,
                              struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    const struct resources *resources = &program->resources;
    struct uniformity uniformity =
        uniformity_start(program, &program->variant.solution, MAY_DIFFER_IN_WAVE, scratch);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        sites[s].heap_image = indexes_heap(graph->module, resources, resources->sites[s].image) &&
                              value_is_divergent(&uniformity, site_image(graph, site), site->block);
        sites[s].heap_sampler =
            indexes_heap(graph->module, resources, resources->sites[s].sampler) &&
            value_is_divergent(&uniformity, site_sampler(graph, site), site->block);
    }
}

const struct nonuniform_handles *find_nonuniform_handles(const struct program *program,
                                                         struct arena *scratch)
{
    const struct module *module = program->graph.module;
    if (!module->has_nonuniform && !module->has_heaps)
        return NULL;
    struct nonuniform_handles *sites =
        ARENA_ZEROED(module->arena, struct nonuniform_handles, program->graph.sites.count);
    if (module->has_nonuniform)
        find_decorated_handles(sites, &program->variant.solution, scratch);
    if (module->has_heaps)
        find_heap_handles(sites, program, scratch);
    return sites;
}

static bool has_site_under_branch_in_loop(const struct graph *graph,
                                          const struct executions *executions)
{
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        struct frequency site =
            frequency_of_block(executions, &graph->cfg, graph->sites.at[s].block);
        if (site.under_branch && site.loop_depth)
            return true;
    }
    return false;
}

/* Whether the block is one side of a per-pixel branch that stays in its loop. */
static bool follows_pixel_branch(struct taint_search *search, const struct executions *executions,
                                 uint32_t block)
{
    const struct graph *graph = search->solution->graph;
    const struct cfg *cfg = &graph->cfg;
    const struct node *predicate = &graph->nodes.at[graph->cfg.blocks.at[block].predicate];
    uint32_t above = cfg->blocks.at[block].idom;
    return predicate->kind == NODE_EDGE && cfg->edges.at[predicate->edge.index].to == block &&
           !executions->blocks[block].on_every_path &&
           executions->blocks[block].loop_depth >= executions->blocks[above].loop_depth &&
           is_tainted(search, predicate->edge.condition);
}

static void find_branches(bool *branched, struct taint_search *search,
                          const struct executions *executions, uint32_t function)
{
    const struct graph *graph = search->solution->graph;
    uint32_t first = graph->cfg.functions.at[function].first_block;
    for (uint32_t c = graph->functions.at[function].last_call; c != NONE;
         c = graph->calls.at[c].previous)
        branched[first] |= branched[graph->cfg.calls.at[c].block];
    for (uint32_t i = 1; i < graph->cfg.functions.at[function].reached_blocks; i++) {
        uint32_t block = graph->cfg.order[first + i], above = graph->cfg.blocks.at[block].idom;
        branched[block] =
            executions->blocks[block].runs.most &&
            (branched[above] || (frequency_of_block(executions, &graph->cfg, above).loop_depth &&
                                 follows_pixel_branch(search, executions, block)));
    }
}

const bool *find_branches_in_loops(const struct solution *solution,
                                   const struct executions *executions, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    if (!has_site_under_branch_in_loop(graph, executions))
        return NULL;
    struct taint_search search = taint_start(solution, TAINT_PER_PIXEL, scratch);
    bool *branched = ARENA_ZEROED(graph->module->arena, bool, graph->cfg.blocks.count);
    for (uint32_t i = graph->functions.count; i-- > 0;)
        find_branches(branched, &search, executions, graph->cfg.callees_first[i]);
    return branched;
}

static bool has_constant_coordinates(const struct solution *solution, const struct graph_site *site)
{
    for (unsigned i = 0; i < site->signature->access.operand[ROLE_COORDINATE].count; i++)
        if (!solution_is_constant(solution,
                                  site_operand(solution->graph, site, ROLE_COORDINATE, i)))
            return false;
    return true;
}

const bool *find_wide_constants(const struct program *program, struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    const struct solution *solution = &program->chosen.solution;
    struct uniformity uniformity = uniformity_start(program, solution, MAY_DIFFER_IN_WAVE, scratch);
    bool *wide = NULL;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        const struct access *access = &site->signature->access;
        if (!access_has_implicit_lod(access) || access->operand[ROLE_MIN_LOD].count ||
            !site_is_sound(site) || !has_constant_coordinates(solution, site))
            continue;
        if (!wide)
            wide = ARENA_ZEROED(graph->module->arena, bool, graph->sites.count);
        wide[s] = graph->cfg.blocks.at[site->block].loop != NONE ||
                  start_of_divergence(&uniformity, site->block) != NONE;
    }
    return wide;
}
